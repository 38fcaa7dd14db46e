// Doubles to their shortest text and back.
var total = 0.0, length = 0
for round in 1...600_000 {
    let text = (Double(round) / (round % 2 == 0 ? 7 : 100)).description
    length += text.utf8.count
    total += Double(text)!
}
print(total, length)
