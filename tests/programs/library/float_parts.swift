// The parts, neighbours, rounding and text of floating-point values.
func show<T: BinaryFloatingPoint>(_ x: T) {
    print(x, x.sign, x.exponent, x.significand, x.significandWidth, x.binade, x.ulp, x.nextUp, x.nextDown, x.floatingPointClass)
}
func survey<T: BinaryFloatingPoint>(_: T.Type) {
    let values: [T] = [0, -0.0, 1, -6.5, .pi, .ulpOfOne, .leastNonzeroMagnitude * 3, .leastNormalMagnitude, .greatestFiniteMagnitude, -.infinity]
    for value in values { show(value) }
    print(T(sign: .minus, exponent: 3, significand: 1.5), T(signOf: -1, magnitudeOf: 2), T.exponentBitCount, T.signalingNaN.isSignalingNaN)
}
survey(Double.self)
survey(Float.self)

let rules: [FloatingPointRoundingRule] = [.toNearestOrAwayFromZero, .toNearestOrEven, .up, .down, .towardZero, .awayFromZero]
for value in [2.5, -2.5, 3.5, -0.2] { print(rules.map { value.rounded($0) }, value.rounded()) }
print(8.625.remainder(dividingBy: 0.75), 8.625.truncatingRemainder(dividingBy: 0.75), 2.0.squareRoot(), 1.0.addingProduct(2, 3))
print(Double.minimum(.nan, 1), Double.maximumMagnitude(-3, 2), abs(-0.0), (-0.0).isTotallyOrdered(belowOrEqualTo: 0), Set([0.0, -0.0]).count)
print(Double.nan < 1, Double.nan >= 1, Double.nan != .nan, [Double.nan, -Double.nan, Double(nan: 5, signaling: false)])
for text in ["1e3", "-.5", "5.", "0x1.8p1", "inf", "-Infinity", "nan", "", " 1", "1e", "1e999"] {
    print(text.debugDescription, Double(text) as Any, Float(text[...]) as Any)
}
print(1e15, 1e16, 0.0001, 0.00001, Float(16_777_216), Float(0.1), Double(Float(0.1)), 0.1 + 0.2)
print(Array(stride(from: 0.0, through: 0.5, by: 0.1)))
