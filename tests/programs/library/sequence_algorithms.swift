// Checks the algorithms of Sequence and Collection, on ranges, strides and a single-pass sequence.
struct Countdown: Sequence, IteratorProtocol {
    var value: Int
    mutating func next() -> Int? {
        defer { value -= 1 }
        return value > 0 ? value : nil
    }
}
let down = Countdown(value: 7)
print(Array(down), down.reversed(), down.suffix(2), down.dropLast(5), Array(down.prefix(2)), Array(down.dropFirst(5)))
print(down.prefix { $0 > 5 }, Array(down.drop { $0 > 2 }), down.split(separator: 4), down.sorted(), down.min()!, down.max(by: >)!)
print(down.contains(3), down.allSatisfy { $0 > 0 }, down.count { $0 % 2 == 0 }, down.first { $0 < 3 }!, down.reduce(0, +))
print(down.starts(with: [7, 6]), down.elementsEqual((1...7).reversed()), down.lexicographicallyPrecedes([7, 7]))
print(down.compactMap { $0 > 5 ? "\($0)" : nil }, down.flatMap { [$0, -$0] }.prefix(3), down.reduce(into: [:]) { $0[$1 % 1, default: 0] += $1 })
for (index, (number, letter)) in zip(down, "abc").enumerated() { print(index, number, letter) }
for (index, word) in ["x", "y"].enumerated().reversed() { print(index, word) }

let values = [3, 0, 0, 1, 4, 0, 1, 5, 0]
print(values.split(separator: 0), values.split(separator: 0, omittingEmptySubsequences: false), values.split(separator: 0, maxSplits: 1))
print(values.firstIndex(of: 1)!, values.lastIndex(of: 1)!, values.last { $0 > 1 }!, values.firstIndex { $0 > 9 } as Any)
print(values.prefix(20).count, values.suffix(2), values.dropFirst(7), values.dropLast(7), values.prefix(through: 1), values[...].count)
print(values.index(2, offsetBy: 9, limitedBy: 9) as Any, values.index(2, offsetBy: -2, limitedBy: 0) as Any, values.indices.contains(9))
print(values.firstRange(of: [0, 1]) as Any, values.ranges(of: [0, 1]), values.contains([1, 5]), values.replacing([0, 1], with: [7]))
print(Array(values.reversed().dropFirst(6)), values.reversed().firstIndex(of: 4)!.base, Array([[1], [], [2, 3]].joined().reversed()))

print(Array(1..<4), Array((1...4).reversed()), (1...10).count, (0..<0).isEmpty, (1...5).dropFirst(3).map { $0 }, (1..<9)[2..<4])
print((1...5).clamped(to: 3...9), (1..<5).overlaps(5...6), (1.0...2.0).contains(1.5), ("a"..."f").contains("c"), 1...3 ~= 3, (...4).contains(5))
print(Array(UInt8(253)...255), Array((Int.max - 1)...Int.max).count, Array((5...).prefix(2)), Range(1...2), ClosedRange(1..<3))
print(Array(stride(from: 0, to: 10, by: 3)), Array(stride(from: 10, through: 0, by: -5)), Array(stride(from: 1, to: 0, by: 1)))
print(Array(stride(from: 1.0, through: 2.0, by: 0.1)), Array(stride(from: UInt8(250), through: 255, by: 4)), Array(stride(from: Int8(-100), to: 127, by: 100)))
print(Array(sequence(first: 1) { $0 < 20 ? $0 * 3 : nil }), Array(sequence(state: (0, 1)) { (s: inout (Int, Int)) -> Int? in s = (s.1, s.0 + s.1); return s.0 }.prefix(6)))
print(Array(repeatElement("a", count: 2)), Array(CollectionOfOne(1)), Array(EmptyCollection<Int>()), ["b": 1, "a": 2, "b": 3] as KeyValuePairs)
debugPrint(1..<3, "a"..."b", 1...)
