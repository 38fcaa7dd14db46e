// args: 10
// Enumerates queens, permutations and subset sums with small arrays.

struct Random {
    var state: UInt64
    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return Int(state >> 33) % bound
    }
}

func queens(_ n: Int, _ placed: [Int] = []) -> Int {
    if placed.count == n { return 1 }
    return (0..<n).filter { c in !placed.enumerated().contains { $1 == c || abs($1 - c) == placed.count - $0 } }.reduce(
        0
    ) { $0 + queens(n, placed + [$1]) }
}
func permutations<T>(_ items: [T]) -> [[T]] {
    guard items.count > 1 else { return [items] }
    return items.indices.flatMap { i -> [[T]] in
        var rest = items
        let head = rest.remove(at: i)
        return permutations(rest).map { [head] + $0 }
    }
}
func run(_ size: Int) {
    var random = Random(state: 12)
    let cost = (0..<size).map { _ in (0..<size).map { _ in random.next(below: 100) } }
    let tour = permutations(Array(1..<size)).map { zip([0] + $0, $0 + [0]).reduce(0) { $0 + cost[$1.0][$1.1] } }.min()!
    let weights = (0..<size * 6).map { _ in 1 + random.next(below: 300) }
    var memo: [[Int]: Int] = [:]
    func ways(_ i: Int, _ target: Int) -> Int {
        if target <= 0 || i == weights.count { return target == 0 ? 1 : 0 }
        if let known = memo[[i, target]] { return known }
        let count = ways(i + 1, target) + ways(i + 1, target - weights[i])
        memo[[i, target]] = count
        return count
    }
    print(queens(size), tour, ways(0, 4000))
}
run(Int(CommandLine.arguments[1])!)
