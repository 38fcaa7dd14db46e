// Checks nested generic types, generic subscripts, aliases, recursive constraints and static members.
struct Outer<A> { struct Inner<B> { var a: A; var b: B; enum Kind { case one(A), two(B) } }; typealias Same = Inner<A>; static var name: String { "\(A.self)" }
    func make<B>(_ a: A, _ b: B) -> Inner<B> { Inner(a: a, b: b) } }
extension Outer.Inner: Equatable where A: Equatable, B: Equatable {}
print(Outer<Int>().make(1, "b") == .init(a: 1, b: "b"), Outer.Same(a: 1.5, b: 2), Outer<Int>.Inner<String>.Kind.two("x"), Outer<[Int]>.name)
typealias Table<V> = [String: V]; typealias Handler<T> = (Result<T, any Error>) -> Void
var t: Table = ["a": 1]; t["b"] = 2; let h: Handler<Int> = { print($0) }; h(.success(Table<Int>().count + t.count))
struct Store { var d: [String: Any] = [:]; subscript<T>(k: String, as _: T.Type = T.self) -> T? { get { d[k] as? T } set { d[k] = newValue } }
    subscript<S: Sequence>(ks: S) -> [Any] where S.Element == String { ks.compactMap { d[$0] } } }
var st = Store(); st["n"] = 1; let n: Int? = st["n"]; print(n as Any, st["n", as: String.self] as Any, st[["n", "x"]])
protocol Nat { associatedtype Next: Nat; static var value: Int { get } }
enum Zero: Nat { typealias Next = Succ<Zero>; static var value: Int { 0 } }
enum Succ<N: Nat>: Nat { typealias Next = Succ<Self>; static var value: Int { N.value + 1 } }
func plusTwo<N: Nat>(_: N.Type) -> Int { N.Next.Next.value }
print(plusTwo(Zero.self), Zero.Next.Next.self)
protocol Graph { associatedtype Node: Hashable; associatedtype Edges: Collection where Edges.Element == (Node, Int); func edges(_ n: Node) -> Edges }
extension Graph { func weight(_ n: Node) -> Int { edges(n).lazy.map(\.1).reduce(0, +) }; func next<G: Graph>(_ o: G, _ n: Node) -> [Node] where G.Node == Node { (edges(n).map(\.0) + o.edges(n).map { $0.0 }) } }
struct Line: Graph { func edges(_ n: Int) -> [(Int, Int)] { [(n + 1, 2)] } }
print(Line().weight(1), Line().next(Line(), 1))
struct Id<Tag>: Hashable, ExpressibleByIntegerLiteral { let raw: Int; init(integerLiteral v: Int) { raw = v } }
enum User {}; let ids: Set<Id<User>> = [1, 1, 2]; print(ids.count)
func cast<T>(_ v: Any) -> T? { v as? T }
func zero<T: ExpressibleByIntegerLiteral>() -> T { 0 }
if let s: String = cast("x"), let d = cast(1.5) as Double? { print(s, d, zero() as Float, zero() + d) }
class Repo<T> { var items: [T] = []; func add(_ t: T) { items.append(t) }; func first<U>(_ f: (T) -> U?) -> U? { items.lazy.compactMap(f).first } }
class Sorted<T: Comparable>: Repo<T> { override func add(_ t: T) { super.add(t); items.sort() } }
final class Names: Sorted<String> { override func add(_ t: String) { super.add(t.uppercased()) } }
let r: Repo<String> = Names(); r.add("b"); r.add("a"); print(r.items, r.first { $0.first } as Any, r is Sorted<String>)
extension Array { func pairs<A, B>() -> [A] where Element == (A, B) { map(\.0) }; func unwrapped<W>() -> [W] where Element == W? { compactMap { $0 } } }
extension [Int] { var sum: Int { reduce(0, +) } }
print([(1, "a")].pairs(), [1, nil].unwrapped().sum)
