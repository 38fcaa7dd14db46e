// Particles as SIMD vectors, bouncing in a box.
var positions = (0..<1024).map { SIMD4<Float>(Float($0), Float($0 % 7), Float($0 % 13), 1) }
var velocities = positions.map { $0 * 0.01 - 2 }
var counts = SIMD16<UInt8>(0..<16)
for _ in 0..<10_000 {
    for i in positions.indices {
        positions[i] += velocities[i] * 0.5
        velocities[i].replace(with: -velocities[i], where: positions[i] .< 0 .| positions[i] .> 1024)
        counts = counts &* 5 &+ UInt8(truncatingIfNeeded: i)
    }
}
print(positions.reduce(.zero, +), counts)
