// args: 8
// Finds, captures and replaces with regular expressions.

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

func run(rounds: Int) {
    var random = Random(state: 4)
    var checksum = 0
    for _ in 0..<rounds {
        let words = makeWords(3000, from: Array("abcx012@."), &random)
        let text = words.joined(separator: " ")
        checksum += text.matches(of: #/(\w+)@(\w+)\.[a-c]+/#).reduce(0) { $0 + $1.2.count }
        checksum += text.replacing(#/\d{2,}/#, with: "#").count
        let name = #/[a-z](?:\w|\.)*/#
        checksum += words.count { $0.wholeMatch(of: name) != nil }
    }
    print(checksum)
}

run(rounds: Int(CommandLine.arguments[1])!)
