// flags: --no-specialize
// A property without a size has its neighbour's address, yet accesses to the two do not overlap.
struct Nothing {}

final class Pair<First, Second> {
    var first: First
    var second: Second
    init(_ first: First, _ second: Second) { (self.first, self.second) = (first, second) }
    var outer: First {
        _read { yield first }
        _modify { yield &first }
    }
}

func both<A, B>(_ a: inout A, _ b: inout B, _ body: () -> Void) { body() }

func visit<First, Second>(_ pair: Pair<First, Second>, _ other: Pair<First, Second>) {
    both(&pair.first, &pair.second) {
        both(&other.outer, &other.second) { print("inside", First.self, Second.self) }
    }
}

visit(Pair(Nothing(), 1), Pair(Nothing(), 2))
visit(Pair((), ()), Pair((), ()))
visit(Pair("a", Nothing()), Pair("b", Nothing()))
