// args: 40
// Joins, splits, searches, compares and changes the case of ASCII strings.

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

func exercise(_ words: [String]) -> Int {
    let text = words.joined(separator: " ")
    var total = text.count + text.split(separator: " ").count + text.uppercased().utf8.count
    total += String(text.reversed()).filter(\.isLetter).unicodeScalars.count + text.utf16.count
    total += text.replacing("ab", with: "-").count + words.count { $0.hasPrefix("a") || $0.contains("cb") }
    return total + Set(words).count + words.sorted()[words.count / 2].count
}

func run(rounds: Int) {
    var random = Random(state: 3)
    var checksum = 0
    for _ in 0..<rounds { checksum += exercise(makeWords(3000, from: Array("abcdefghij"), &random)) }
    print(checksum)
}

run(rounds: Int(CommandLine.arguments[1])!)
