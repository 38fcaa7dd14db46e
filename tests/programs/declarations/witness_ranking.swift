// Inference and ranking of witnesses: own slices and indices, defaults from extensions, thrown types, global operators.
struct Grid: Collection {
    struct Point: Hashable, Comparable {
        var x, y: Int
        static func < (a: Self, b: Self) -> Bool { (a.y, a.x) < (b.y, b.x) }
    }
    let w = 2, h = 2
    let startIndex = Point(x: 0, y: 0)
    var endIndex: Point { .init(x: 0, y: h) }
    func index(after p: Point) -> Point { p.x + 1 < w ? Point(x: p.x + 1, y: p.y) : Point(x: 0, y: p.y + 1) }
    subscript(p: Point) -> Int { p.x + p.y * w }
    subscript(x: Int, y: Int) -> Int { self[Point(x: x, y: y)] }
    subscript(row row: Int) -> [Int] { [] }
    static let sample = Grid().map { $0 * 2 }
    lazy var total = reduce(0, +)
}
var g = Grid()
print(Grid.sample, g.total, g.indices.map(\.x))
struct Deque<T>: RandomAccessCollection, MutableCollection {
    var a: [T]
    var indices: Range<Int> { a.indices }
    var startIndex: Int { 0 }
    var endIndex: Int { a.count }
    var count: Int { a.count }
    subscript(i: Int) -> T {
        get { a[i] }
        set { a[i] = newValue }
    }
    subscript(r: Range<Int>) -> ArraySlice<T> {
        get { a[r] }
        set { a[r] = newValue }
    }
    func makeIterator() -> Array<T>.Iterator { a.makeIterator() }
}
var dq = Deque(a: [3, 1, 2])
dq.sort()
print(dq.dropFirst(), type(of: dq.prefix(1)))
struct Rev<B: BidirectionalCollection>: BidirectionalCollection {
    let b: B
    struct Index: Comparable {
        let i: B.Index
        static func < (l: Index, r: Index) -> Bool { l.i > r.i }
    }
    var startIndex: Index { Index(i: b.endIndex) }
    var endIndex: Index { Index(i: b.startIndex) }
    func index(after x: Index) -> Index { Index(i: b.index(before: x.i)) }
    func index(before x: Index) -> Index { Index(i: b.index(after: x.i)) }
    subscript(x: Index) -> B.Element { b[b.index(before: x.i)] }
}
print(String(Rev(b: "abc")), Rev(b: [1, 2]).last!)
struct Every<B: Sequence>: LazySequenceProtocol {
    let b: B
    struct Iterator: IteratorProtocol {
        var it: B.Iterator
        mutating func next() -> B.Element? {
            defer { _ = it.next() }
            return it.next()
        }
    }
    func makeIterator() -> Iterator { Iterator(it: b.makeIterator()) }
}
print(Array(Every(b: 1...5).map { $0 * 2 }))
protocol Wrapper: RandomAccessCollection where Index == Int {
    associatedtype Item
    var items: [Item] { get }
}
extension Wrapper {
    var startIndex: Int { 0 }
    var endIndex: Int { items.count }
    subscript(i: Int) -> Item { items[i] }
}
struct Names: Wrapper { var items = ["a", "b"] }
print(Names().joined(), Names.Element.self)
protocol Queue: Sequence {
    associatedtype Element
    mutating func pop() -> Element?
}
extension Queue {
    func makeIterator() -> AnyIterator<Element> {
        var c = self
        return AnyIterator { c.pop() }
    }
}
struct Q1: Queue {
    var a = [1, 2]
    mutating func pop() -> Int? { a.popLast() }
}
print(Array(Q1()))
protocol Scalar: Numeric, Comparable, CustomStringConvertible where Magnitude == Self {
    static func / (a: Self, b: Self) -> Self
}
extension Double: Scalar {}
extension UInt: Scalar {}
func half<T: Scalar>(_ x: T) -> T { x.magnitude / 2 }
print(half(3.0), half(UInt(3)))
enum Expr: ExpressibleByFloatLiteral, ExpressibleByIntegerLiteral, ExpressibleByStringLiteral,
    ExpressibleByBooleanLiteral
{
    case n(Double), s(String)
    init(floatLiteral v: FloatLiteralType) { self = .n(v) }
    init(integerLiteral v: IntegerLiteralType) { self = .n(Double(v)) }
    init(stringLiteral v: StringLiteralType) { self = .s(v) }
    init(booleanLiteral v: BooleanLiteralType) { self = .n(v ? 1 : 0) }
}
let es: [Expr] = [1, 2.5, "x", true]
print(es.count)
struct Perm: OptionSet, CaseIterable, Hashable {
    var rawValue: Int
    static let r = Self(rawValue: 1 << 0)
    static var allCases: [Perm] { [.r] }
}
print(Set(Perm.allCases).count)
class Comp: Comparable, CustomStringConvertible {
    let v: Int
    required init(_ v: Int) { self.v = v }
    static func == (a: Comp, b: Comp) -> Bool { a.v == b.v }
    static func < (a: Comp, b: Comp) -> Bool { a.v < b.v }
    var description: String { "c\(v)" }
    class func make() -> Self { self.init(0) }
}
class Comp2: Comp { override var description: String { "d\(v)" } }
print([Comp2(2), Comp2.make()].sorted())
protocol Shape {
    func scaled(_ k: Int) -> Self
    func same(_ o: Self) -> Bool
    static var unit: Self { get }
    var name: String { get }
}
extension Shape {
    static func two() -> [Self] { [unit, unit.scaled(2)] }
    var name: String { String(describing: Self.self) }
}
final class Ci: Shape {
    func scaled(_ k: Int) -> Ci { self }
    func same(_ o: Ci) -> Bool { true }
    static let unit = Ci()
}
print(Ci.two().map(\.name))
protocol Service {
    associatedtype Failure: Error = Never
    func run() throws(Failure) -> Int
}
struct S1: Service { func run() -> Int { 1 } }
enum Bad: Error { case x }
struct S2: Service { func run() throws(Bad) -> Int { throw .x } }
struct S3: Service { func run() throws -> Int { 3 } }
print(S1.Failure.self, S2.Failure.self, S3.Failure.self)
enum State: Hashable {
    case idle, busy(Job)
    struct Job: Hashable { var next: [State] }
}
print(State.busy(.init(next: [.idle])) == .idle)
class Par<T> {
    typealias Item = T
    struct Box { var t: T }
    func mk(_ t: T) -> Box { Box(t: t) }
}
class Kid: Par<Int> {
    func go(_ i: Item) -> Box { Box(t: i) }
    enum Mode: Int { case a }
}
print(Kid().go(1), Kid.Box(t: 2))
protocol A1 { func f() -> String }
protocol B1: A1 {}
protocol C1: A1 {}
extension A1 { func f() -> String { "a" } }
extension B1 { func f() -> String { "b" } }
extension A1 where Self: B1 & C1 { func f() -> String { "bc" } }
struct X1: B1 {}
struct X2: C1 {}
struct X3: B1, C1 {}
print(([X1(), X2(), X3()] as [any A1]).map { $0.f() })
struct Money: Hashable, Comparable, AdditiveArithmetic {
    var c: Int
    static let zero = Money(c: 0)
}
func < (a: Money, b: Money) -> Bool { a.c < b.c }
func + (a: Money, b: Money) -> Money { Money(c: a.c + b.c) }
func - (a: Money, b: Money) -> Money { Money(c: a.c - b.c) }
func == (a: Money, b: Money) -> Bool { a.c / 10 == b.c / 10 }
print([Money(c: 11)].contains(Money(c: 12)), [Money(c: 1), Money(c: 2)].reduce(.zero, +))
struct Pair<A, B> { var a: A, b: B }
func == <A: Equatable, B: Equatable>(l: Pair<A, B>, r: Pair<A, B>) -> Bool { l.a == r.a }
extension Pair: Equatable where A: Equatable, B: Equatable {}
print([Pair(a: 1, b: 2)] == [Pair(a: 1, b: 3)])
struct Temp: Strideable, Hashable {
    var d: Double
    func distance(to o: Temp) -> Double { o.d - d }
    func advanced(by n: Double) -> Temp { Temp(d: d + n) }
}
print(Array(stride(from: Temp(d: 0), to: Temp(d: 1), by: 0.5)))
enum Lvl: Int, Strideable {
    case a, b, c
    func distance(to o: Lvl) -> Int { o.rawValue - rawValue }
    func advanced(by n: Int) -> Lvl { Lvl(rawValue: rawValue + n)! }
}
print(Array(Lvl.a...Lvl.c), Lvl.a == .b)
struct Str: TextOutputStream, LosslessStringConvertible {
    var description = ""
    init(_ d: String) { description = d }
    mutating func write(_ s: String) { description += s }
}
var st = Str("")
print(1, to: &st)
print(st)
protocol Lens {
    associatedtype Whole
    associatedtype Part
    var get: (Whole) -> Part { get }
}
struct L: Lens { let get: (String) -> Int = \.count }
print(L.Part.self, L.Whole.self)
protocol Cache: AnyObject {
    associatedtype Key: Hashable
    associatedtype Value
    var store: [Key: Value] { get set }
}
extension Cache {
    subscript(k: Key) -> Value? {
        get { store[k] }
        set { store[k] = newValue }
    }
}
final class MC: Cache { var store = [String: Int]() }
let mc = MC()
mc["a"] = 1
print(mc["a"]!)
