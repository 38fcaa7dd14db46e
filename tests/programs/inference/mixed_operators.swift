// Checks that a program's own mixed-type operators do not capture ordinary arithmetic.
extension Int {
    static func + (a: Int, b: Double) -> Double { Double(a) + b }
    static func < (a: Int, b: Double) -> Bool { print("mixed"); return Double(a) < b }
}
extension Double { static func * (a: Double, b: Int) -> Double { print("scaled"); return a * Double(b) } }
struct Money { var cents: Int; static func * (a: Int, b: Money) -> Money { Money(cents: a * b.cents) } }
func / (a: Int, b: Float) -> Float { Float(a) / b }
let i = 3, d = 1.5, byte: UInt8 = 200
print(i + 1, i + 1.5, i < 4, i < 4.5, 1 + 2, 2 * i, 2 * Money(cents: 2), i / 2, d * i, byte == 200, 1 << byte % 4)
func flatten<T>(_ list: [Any?]) -> [T] { list.flatMap { ($0 as? [Any?]).map { flatten($0) as [T] } ?? ($0 as? T).map { [$0] } ?? [] } }
let flat: [Int] = flatten([0, 2, [[2, 3], 8, [[100]], nil, [[nil]]], -2])
print(flat)
