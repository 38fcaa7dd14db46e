// Integers to text and back, short and long, in decimal and hexadecimal.
var checksum = 0
var value: UInt64 = 1
for round in 0..<1_500_000 {
    value = value &* 6364136223846793005 &+ 1442695040888963407
    let number = Int(truncatingIfNeeded: value) >> (round & 63)
    checksum &+= Int(String(number))! &+ Int(String(number & 0xFF_FFFF, radix: 16), radix: 16)!
}
print(checksum)
