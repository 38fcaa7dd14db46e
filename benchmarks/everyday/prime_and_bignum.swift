// args: 30000000
// Sieves primes and multiplies long numbers limb by limb.

struct Random {
    var state: UInt64
    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return Int(state >> 33) % bound
    }
}

func multiply(_ a: [UInt32], _ b: [UInt32]) -> [UInt32] {
    var result = [UInt32](repeating: 0, count: a.count + b.count)
    for (i, x) in a.enumerated() {
        var carry: UInt64 = 0
        for j in 0..<b.count {
            let t = UInt64(x) * UInt64(b[j]) + UInt64(result[i + j]) + carry
            result[i + j] = UInt32(t % 1_000_000_000); carry = t / 1_000_000_000
        }
        result[i + b.count] = UInt32(carry)
    }
    while result.last == 0 { result.removeLast() }
    return result
}
func product(_ values: ArraySlice<Int>) -> [UInt32] {
    values.count == 1
        ? [UInt32(values.first!)]
        : multiply(product(values.prefix(values.count / 2)), product(values.dropFirst(values.count / 2)))
}
func run(_ limit: Int) {
    var composite = [Bool](repeating: false, count: limit + 1), primes: [Int] = []
    for n in 2...limit where !composite[n] {
        primes.append(n)
        for multiple in stride(from: n * n, through: limit, by: n) { composite[multiple] = true }
    }
    var random = Random(state: 1)
    let big = product((0..<limit / 2500).map { _ in primes[random.next(below: primes.count)] }[...])
    print(
        primes.count, zip(primes, primes.dropFirst()).map { $1 - $0 }.max()!, big.count, big.reduce(0) { $0 + Int($1) })
}
run(Int(CommandLine.arguments[1])!)
