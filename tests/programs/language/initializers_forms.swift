// Checks failable, throwing and delegating initializers of all kinds of types.
struct Bad: Error {}
enum Size: Int { case s = 1, m, l; init?(name: String) { switch name { case "s": self = .s; case "m": self.init(rawValue: 2); default: return nil } }; init(clamping n: Int) { self = Size(rawValue: n) ?? .l } }
struct Pos { var x, y: Int; var z: Int? }
extension Pos { init(_ v: Int) { self.init(x: v, y: v) }; init?(text: String) { guard let v = Int(text) else { return nil }; self.init(v); z = 1 }
    init(strict t: String) throws { guard let p = Pos(text: t) else { throw Bad() }; self = p }; init?(soft t: String) { try? self.init(strict: t) } }
class A { let n: Int; init?(n: Int) { if n < 0 { return nil }; self.n = n }; required init() { n = 0 }; convenience init!(s: String) { self.init(n: s.count - 1) }; deinit { print("~A", n) } }
class B: A { var t: String; init?(t: String) { self.t = t; super.init(n: t.count - 2) }; required init() { t = ""; super.init() }
    override init(n: Int) { t = "n"; super.init(n: abs(n))! } }
protocol Copyable2 { init(copy: Self) }
extension Copyable2 { init(twice o: Self) { self.init(copy: o) } }
struct C: Copyable2 { var v = 1; init() {}; init(copy: C) { v = copy.v + 1 } }
class G<T> { var v: T; init(_ v: T) { self.v = v }; convenience init<S: Sequence>(first s: S) where S.Element == T { self.init(Array(s)[0]) } }
final class H: G<String> { lazy var upper = v.uppercased() }
print(Size(name: "m") as Any, Size(name: "x") as Any, Size(clamping: 9), Pos(3), Pos(text: "4")!, Pos(soft: "x") as Any)
print(A(n: -1) == nil, A(s: "ab").n, B(t: "x") == nil, B(t: "abc")!.n, B(n: -4).n, B(s: "abc").t)
print(C(twice: C()).v, G(first: [1]).v, H(first: ["a"]).upper, [1, 2].map(Pos.init(_:)).count, ["s"].compactMap(Size.init(name:)))
func == (a: A?, b: A?) -> Bool { a === b }
struct Impossible { init?(_: Int) { nil } }
print(Impossible(1) == nil)
