// Wrapped properties in initializers, class-bound protocols, nested generics and operators as witnesses.
@propertyWrapper struct Log<V> {
    var history: [V]
    init(wrappedValue: V) { history = [wrappedValue] }
    var wrappedValue: V {
        get { history.last! }
        set { history.append(newValue) }
    }
    var projectedValue: [V] { history }
}
@propertyWrapper final class Ref<V> {
    var wrappedValue: V
    init(wrappedValue: V) { self.wrappedValue = wrappedValue }
}
@propertyWrapper struct Key<V> {
    let key: String
    let fallback: V
    var wrappedValue: V { fallback }
}
@propertyWrapper struct Zero { var wrappedValue = 0 }
class A { init() {} }
class B<T>: A {
    @Log var t: T
    @Log var n = 1
    let z: Int
    init(_ t: T, _ c: Bool) {
        if c { self.t = t } else { self.t = t }
        n = 2
        z = 0
        super.init()
        n = 3
        self.t = t
    }
}
let b = B("x", true)
print(b.$t, b.$n)
struct S {
    @Ref var r: Int = 1
    @Key(key: "k", fallback: 2.5) var d: Double
    @Zero var z
    @Log @Ref var both = "a"
    @Log var o: Int?
    @Log var arr: [Int] = []
}
let s = S()
s.r = 5
print(s.r, s.d, s.z, s.both, s.o as Any)
var s2 = S(r: 3, both: "q")
s2.both = "w"
s2.arr.append(1)
print(s2.r, s2.both, s2.$arr)
protocol Named {
    var name: String { get set }
    init(name: String)
    func greet() -> String
    static var kind: String { get }
}
extension Named {
    func greet() -> String { "hi " + name }
    static var kind: String { "\(Self.self)" }
}
class Animal: Named {
    var name: String
    required init(name: String) { self.name = name }
}
class Dog: Animal { func greet() -> String { "woof" } }
func mk<T: Named>(_: T.Type) -> T { T(name: "n") }
let d: any Named = mk(Dog.self)
print(d.greet(), type(of: d), type(of: d).kind, Dog.kind)
protocol Del: AnyObject { var count: Int { get set } }
extension Del {
    var twice: Int {
        get { count * 2 }
        set { count = newValue / 2 }
    }
}
final class D: Del { var count = 1 }
let dd: any Del = D()
dd.count = 4
print(dd.twice)
protocol Widget: Animal { func w() }
extension Widget { func n() -> String { name } }
final class Wd: Animal, Widget { func w() { print(n()) } }
let w: any Widget = Wd(name: "wd")
w.w()
print(w.name)
func comp(_ x: Animal & Widget) { x.w() }
comp(Wd(name: "c"))
protocol Style { var v: Int { get } }
struct Plain: Style { var v: Int { 1 } }
extension Style where Self == Plain { static var plain: Plain { Plain() } }
func use(_ s: some Style) { print(s.v) }
use(.plain)
struct Outer<T> {
    struct Inner { var t: T }
    enum Kind { case a(T) }
    typealias Pair<U> = (T, U)
}
extension Outer.Inner: CustomStringConvertible { var description: String { "in \(t as T)" } }
let pr: Outer<Int>.Pair<String> = (1, "a")
print(Outer<Int>.Inner(t: 1), pr)
protocol HasAlias {
    associatedtype E
    typealias List = [E]
    func all() -> List
}
struct HA: HasAlias { func all() -> [Int] { [1] } }
func cnt<H: HasAlias>(_ h: H) -> H.List where H.List == [Int] { h.all() }
print(cnt(HA()))
protocol Monoid {
    static var identity: Self { get }
    static func <> (a: Self, b: Self) -> Self
}
infix operator <> : AdditionPrecedence
extension Int: Monoid { static var identity: Int { 0 } }
func <> (a: Int, b: Int) -> Int { a + b }
extension Array: Monoid {
    static var identity: Array { [] }
    static func <> (a: Array, b: Array) -> Array { a + b }
}
extension Sequence where Element: Monoid { func fold() -> Element { reduce(.identity, <>) } }
print([1, 2].fold(), [[1], [2]].fold())
class Shape: Equatable, Hashable {
    let id: Int
    init(_ i: Int) { id = i }
    static func == (a: Shape, b: Shape) -> Bool { a.id == b.id }
    func hash(into h: inout Hasher) { h.combine(id) }
}
class Sq: Shape {}
print(Set([Sq(1), Sq(1)]).count, Sq(2) != Sq(3))
class Sub: Shape, Comparable { static func < (a: Sub, b: Sub) -> Bool { a.id < b.id } }
print(max(Sub(1), Sub(2)).id)
protocol Parser {
    associatedtype Output
    func parse(_ s: inout Substring) -> Output?
}
struct Ch: Parser { func parse(_ s: inout Substring) -> Character? { s.popFirst() } }
struct Map<P: Parser, R>: Parser {
    let p: P
    let f: (P.Output) -> R
    func parse(_ s: inout Substring) -> R? { p.parse(&s).map(f) }
}
struct Zip<A: Parser, B: Parser>: Parser {
    let a: A, b: B
    func parse(_ s: inout Substring) -> (A.Output, B.Output)? {
        guard let x = a.parse(&s), let y = b.parse(&s) else { return nil }
        return (x, y)
    }
}
extension Parser { func map<R>(_ f: @escaping (Output) -> R) -> Map<Self, R> { Map(p: self, f: f) } }
var src = "abc"[...]
print(Zip(a: Ch(), b: Ch()).map { "\($0)\($1)" }.parse(&src) as Any)
protocol View {
    associatedtype Body: View
    var body: Body { get }
}
extension Never: View { var body: Never { fatalError() } }
struct Text: View { var body: Never { fatalError() } }
struct Page: View { var body: some View { Text() } }
print(type(of: Page().body))
enum Dir: Character, CaseIterable { case n = "^", s = "v" }
enum Fl: Double { case a = 1.5, b = 2, c }
print(Dir(rawValue: "v")!, Fl.c.rawValue)
enum Cu: RawRepresentable, Hashable {
    case a, b
    init?(rawValue: String) { self = rawValue == "a" ? .a : .b }
    var rawValue: String { self == .a ? "a" : "b" }
}
struct Id: RawRepresentable, Hashable { var rawValue: Int }
print(Id(rawValue: 1) == Id(rawValue: 1))
protocol Store {
    associatedtype Key: Hashable = String
    associatedtype Value
    subscript(k: Key) -> Value? { get set }
    func each(_ f: (Key, Value) throws -> Void) rethrows
}
struct Mem<K: Hashable, V>: Store {
    var d: [K: V] = [:]
    subscript(k: K) -> V? {
        get { d[k] }
        set { d[k] = newValue }
    }
    func each(_ f: (K, V) throws -> Void) rethrows { for (k, v) in d { try f(k, v) } }
}
func put<S: Store>(_ s: inout S) where S.Key == Int, S.Value == String {
    s[1] = "one"
    s.each { print($0, $1) }
}
var m = Mem<Int, String>()
put(&m)
struct Mixed {
    var base = 1
    @Log var logged = 2
    lazy var next: Int = base + 1
}
var (computed, given) = (Mixed(base: 3), Mixed(next: 9))
print(computed.next, given.next)
