// Draws from a seeded generator and from the system's.
struct SplitMix: RandomNumberGenerator {
    var state: UInt64 = 1
    mutating func next() -> UInt64 {
        state &+= 0x9E37_79B9_7F4A_7C15
        let z = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
        return z ^ z >> 31
    }
}
var generator = SplitMix(), whole = 0, real = 0.0
for bound in 1...10_000_000 {
    whole &+= Int.random(in: 0..<bound, using: &generator) &+ Int.random(in: 1...6, using: &generator)
    if Bool.random(using: &generator) { real += Double.random(in: -1..<1, using: &generator) }
}
print(whole, real, (0..<200_000).allSatisfy { Int.random(in: 0...$0) <= $0 })
