// Recursive constraints, constrained extensions, generic subclasses, derived members and wrappers.
protocol Graph {
    associatedtype Node: Hashable
    associatedtype Edges: Sequence where Edges.Element == Node
    func edges(from: Node) -> Edges
}
struct G: Graph { func edges(from n: Int) -> [Int] { n < 3 ? [n + 1] : [] } }
extension Graph {
    func reach(_ s: Node) -> Set<Node> {
        var seen: Set = [s]
        for e in edges(from: s) { seen.formUnion(reach(e)) }
        return seen
    }
}
print(G().reach(0).sorted())
func deep<C: Collection>(_ c: C) -> C.SubSequence.SubSequence.Indices.Indices.Element { c.startIndex }
print(deep([1]))
func mag<T: FixedWidthInteger>(_ x: T) -> T.Magnitude.Magnitude.Words.Element { x.magnitude.words.first! }
print(mag(-4))
func chars<S: StringProtocol>(_ s: S.SubSequence.SubSequence, _: S) -> Character? { s.first }
print(chars("abc".dropFirst(), "") as Any)
func both<A: Sequence, B: Sequence>(_ a: A, _ b: B) -> [A.Element]
where A.Element == B.Element, B.Iterator.Element: Comparable { (Array(a) + Array(b)).sorted() }
print(both([3], 1...2))
func uniq<T>(_ s: Set<T>) -> [T: Int] {
    var d: [T: Int] = [:]
    for x in s { d[x] = 1 }
    return d
}
print(uniq([1]))
extension Array<Int> { var total: Int { reduce(0, +) } }
extension [String: Int] { var n: Int { values.reduce(0, +) } }
typealias Grid<T> = [[T]]
extension Grid where Element == [Int] { var flat: [Int] { flatMap { $0 } } }
print([1, 2].total, ["a": 2].n, [[1], [2]].flat)
extension Optional where Wrapped: Collection { var isBlank: Bool { self?.isEmpty ?? true } }
print(String?.none.isBlank)
class Base<T> {
    var v: T
    init(v: T) { self.v = v }
    convenience init(a: T, b: T) { self.init(v: b) }
    required init?(o: T?) {
        guard let o else { return nil }
        v = o
    }
    func f<U>(_ u: U) -> (T, U) { (v, u) }
    func copy() -> Self { self }
    func make() -> Base<T>? { nil }
}
class Mid<X>: Base<[X]> {
    var extra = 1
    override func f<U>(_ u: U) -> ([X], U) { ([], u) }
    override func make() -> Mid<X> { self }
}
final class Leaf: Mid<Int> { override var extra: Int { didSet { print("set", oldValue) } } }
let l = Leaf(a: [1], b: [2])
l.extra = 4
print(l.v, l.f("s"), type(of: l.copy()), Leaf(o: nil) == nil)
enum Op: String, CaseIterable { case add = "+", `default`, quote = "\"\n" }
print(Op.allCases.map(\.rawValue), Op(rawValue: "default") as Any)
enum Lv: Int8 { case a = -2, b, c, d }
print(Lv.d.rawValue, Lv(rawValue: 0)!)
enum Pr: Comparable, Hashable { case low, mid(Int, name: String), high }
print(Pr.low < .mid(1, name: "a"), Pr.mid(1, name: "a") < .mid(1, name: "b"), Set([Pr.low, .low]).count)
indirect enum Tree<T> { case leaf, node(Tree, T, Tree) }
extension Tree: Equatable where T: Equatable {}
print(Tree.node(.leaf, 1, .leaf) == .leaf)
protocol Maker {
    static var empty: Self { get }
    static func of(_ n: Int) -> Self
}
enum M: Maker { case empty, of(Int) }
func mk<T: Maker>(_: T.Type) -> [T] { [.empty, .of(1)] }
print(mk(M.self).count)
protocol Container<Item> {
    associatedtype Item
    var items: [Item] { get }
}
struct Box: Container { var items = [1] }
func sum(_ c: some Container<Int>) -> Int { c.items.reduce(0, +) }
let ac: any Container<Int> = Box()
print(sum(ac), ac.items)
func evens() -> some Collection<Int> { [2, 4] }
print(evens().dropFirst().first! + 1)
@propertyWrapper struct Cl<V: Comparable> {
    var v: V
    let r: ClosedRange<V>
    init(wrappedValue: V, _ r: ClosedRange<V>) {
        self.r = r
        v = min(max(wrappedValue, r.lowerBound), r.upperBound)
    }
    var wrappedValue: V {
        get { v }
        set { v = min(max(newValue, r.lowerBound), r.upperBound) }
    }
    var projectedValue: Bool { v == r.upperBound }
}
@propertyWrapper struct Up {
    var s = ""
    var wrappedValue: String {
        get { s }
        set { s = newValue.uppercased() }
    }
    init(wrappedValue: String) { self.wrappedValue = wrappedValue }
}
struct P {
    @Up var name: String
    @Cl(0...1) var x: Double = 3 { didSet { print("was", oldValue) } }
    @Cl(1...3) static var k = 9
}
var p = P(name: "a")
p.x = -1
print(p.name, p.x, p.$x, P.k)
class Q {
    @Up var name: String
    init(n: String) { name = n }
}
print(Q(n: "q").name)
func local() {
    struct L: Equatable { var a = 1 }
    enum E: Int { case x }
    typealias A = [L]
    print(A([L()]) == [L(a: 1)], E.x.rawValue)
}
local()
struct Boxed<Content: Equatable> {
    let content: Content
    func repeats<Item>() -> Bool where Content == [Item] { content.first == content.last }
}
enum Aliases { typealias List = Swift.Array }
print(Boxed(content: Aliases.List([1, 2, 1])).repeats())
extension Outer.Inner { func copy() -> Outer.Inner { self } }
struct Outer<Value> { struct Inner { var value: Value } }
print(Outer.Inner(value: 1).copy().value)
