// args: 300000
// Many tasks wait at once, a few calls deep. Its peak memory is mostly theirs.

actor Gate {
    private var waiters: [CheckedContinuation<Void, Never>] = []
    private let expected: Int

    init(expected: Int) { self.expected = expected }

    func arrive() async {
        if waiters.count + 1 < expected { return await withCheckedContinuation { waiters.append($0) } }
        waiters.forEach { $0.resume() }
    }
}

func visit(_ gate: Gate, ticket: Int) async -> Int {
    await gate.arrive()
    return ticket % 10
}

let count = Int(CommandLine.arguments[1])!
let gate = Gate(expected: count)
let total = await withTaskGroup(of: Int.self) { [gate] group in
    for ticket in 0..<count { group.addTask { await visit(gate, ticket: ticket) } }
    return await group.reduce(0, +)
}
print(total)
