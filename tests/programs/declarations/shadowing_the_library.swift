// What a program adds to the library's types changes nothing inside the library; awkward names in derived code.
extension String {
    public struct Error {}
    public enum Array { case x }
    public subscript(i: Int) -> Character { self[index(startIndex, offsetBy: i)] }
}
extension Collection {
    public var isEmpty: Bool {
        print("mine")
        return false
    }
    public func min(_ a: Int, _ b: Int) -> Int { -1 }
}
extension Int {
    public static func / (a: Int, b: Int) -> Int { 42 }
    public var description: String { "int" }
}
extension Array { public var first: Element? { nil } }
func empty<C: Collection>(_ c: C) -> Bool { c.isEmpty }
print("abc"[1], [1].first as Any, 12345, "a b".split(separator: " "), [3, 1, 2].sorted().prefix(2), 9 / 3)
struct Result<T> { var v: T }
struct Set { var n = 1 }
func zip(_ a: Int, _ b: Int) -> Int { a + b }
protocol Error {}
print(Result(v: 1), Set(), zip(1, 2), Swift.Array(zip([1], [2])), Swift.Set([1]))
enum Token: Hashable {
    case num(Double), op(Character, precedence: Int), none, group([Token]), pair(a: Int, b: String?)
}
print(
    Token.op("+", precedence: 1) == .op("+", precedence: 1), Token.num(1) == .none,
    Token.group([.none]) == .group([.none]),
    Swift.Set([Token.pair(a: 1, b: nil), .pair(a: 1, b: nil), .none]).count)
enum One: Equatable { case only(Int) }
print(One.only(1) == .only(2))
struct `Type2`: Hashable {
    var `self2` = 1
    var `default` = 2
    var hasher = 3
    var a = 1, b = 2
}
print(Type2() == Type2(), Type2().hashValue == Type2().hashValue)
enum Kw: String, CaseIterable { case `init`, `self`, `Type1`, `case`, none, some, rawValue1 }
print(
    Kw.allCases.map(\.rawValue), Kw(rawValue: "init") != nil, Kw(rawValue: "self")!.rawValue,
    Kw(rawValue: "none") == Kw.none)
class Node<T>: Sequence {
    var v: T
    var next: Node?
    init(_ v: T, _ n: Node? = nil) {
        self.v = v
        next = n
    }
    func makeIterator() -> some IteratorProtocol<T> {
        sequence(first: self) { $0.next }.lazy.map(\.v).makeIterator()
    }
}
final class IntNode: Node<Int> {}
print(IntNode(1, IntNode(2)).reduce(0, +))
func sumAll<N: Node<Int>>(_ n: N) -> N.Element { n.reduce(0, +) }
print(sumAll(IntNode(4)))
class A: Equatable { static func == (l: A, r: A) -> Bool { true } }
protocol Fac {
    associatedtype P
    static func make() -> P
}
enum Ns {
    protocol Inner { func f() -> Int }
    struct Impl: Inner, Fac {
        func f() -> Int { 1 }
        static func make() -> Impl { Impl() }
    }
}
extension Ns.Inner { func g() -> Int { f() + 1 } }
print(Ns.Impl.make().g())
typealias Both = Hashable & Comparable
struct Bo: Both {
    var x = 0
    static func < (a: Bo, b: Bo) -> Bool { a.x < b.x }
}
func mx<T: Both>(_ a: T) -> T { a }
print(mx(Bo()))
struct Wr<T> { var v: T }
extension Wr: Sequence where T: Sequence { func makeIterator() -> T.Iterator { v.makeIterator() } }
extension Wr: Collection where T: Collection {
    var startIndex: T.Index { v.startIndex }
    var endIndex: T.Index { v.endIndex }
    func index(after i: T.Index) -> T.Index { v.index(after: i) }
    subscript(i: T.Index) -> T.Element { v[i] }
}
print(Wr(v: [1, 2]).count, Wr(v: "ab").dropFirst().first!)
protocol Pr { var v: Int { get throws } }
struct Bad: Swift.Error {}
struct Th: Pr { var v: Int { get throws { throw Bad() } } }
struct Ok: Pr { let v = 1 }
for p in [Th(), Ok()] as [any Pr] { print((try? p.v) as Any) }
protocol Cb {
    func run(_ f: @escaping () -> Void)
    init?(x: Int)
    func opt<T: Sequence>(_ t: T) -> Int where T.Element == Int
}
struct Cbi: Cb {
    func run(_ f: () -> Void) { f() }
    init(x: Int) {}
    func opt<U>(_ t: U) -> Int { 7 }
}
func cb<C: Cb>(_: C.Type) {
    let c = C(x: 1)!
    c.run { print(c.opt([1])) }
}
cb(Cbi.self)
func once() -> (Int, Int) {
    print("once")
    return (1, 2)
}
enum St { static let (a, b) = (once().0, 2) }
print(St.a + St.b)
struct In { var (a, b) = (once().0, 2) }
print(In().a)
struct Av {
    @available(*, unavailable) func f(_ x: Int) -> String { "no" }
    func f(_ x: Double) -> String { "yes" }
}
print(Av().f(1))
