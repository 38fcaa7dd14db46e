// args: 30000
// Many tasks use one actor at once.

actor Ledger {
    private var balances = [Int](repeating: 0, count: 64)
    private(set) var entries = 0

    func post(_ amount: Int, to account: Int) {
        balances[account & 63] += amount
        entries += 1
    }

    var checksum: Int { balances.enumerated().reduce(0) { $0 &+ $1.offset &* $1.element } }
}

let postings = Int(CommandLine.arguments[1])!
let ledger = Ledger()
await withTaskGroup(of: Void.self) { group in
    for clerk in 0..<64 {
        group.addTask { [ledger] in
            for index in 0..<postings { await ledger.post(index % 7, to: clerk &* 5 &+ index) }
        }
    }
}
print(await ledger.entries, await ledger.checksum)
