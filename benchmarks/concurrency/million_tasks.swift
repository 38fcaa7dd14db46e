// args: 1000000
// Spawns many small tasks and joins them: in a group, as handles, and as a tree of `async let`.

func score(_ seed: Int) -> Int { (seed &* 2_654_435_761) >> 7 & 1023 }

func inGroup(_ count: Int) async -> Int {
    await withTaskGroup(of: Int.self) { group in
        for seed in 0..<count { group.addTask { score(seed) } }
        var total = 0
        for await value in group { total += value }
        return total
    }
}

func asHandles(_ count: Int) async -> Int {
    let tasks = (0..<count).map { seed in Task { score(seed) } }
    var total = 0
    for task in tasks { total += await task.value }
    return total
}

func asTree(_ range: Range<Int>) async -> Int {
    if range.count == 1 { return score(range.lowerBound) }
    let middle = range.lowerBound + range.count / 2
    async let left = asTree(range.lowerBound..<middle)
    let right = await asTree(middle..<range.upperBound)
    return await left + right
}

let count = Int(CommandLine.arguments[1])!
print(await inGroup(count))
print(await asHandles(count / 4))
print(await asTree(0..<count / 4))
