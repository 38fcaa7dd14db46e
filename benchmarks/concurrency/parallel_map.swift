// args: 2000
// A parallel map whose work builds trees, strings and dictionaries.

indirect enum Tree: Sendable {
    case leaf(Int)
    case node(Tree, Tree)

    init(depth: Int, seed: Int) {
        self = depth == 0 ? .leaf(seed & 255) : .node(Tree(depth: depth - 1, seed: seed &* 3), Tree(depth: depth - 1, seed: seed &+ 7))
    }

    var leaves: [Int] {
        switch self {
        case .leaf(let value): [value]
        case .node(let left, let right): left.leaves + right.leaves
        }
    }
}

func summarize(_ seed: Int) -> [String] {
    var counts: [String: Int] = [:]
    for leaf in Tree(depth: 10, seed: seed).leaves { counts["bucket number \(leaf % 40) of forty", default: 0] += 1 }
    return counts.map { "\($0.key): \($0.value)" }.sorted()
}

extension Array where Element: Sendable {
    func parallelMap<T: Sendable>(_ transform: @escaping @Sendable (Element) -> T) async -> [T] {
        await withTaskGroup(of: (Int, T).self) { group in
            for (index, element) in enumerated() { group.addTask { (index, transform(element)) } }
            var results = [T?](repeating: nil, count: count)
            for await (index, result) in group { results[index] = result }
            return results.map { $0! }
        }
    }
}

let summaries = await Array(0..<Int(CommandLine.arguments[1])!).parallelMap(summarize)
print(summaries.count, summaries.joined().reduce(0) { $0 + $1.utf8.count }, summaries[1][0])
