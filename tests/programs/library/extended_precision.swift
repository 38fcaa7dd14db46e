// Float80 rounds every operation as the x87 does.

var state: UInt64 = 1
func next() -> Float80 {
    state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
    let exponent = UInt(16383 - 40 + Int(state >> 20 % 80))
    return Float80(sign: state & 1024 == 0 ? .plus : .minus, exponentBitPattern: exponent, significandBitPattern: state)
}

var checksums = [UInt64](repeating: 0, count: 12)
for _ in 0..<3000 {
    let (a, b, c) = (next(), next(), next())
    let results = [
        a + b, a - b, a * b, a / b, a.magnitude.squareRoot(), c.addingProduct(a, b), (-a * b).addingProduct(a, b),
        a.remainder(dividingBy: b), a.truncatingRemainder(dividingBy: b), a.rounded(.toNearestOrEven),
        Float80(Double(a)) + Float80(Float(b)), a * .leastNormalMagnitude,
    ]
    for (index, result) in results.enumerated() {
        checksums[index] = checksums[index] &* 31 &+ result.significandBitPattern &+ UInt64(result.exponentBitPattern)
    }
}
print(checksums)

let third: Float80 = 1 / 3
print(third, 0.1 as Float80, 1e-7 as Float80, 2.5e30 as Float80, 100 as Float80, -0.0 as Float80, Float80.pi, [third * 3])
print(Float80.greatestFiniteMagnitude, Float80.leastNonzeroMagnitude, Float80.ulpOfOne, Float80.infinity, Float80.nan)
print(Float80(UInt64.max), UInt64(Float80(UInt64.max)), Int(third * -10), Float80("1.5e3") as Any, Float80("x") as Any)
print(third.nextUp > third, third.exponent, third.significandWidth, (third - third).sign, 1 / Float80.zero, Set([third, third]).count)
print(Float80.greatestFiniteMagnitude * 2, (2.5 as Float80).rounded(), (-2.5 as Float80).rounded(.up), Double(third), MemoryLayout<Float80>.stride)
