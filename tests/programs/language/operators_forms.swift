// Checks user-declared operators, precedence, assignment operators and generic operator requirements.
precedencegroup Power { associativity: right higherThan: MultiplicationPrecedence }
precedencegroup Compose { associativity: left }
infix operator ^^: Power
infix operator >>>: Compose
infix operator ?=: AssignmentPrecedence
infix operator <>: AdditionPrecedence
infix operator ±
prefix operator √
postfix operator °
func ^^ <T: Numeric>(a: T, n: Int) -> T { n == 0 ? 1 : a * a ^^ (n - 1) }
func >>> <A, B, C>(f: @escaping (A) -> B, g: @escaping (B) -> C) -> (A) -> C { { g(f($0)) } }
func ?= <T>(a: inout T, b: T?) { if let b { a = b } }
func ± (a: Double, b: Double) -> ClosedRange<Double> { a - b...a + b }
prefix func √ (a: Double) -> Double { a.squareRoot() }
postfix func ° (a: Double) -> Double { a * .pi / 180 }
protocol Semigroup { static func <> (a: Self, b: Self) -> Self }
extension String: Semigroup { static func <> (a: String, b: String) -> String { a + b } }
extension Array: Semigroup { static func <> (a: Array, b: Array) -> Array { a + b } }
extension Optional: Semigroup where Wrapped: Semigroup { static func <> (a: Self, b: Self) -> Self { a.flatMap { x in b.map { x <> $0 } } ?? a ?? b } }
struct S { var v = 1 }
var s: S? = S(); s?.v ?= 5; s?.v ?= nil
let f = { (n: Int) in n + 1 } >>> String.init >>> \.count
print(2 ^^ 3 ^^ 2, 1.5 ^^ 2 * 2, f(99), s!.v, 5 ± 0.5, √16 + 1, 180°, "a" <> "b" <> "c", [1] <> [2] <> [], (Optional("a") <> nil) as Any, ["x", "y"].reduce("", <>))
struct V<T: Numeric>: AdditiveArithmetic { var x, y: T; static var zero: V { V(x: 0, y: 0) }
    static func + (a: V, b: V) -> V { V(x: a.x + b.x, y: a.y + b.y) }; static func - (a: V, b: V) -> V { V(x: a.x - b.x, y: a.y - b.y) }
    static func * (k: T, a: V) -> V { V(x: k * a.x, y: k * a.y) }; static func *= (a: inout V, k: T) { a = k * a } }
var v = V(x: 1.0, y: 2); v += 2 * v - .zero; v *= 1 / 2; v -= .init(x: 1, y: 1)
print(v, [v, v].reduce(.zero, +), +v == v)
func + (a: (Int, Int), b: (Int, Int)) -> (Int, Int) { (a.0 + b.0, a.1 + b.1) }
func * (a: Int, b: Double) -> Double { Double(a) * b }
func ?? (a: Int?, b: String) -> String { a.map(String.init) ?? b }
let k = 2
print((1, 2) + (3, 4) + (1, 1), k * 1.5, 2 * 3, 2 * 1.5, Int("x") ?? "none", Int("1") ?? 0)
print([true, false].map(!), [1, 2].map(-), [(1, 2)].map(<), [3, 1].reduce(0, max), [[1], [2]].reduce([], +))
// A symbol that is no operator character may start a name, which is then looked up as names are.
struct Price { var € = 2; func ℃() -> Int { € + 1 }; func sum() -> Int { ℃() + € } }
print(Price().sum())
