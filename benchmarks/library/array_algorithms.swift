// args: 40
// Maps, filters, slices, edits and sorts small and large arrays.

struct Random {
    var state: UInt64

    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return Int(state >> 33) % bound
    }
}

func exercise(_ values: [Int]) -> Int {
    var total = values.map { $0 * 3 }.filter { $0.isMultiple(of: 2) }.reduce(0, +)
    total += zip(values, values.dropFirst()).count { $0 < $1 }
    total += values.flatMap { [$0, -$0] }.count + values.split { $0 % 7 == 0 }.count
    var edited = values + values.reversed()
    edited.removeAll { $0 % 3 == 0 }
    edited.insert(contentsOf: values.suffix(4), at: edited.count / 2)
    edited.sort()
    return total + edited[edited.count / 2]
}

func run(rounds: Int) {
    var random = Random(state: 1)
    var checksum = 0
    for _ in 0..<rounds {
        let values = (0..<30_000).map { _ in random.next(below: 1_000_000) }
        checksum += exercise(values)
        for start in stride(from: 0, to: values.count, by: 8) { checksum += exercise(Array(values[start..<start + 8])) }
    }
    print(checksum)
}

run(rounds: Int(CommandLine.arguments[1])!)
