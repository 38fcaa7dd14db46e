// Checks conditional members, access modifiers, init accessors, coroutine accessors and unusual spellings.
struct Angle { var degrees: Double; var radians: Double { @storageRestrictions(initializes: degrees) init { degrees = newValue * 2 } get { degrees / 2 } }; init(r: Double) { radians = r } }
struct Cell { private var s = [1]; var items: [Int] { _read { print("r"); yield s } _modify { print("m"); yield &s; print("e") } } }
var c = Cell(); c.items.append(2); c.items = [3]; print(c.items, Angle(r: 1))
#if swift(>=5.9) && !os(Windows) || DEBUG
let mode = "new"
#else
let mode = "old"
#endif
let chained = [1, 2]
#if canImport(Glibc)
    .map { $0 + 1 }
#endif
@available(*, deprecated, message: "x") func old() -> Int { 1 }
@available(macOS 10.15, *) @inlinable public func fresh(_: Int, label _: Int, `in` x: Int,) -> Int { x }
func `does a thing`() -> Int { 2 }
let `class` = 1, π = 3, 名前 = "n"
print(mode, chained, old(), fresh(0, label: 0, in: `class`,), `does a thing`(), π, 名前)
struct Flags { var (a, b) = (1, 2), c = 3; static let (x, y) = (4, 5) }
nonisolated(unsafe) var counter = 0
func f(_ x: sending Int, _ g: @Sendable (Int) -> Int = { $0 }) -> Int { g(x) }
print(Flags().b, Flags.y, f(counter), { () -> Int in 1 }(), Swift.Int(1), Swift.max(1, 2), Array<_>([1]), [_](repeating: 1, count: 1), Optional<Int>.none as Any, Int?(1) as Any, [String: Int].self, (Int, Int).self)
let t = (1, (2, 3)); var u = (a: 1, b: (c: 2, d: [3])); u.b.d[0] += t.1.0; print(u, ((1)), (), -t.0)
do { let v = 1; do { let v = v + 1; print(v) } }
func multi() -> (min: Int, max: Int)? { (1, 2) }
if let (lo, hi) = multi(), let m = multi()?.max { print(lo, hi, m) }
print(true ? "a" : "b", 1 < 2 ? 3 > 4 : false, 5 is Int, (5 as Any) as? Double ?? -1, try? 1)
