// Conformances to the library's protocols, type erasure, and inherited initializers.
struct Index { let i: Int }
struct Element { let e: Int }
struct Db: Sequence {
    var rows: [Element]
    var idx = Index(i: 1)
    func makeIterator() -> IndexingIterator<[Element]> { rows.makeIterator() }
}
print(Array(Db(rows: [Element(e: 1)])))
final class List<T>: Sequence {
    final class Node {
        var v: T
        var next: Node?
        init(_ v: T) { self.v = v }
    }
    private var head: Node?
    func push(_ v: T) {
        let n = Node(v)
        n.next = head
        head = n
    }
    struct Iter: IteratorProtocol {
        fileprivate var n: Node?
        mutating func next() -> T? {
            defer { n = n?.next }
            return n?.v
        }
    }
    func makeIterator() -> Iter { Iter(n: head) }
}
extension List: CustomStringConvertible where T: CustomStringConvertible {
    var description: String { map(\.description).joined(separator: ">") }
}
let li = List<Int>()
li.push(1)
li.push(2)
print(li)
struct Matrix<T: Numeric>: ExpressibleByArrayLiteral, Equatable {
    var rows: [[T]]
    init(arrayLiteral r: [T]...) { rows = r }
    static func * (a: Self, k: T) -> Self {
        var m = a
        m.rows = a.rows.map { $0.map { $0 * k } }
        return m
    }
}
let mm: Matrix = [[1, 2]]
print((mm * 2).rows)
struct Frac: SignedNumeric, Comparable {
    var n: Int
    init(integerLiteral v: Int) { n = v }
    init?<T: BinaryInteger>(exactly s: T) { n = Int(s) }
    var magnitude: Frac { Frac(integerLiteral: abs(n)) }
    static func + (a: Frac, b: Frac) -> Frac { .init(integerLiteral: a.n + b.n) }
    static func - (a: Frac, b: Frac) -> Frac { .init(integerLiteral: a.n - b.n) }
    static func * (a: Frac, b: Frac) -> Frac { .init(integerLiteral: a.n * b.n) }
    static func *= (a: inout Frac, b: Frac) { a = a * b }
    static func < (a: Frac, b: Frac) -> Bool { a.n < b.n }
}
print(abs(-(3 as Frac)), [1, 2 as Frac].reduce(0, +))
struct OD<Key: Hashable, Value>: RandomAccessCollection, ExpressibleByDictionaryLiteral {
    var keys: [Key] = []
    var d: [Key: Value] = [:]
    init(dictionaryLiteral e: (Key, Value)...) {
        for (k, v) in e {
            keys.append(k)
            d[k] = v
        }
    }
    var startIndex: Int { 0 }
    var endIndex: Int { keys.count }
    subscript(position: Int) -> (key: Key, value: Value) { (keys[position], d[keys[position]]!) }
    subscript(key: Key) -> Value? { d[key] }
}
let od: OD = ["a": 1, "b": 2]
for (k, v) in od { print(k, v) }
print(od["a"]!, od.map(\.key))
struct BitSet: SetAlgebra {
    var b: UInt64 = 0
    init() {}
    func contains(_ m: Int) -> Bool { b >> UInt64(m) & 1 == 1 }
    func union(_ o: Self) -> Self {
        var c = self
        c.formUnion(o)
        return c
    }
    func intersection(_ o: Self) -> Self {
        var c = self
        c.b &= o.b
        return c
    }
    func symmetricDifference(_ o: Self) -> Self {
        var c = self
        c.b ^= o.b
        return c
    }
    @discardableResult mutating func insert(_ m: Int) -> (inserted: Bool, memberAfterInsert: Int) {
        b |= 1 << UInt64(m)
        return (true, m)
    }
    mutating func remove(_ m: Int) -> Int? { nil }
    mutating func update(with m: Int) -> Int? { nil }
    mutating func formUnion(_ o: Self) { b |= o.b }
    mutating func formIntersection(_ o: Self) { b &= o.b }
    mutating func formSymmetricDifference(_ o: Self) { b ^= o.b }
}
let bs: BitSet = [1, 3]
print(bs.b, bs.isSubset(of: [1, 2, 3]))
struct Html: ExpressibleByStringInterpolation, CustomStringConvertible {
    var description: String
    init(stringLiteral s: String) { description = s }
    init(stringInterpolation s: StringInterpolation) { description = s.out }
    struct StringInterpolation: StringInterpolationProtocol {
        var out = ""
        init(literalCapacity: Int, interpolationCount: Int) {}
        mutating func appendLiteral(_ l: String) { out += l }
        mutating func appendInterpolation(bold b: String) { out += "<b>\(b)</b>" }
    }
}
let h: Html = "x \(bold: "y")"
print(h)
struct Simple: ExpressibleByStringInterpolation {
    let s: String
    init(stringLiteral v: String) { s = v }
}
let sp: Simple = "a\(1)"
print(sp.s)
protocol Repo {
    associatedtype Entity: Identifiable
    func find(_ id: Entity.ID) -> Entity?
    mutating func save(_ e: Entity) throws
}
struct User: Identifiable { var id: String }
struct UR: Repo {
    var u: [User] = []
    func find(_ id: String) -> User? { u.first { $0.id == id } }
    mutating func save(_ e: User) { u.append(e) }
}
class AnyRepoBase<E: Identifiable>: Repo {
    func find(_ id: E.ID) -> E? { nil }
    func save(_ e: E) throws {}
}
final class RB<R: Repo>: AnyRepoBase<R.Entity> {
    var r: R
    init(_ r: R) { self.r = r }
    override func find(_ id: R.Entity.ID) -> R.Entity? { r.find(id) }
    override func save(_ e: R.Entity) throws { try r.save(e) }
}
let rb: AnyRepoBase<User> = RB<UR>(UR())
try rb.save(User(id: "u"))
print(rb.find("u") as Any)
protocol Visitor {
    associatedtype Result
    func num(_ n: Int) -> Result
}
protocol Ex { func accept<V: Visitor>(_ v: V) -> V.Result }
struct Num: Ex { func accept<W: Visitor>(_ v: W) -> W.Result { v.num(1) } }
struct Show: Visitor { func num(_ n: Int) -> String { "n\(n)" } }
print((Num() as any Ex).accept(Show()))
protocol SM {
    associatedtype State: Equatable
    associatedtype Event
    var state: State { get set }
    func next(_ s: State, _ e: Event) -> State
}
extension SM { mutating func fire(_ e: Event) { state = next(state, e) } }
struct Door: SM {
    enum State { case open, shut }
    enum Event { case push }
    var state = State.shut
    func next(_ s: State, _ e: Event) -> State { s == .open ? .shut : .open }
}
var door = Door()
door.fire(.push)
print(door.state)
protocol Unit { static var symbol: String { get } }
enum Meter: Unit { static let symbol = "m" }
struct Qty<U: Unit>: Comparable, CustomStringConvertible {
    var v: Double
    var description: String { "\(v)\(U.symbol)" }
    static func < (a: Qty, b: Qty) -> Bool { a.v < b.v }
}
extension Qty where U == Meter { static let one = Qty(v: 1) }
print(max(Qty.one, Qty(v: 2)))
struct Lz {
    var a = 1
    lazy var b = a + 1
    let c = 3
    var d: Int?
    private(set) var e = 0
}
var lz = Lz(a: 5)
print(lz.b)
var lz2 = Lz(b: 9, e: 1)
print(lz2.b)
class Vh {
    var w: Int
    init(w: Int = 4) { self.w = w }
    class func make() -> String { "v" }
    class var n: Int { 1 }
    subscript(i: Int) -> Int { i }
    convenience init(s: String) { self.init(w: s.count) }
}
class Bk: Vh {
    var bell = true
    override init(w: Int) { super.init(w: w + 1) }
    override class func make() -> String { super.make() + "b" }
    override static var n: Int { 2 }
    override subscript(i: Int) -> Int { super[i] + 1 }
}
class Cr: Vh {}
print(Bk(s: "ab").w, Bk.make(), Bk.n, Bk(w: 1)[1], Cr().w)
struct Chunks<B: Collection>: Collection {
    let b: B
    let n: Int
    typealias Element = B.SubSequence
    var startIndex: B.Index { b.startIndex }
    var endIndex: B.Index { b.endIndex }
    func index(after i: B.Index) -> B.Index { b.index(i, offsetBy: n, limitedBy: b.endIndex) ?? b.endIndex }
    subscript(i: B.Index) -> Element { b[i..<index(after: i)] }
}
print(Chunks(b: "abcde", n: 2).map(String.init))
extension Collection where Element: Collection, Element.Element: Numeric, Index == Int {
    func tr() -> Element.Element { reduce(0) { $0 + $1.reduce(0, +) } }
}
print([[1, 2], [3]].tr())
protocol Tr {
    associatedtype Child: Tr where Child.Value == Value
    associatedtype Value
    var value: Value { get }
    var kids: [Child] { get }
}
struct Nd: Tr {
    var value: Int
    var kids: [Nd] = []
}
extension Tr { func all() -> [Value] { [value] + kids.flatMap { $0.all() } } }
print(Nd(value: 1, kids: [Nd(value: 2)]).all())
struct Rng: RandomNumberGenerator {
    var s: UInt64
    mutating func next() -> UInt64 {
        s = s &* 6364136223846793005 &+ 1
        return s
    }
}
struct Fib: Sequence, IteratorProtocol {
    typealias Element = Int
    var (a, b) = (0, 1)
    mutating func next() -> Element? {
        defer { (a, b) = (b, a + b) }
        return a
    }
}
print(Array(Fib().prefix(6)))
enum Json: Equatable, ExpressibleByNilLiteral, ExpressibleByIntegerLiteral, ExpressibleByArrayLiteral {
    case null, n(Int), a([Json]), o([String: Json])
    init(nilLiteral: ()) { self = .null }
    init(integerLiteral v: Int) { self = .n(v) }
    init(arrayLiteral e: Json...) { self = .a(e) }
}
let js: Json = [1, nil]
print(js == .a([.n(1), .null]))
protocol Cp { func copy() -> Self }
class CC: Cp {
    required init() {}
    func copy() -> Self { Self() }
}
class CD: CC {}
func cp<T: Cp>(_ t: T) -> T { t.copy() }
print(type(of: cp(CD())))
protocol Desc { var d: String { get } }
extension Desc { var d: String { "any" } }
extension Desc where Self: Numeric { var d: String { "num" } }
extension Int: Desc {}
extension String: Desc {}
print([1, "s"].map { (x: any Desc) in x.d })
