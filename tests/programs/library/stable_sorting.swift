// Checks that sorting is stable at every size, and keeps all elements when the predicate throws or is inconsistent.
var state: UInt64 = 1
func next(below bound: Int) -> Int {
    state = state &* 6364136223846793005 &+ 1442695040888963407
    return Int(state >> 33) % bound
}
var unstable = 0
for count in Array(0..<70) + [127, 128, 1000, 4097] {
    for spread in [1, 3, 1000] {
        let pairs = (0..<count).map { (key: next(below: spread), position: $0) }
        let sorted = pairs.sorted { $0.key < $1.key }
        if sorted.count != count || !zip(sorted, sorted.dropFirst()).allSatisfy({ $0 < $1 }) { unstable += 1 }
    }
}
print("unstable:", unstable)
print(Array((0..<100).reversed()).sorted() == Array(0..<100), Array(0..<100).sorted(by: >).first!)

struct Stop: Error {}
let words = (0..<90).map { "a word that is too long to be inline \(next(below: 1000))-\($0)" }
var damaged = 0
for limit in stride(from: 0, to: 400, by: 7) {
    var copy = words
    var calls = 0
    try? copy.sort {
        calls += 1
        if calls > limit { throw Stop() }
        return $0 < $1
    }
    if copy.sorted() != words.sorted() { damaged += 1 }
    if words.sorted(by: { _, _ in next(below: 2) == 0 }).sorted() != words.sorted() { damaged += 1 }
}
print("damaged:", damaged)
print(["pear", "Fig", "äpfel", "fig", "", "pea", "a very long name indeed", "a very long name"].sorted())
