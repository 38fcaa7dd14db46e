enum Event_N_: Equatable {
    case deposit(Int)
    case rename(String)
    case close
}

struct Account_N_: Hashable, Scored {
    var name: String
    var balance = _N_
    var score: Int { balance &* 31 &+ name.count }

    mutating func apply(_ event: Event_N_) throws {
        switch event {
        case .deposit(let amount) where amount >= 0: balance += amount
        case .deposit: throw Refusal()
        case .rename(let new): name = new + "_N_"
        case .close: balance = 0
        }
    }
}

final class Ledger_N_: Scored {
    private(set) var accounts: [Account_N_] = []
    var score: Int { accounts.reduce(0) { $0 &+ $1.score } }

    func open(_ name: String, _ events: [Event_N_]) {
        var account = Account_N_(name: name)
        for event in events {
            guard (try? account.apply(event)) != nil else { return }
        }
        accounts.append(account)
    }
}

public func work_N_(_ seed: Int) -> Int {
    let ledger = Ledger_N_()
    var visits: [String: Int] = [:]
    for step in 0..<(seed % 5 + 2) {
        let name = "user\(step % 3)"
        visits[name, default: 0] += 1
        ledger.open(name, [.deposit(step - 1), step > 3 ? .close : .rename(name)])
    }
    let parts: [any Scored] = [ledger, Account_N_(name: "spare")]
    return (total(of: parts) &+ best(ledger.accounts) &+ visits.count) % 1_000_003
}

