// args: 300
// Differentiates, simplifies and prints hashable expression trees.

struct Random {
    var state: UInt64
    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return Int(state >> 33) % bound
    }
}

indirect enum Term: Hashable, CustomStringConvertible {
    case constant(Int), variable(String), sum(Term, Term), product(Term, Term), call(String, [Term])
    var description: String {
        switch self {
        case .constant(let n): return String(n)
        case .variable(let name): return name
        case let .sum(a, b): return "(\(a) + \(b))"
        case let .product(a, b): return "\(a)*\(b)"
        case let .call(name, arguments): return name + "(" + arguments.map(\.description).joined(separator: ", ") + ")"
        }
    }
    func derivative(_ x: String) -> Term {
        switch self {
        case .constant: return .constant(0)
        case .variable(let name): return .constant(name == x ? 1 : 0)
        case let .sum(a, b): return .sum(a.derivative(x), b.derivative(x))
        case let .product(a, b): return .sum(.product(a.derivative(x), b), .product(a, b.derivative(x)))
        case let .call(name, arguments): return .product(.call(name + "'", arguments), arguments[0].derivative(x))
        }
    }
    var simplified: Term {
        switch self {
        case let .sum(a, b):
            switch (a.simplified, b.simplified) {
            case let (.constant(m), .constant(n)): return .constant(m &+ n)
            case (.constant(0), let t), (let t, .constant(0)): return t
            case let (s, t): return s == t ? .product(.constant(2), s) : .sum(s, t)
            }
        case let .product(a, b):
            switch (a.simplified, b.simplified) {
            case (.constant(0), _), (_, .constant(0)): return .constant(0)
            case (.constant(1), let t), (let t, .constant(1)): return t
            case let (s, t): return .product(s, t)
            }
        case let .call(name, arguments): return .call(name, arguments.map(\.simplified))
        default: return self
        }
    }
}
func make(_ depth: Int, _ random: inout Random) -> Term {
    switch depth == 0 ? random.next(below: 2) : 2 + random.next(below: 3) {
    case 0: return .constant(random.next(below: 4))
    case 1: return .variable(["x", "y"][random.next(below: 2)])
    case 2: return .sum(make(depth - 1, &random), make(depth - 1, &random))
    case 3: return .product(make(depth - 1, &random), make(depth - 1, &random))
    default: return .call("f", [make(depth - 1, &random)])
    }
}
func run(_ rounds: Int) {
    var random = Random(state: 9), seen = Set<Term>(), length = 0
    for _ in 0..<rounds * 10 {
        let term = make(6, &random).derivative("x").derivative("y").simplified
        if seen.insert(term).inserted { length += term.description.utf8.count }
    }
    print(seen.count, length)
}
run(Int(CommandLine.arguments[1])!)
