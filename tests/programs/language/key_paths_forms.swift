// Checks key paths as functions, through optionals, protocols, tuples and static members.
struct A { var b: B?; var list = [B(n: 1)]; var t = (x: 1, y: "s"); static var shared = 3; lazy var l = 2 }
struct B: Hashable { var n: Int; var s: String { "s\(n)" } }
protocol Named { var name: String { get set } }
struct U: Named { var name: String }
final class R { var a = A(); weak var parent: R?; let id = 1 }
var a = A()
print(a[keyPath: \.b?.n] as Any, [a].map(\.list[0].s), [a].map(\.t.x), [1, 2].map(\.self))
a[keyPath: \.t.y].append("!"); a[keyPath: \.list[0].n] += 1
var named: any Named = U(name: "u"); named[keyPath: \.name] += "!"
func rename<T: Named>(_ t: inout T) { t[keyPath: \T.name] = "g" }
var u = U(name: "x"); rename(&u)
let r = R(); r[keyPath: \.a.t.x] = 9
let paths: [String: WritableKeyPath<A, Int>] = ["x": \.t.x, "n": \.list[0].n]
for k in paths.keys.sorted() { a[keyPath: paths[k]!] *= 10 }
print(a.t, a.list, named.name, u, r.a.t, r[keyPath: \.parent?.id] as Any, type(of: \R.parent), type(of: \R.id))
func == <T, V: Equatable>(k: KeyPath<T, V>, v: V) -> (T) -> Bool { { $0[keyPath: k] == v } }
prefix func ! <T>(k: KeyPath<T, Bool>) -> (T) -> Bool { { !$0[keyPath: k] } }
print([B(n: 1), B(n: 2)].filter(\.n == 2), ["", "a"].filter(!\.isEmpty))
let getter: (B) -> String? = \.s
print(getter(B(n: 4)) as Any, A.self[keyPath: \A.Type.shared], \A.list, \B.n == \B.n)
switch \B.n as PartialKeyPath<B> { case \B.s: print("s"); case \B.n: print("n"); default: print("?") }
extension Named { func with<V>(_ k: WritableKeyPath<Self, V>, _ v: V) -> Self { var c = self; c[keyPath: k] = v; return c } }
print(u.with(\.name, "w"))
