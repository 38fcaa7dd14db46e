// Prints the five most frequent words of standard input.

var counts: [String: Int] = [:]
while let line = readLine() {
    for word in line.lowercased().split(whereSeparator: { !$0.isLetter }) {
        counts[String(word), default: 0] += 1
    }
}
for (word, count) in counts.sorted(by: { ($1.value, $0.key) < ($0.value, $1.key) }).prefix(5) {
    print(count, word)
}
