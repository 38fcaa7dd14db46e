// Checked conversions, rounding, variable shifts and remainders in a loop.
let samples = (0..<4096).map { Double($0) * 0.37 - 700 }
var total = 0, bits: UInt32 = 1, real = 0.0
for round in 0..<3000 {
    for (index, sample) in samples.enumerated() {
        let whole = Int(sample.rounded()) + Int(sample.rounded(.down))
        total += Int(Int16(whole)) + Int(UInt8(clamping: whole)) + abs(whole) % 7
        bits = bits << (index & 7) ^ UInt32(truncatingIfNeeded: whole) >> (round & 15)
        real += Double(whole) + max(sample, 0)
    }
}
print(total, bits, real)
