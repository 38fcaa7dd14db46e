// args: 15
// Searches word ladders and spelling suggestions by editing strings.

struct Random {
    var state: UInt64
    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return Int(state >> 33) % bound
    }
}

func distance(_ a: String, _ b: String) -> Int {
    let x = Array(a), y = Array(b)
    var table = [[Int]](repeating: [Int](repeating: 0, count: y.count + 1), count: x.count + 1)
    for i in 0...x.count {
        for j in 0...y.count {
            table[i][j] =
                i == 0 || j == 0
                ? i + j
                : min(table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + (x[i - 1] == y[j - 1] ? 0 : 1))
        }
    }
    return table[x.count][y.count]
}
func run(_ searches: Int) {
    var random = Random(state: 4)
    let letters = Array("abcdeghilmnorst")
    let list = (0..<30000).map { _ in String((0..<5).map { _ in letters[random.next(below: letters.count)] }) }
    let words = Set(list)
    var reached = 0, nearest = 0
    for search in 0..<searches {
        var depth = [list[search]: 0], frontier = [list[search]]
        for level in 1...7 {
            var next: [String] = []
            for word in frontier {
                for i in word.indices {
                    for letter in letters {
                        let candidate = word[..<i] + String(letter) + word[word.index(after: i)...]
                        if words.contains(String(candidate)), depth[String(candidate)] == nil {
                            depth[String(candidate)] = level; next.append(String(candidate))
                        }
                    }
                }
            }
            frontier = next
        }
        reached += depth.count
        nearest += list.prefix(10000).map { distance($0, String(list[search].reversed()) + "s") }.reduce(0, +)
    }
    print(reached, nearest, Dictionary(grouping: words) { String($0.sorted()) }.count)
}
run(Int(CommandLine.arguments[1])!)
