// Every way of storing an enum's case survives a round trip through registers, memory and copies.
final class Tracked {
    let id: Int
    nonisolated(unsafe) static var live = 0
    init(_ id: Int) { self.id = id; Tracked.live += 1 }
    deinit { Tracked.live -= 1 }
}
struct Wide { var a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8; var owner: Tracked }
struct WideFlag { var flag: Bool; var a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8 }

enum Suit { case clubs, hearts, spades }
enum TagInReference { case first(Tracked), second(Tracked), small(Int32), empty }
enum TagInFlag { case left(Bool), right(Suit), neither }
enum TagInPadding { case integer(Int8, Int), real(Int8, Double) }
enum Mixed { case real(Double), single(Float), bytes(UInt8, UInt8, UInt16), text(String), nothing }
enum Nested { case one(TagInReference), two(TagInReference), three }
enum WideTagInReference { case first(Wide), second(Wide), empty }
enum WideTagInFlag { case first(WideFlag), second(WideFlag) }
enum NicheInMiddle { case before, payload(Tracked), after, last }
indirect enum Tree { case leaf, node(Tree, Tracked, Tree), single(Tree) }

func show(_ value: TagInReference) -> String {
    switch value {
    case .first(let object): return "first \(object.id)"
    case .second(let object): return "second \(object.id)"
    case .small(let number): return "small \(number)"
    case .empty: return "empty"
    }
}
func show(_ value: Nested) -> String {
    switch value {
    case .one(let inner): return "one " + show(inner)
    case .two(let inner): return "two " + show(inner)
    case .three: return "three"
    }
}
func show(_ value: WideTagInReference) -> String {
    switch value {
    case .first(let wide): return "first \(wide.h) \(wide.owner.id)"
    case .second(let wide): return "second \(wide.a) \(wide.owner.id)"
    case .empty: return "empty"
    }
}
func show(_ value: NicheInMiddle) -> String {
    switch value {
    case .payload(let object): return "payload \(object.id)"
    case .after: return "after"
    default: return "other"
    }
}
func sum(_ tree: Tree) -> Int {
    switch tree {
    case .leaf: return 0
    case .node(let left, let object, let right): return sum(left) + object.id + sum(right)
    case .single(let inner): return sum(inner)
    }
}

@inline(never) func throughMemory<T>(_ values: [T]) -> [T] {
    var copies: [T] = []
    for value in values { copies.append(value) }
    return copies
}

func run() {
    let references: [TagInReference] = [.first(Tracked(1)), .second(Tracked(2)), .small(-3), .empty]
    for value in throughMemory(references) { print(show(value)) }
    for value in throughMemory([Nested.one(references[1]), .two(references[2]), .two(.empty), .three]) { print(show(value)) }
    let optionals: [TagInReference??] = [nil, .some(nil), references[0]]
    for value in throughMemory(optionals) { print(value.map { $0.map(show) ?? "inner nil" } ?? "outer nil") }
    for value in throughMemory([TagInFlag.left(true), .left(false), .right(.spades), .neither]) {
        if case .left(let flag) = value { print(flag) } else { print(value) }
    }
    for value in throughMemory([TagInPadding.integer(-1, -2), .real(3, 0.5)]) { print(value) }
    for value in throughMemory([Mixed.real(1.5), .single(2.5), .bytes(1, 2, 300), .text("a text that is too long to be small"), .nothing]) {
        switch value {
        case .real(let x): print(x)
        case .single(let x): print(x)
        case .bytes(let a, let b, let c): print(a, b, c)
        case .text(let text): print(text)
        case .nothing: print("nothing")
        }
    }
    for value in throughMemory([WideTagInReference.first(Wide(owner: Tracked(4))), .second(Wide(owner: Tracked(5))), .empty]) {
        print(show(value))
    }
    for value in throughMemory([WideTagInFlag.first(WideFlag(flag: true)), .second(WideFlag(flag: true)), .second(WideFlag(flag: false))]) {
        switch value {
        case .first(let wide): print("first", wide.flag, wide.h)
        case .second(let wide): print("second", wide.flag, wide.h)
        }
    }
    for value in throughMemory([NicheInMiddle.before, .payload(Tracked(6)), .after, .last]) { print(show(value)) }
    let flags: [Bool??] = [true, false, .some(nil), nil]
    print(throughMemory(flags))
    print(sum(.node(.single(.node(.leaf, Tracked(7), .leaf)), Tracked(8), .leaf)))
}
run()
print(Tracked.live)
