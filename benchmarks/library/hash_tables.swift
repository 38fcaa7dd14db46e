// args: 40
// Counts, copies, combines and drains small and large dictionaries and sets.

struct Random {
    var state: UInt64

    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return Int(state >> 33) % bound
    }
}

func makeWords(_ count: Int, from letters: [Character], _ random: inout Random) -> [String] {
    (0..<count).map { _ in String((0...random.next(below: 20)).map { _ in letters[random.next(below: letters.count)] }) }
}

func exercise<Key: Hashable>(_ keys: ArraySlice<Key>) -> Int {
    var counts: [Key: Int] = [:]
    for key in keys { counts[key, default: 0] += 1 }
    let doubled = counts.mapValues { $0 * 2 }.merging(counts, uniquingKeysWith: +)
    let front = Set(keys.prefix(keys.count * 2 / 3))
    var back = Set(keys.suffix(keys.count * 2 / 3))
    var total = doubled.values.reduce(0, +) + front.intersection(back).count + front.union(back).count
    while let key = back.popFirst() { total += counts.removeValue(forKey: key) ?? 0 }
    return total
}

func run(rounds: Int) {
    var random = Random(state: 2)
    let words = makeWords(6000, from: Array("abcdef"), &random)
    var checksum = 0
    for _ in 0..<rounds {
        let numbers = (0..<6000).map { _ in random.next(below: 9000) }
        checksum += exercise(numbers[...]) + exercise(words[...])
        for start in stride(from: 0, to: 6000, by: 6) { checksum += exercise(numbers[start..<start + 6]) }
    }
    print(checksum)
}

run(rounds: Int(CommandLine.arguments[1])!)
