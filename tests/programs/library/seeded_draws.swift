// A seeded generator gives swiftc's draws.
struct SplitMix: RandomNumberGenerator {
    var state: UInt64
    mutating func next() -> UInt64 {
        state &+= 0x9E37_79B9_7F4A_7C15
        var z = state
        z = (z ^ (z >> 30)) &* 0xBF58_476D_1CE4_E5B9
        z = (z ^ (z >> 27)) &* 0x94D0_49BB_1331_11EB
        return z ^ (z >> 31)
    }
}
var generator = SplitMix(state: 7)
for _ in 0..<6 {
    print(
        Int.random(in: -50..<50, using: &generator), Int.random(in: .min ... .max, using: &generator),
        UInt8.random(in: 3...200, using: &generator), Int32.random(in: 0..<2_000_000_000, using: &generator),
        UInt128.random(in: 0..<(.max / 3), using: &generator), Bool.random(using: &generator))
    print(
        Double.random(in: -1..<1, using: &generator), Double.random(in: 0...10, using: &generator),
        Float.random(in: 2..<3, using: &generator), Float.random(in: 2...3, using: &generator),
        generator.next() as UInt16, generator.next(upperBound: 1000 as UInt32))
}
print((1...6).contains(Int.random(in: 1...6)), Double.random(in: 0..<1) < 1)
