// args: 900
// Runs cellular automata on sets of points and floods a character grid.

struct Random {
    var state: UInt64
    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return Int(state >> 33) % bound
    }
}

struct Point: Hashable { var x, y: Int }
func step(_ world: Set<Point>) -> Set<Point> {
    var counts: [Point: Int] = [:]
    for p in world {
        for dy in -1...1 {
            for dx in -1...1 where dx != 0 || dy != 0 { counts[Point(x: p.x + dx, y: p.y + dy), default: 0] += 1 }
        }
    }
    return Set(counts.filter { $0.value == 3 || ($0.value == 2 && world.contains($0.key)) }.keys)
}
func regions(_ grid: [[Character]]) -> Int {
    var seen = Set<Point>(), count = 0
    for y in grid.indices {
        for x in grid[y].indices where grid[y][x] == "#" && !seen.contains(Point(x: x, y: y)) {
            count += 1
            var queue = [Point(x: x, y: y)]
            while !queue.isEmpty {
                let p = queue.removeFirst()
                for (dx, dy) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
                    let q = Point(x: p.x + dx, y: p.y + dy)
                    if grid.indices.contains(q.y), grid[q.y].indices.contains(q.x), grid[q.y][q.x] == "#",
                        seen.insert(q).inserted
                    {
                        queue.append(q)
                    }
                }
            }
        }
    }
    return count
}
func run(_ generations: Int) {
    var random = Random(state: 5)
    var world = Set((0..<4000).map { _ in Point(x: random.next(below: 100), y: random.next(below: 100)) })
    var total = 0
    for generation in 0..<generations {
        world = step(world)
        if generation % 5 == 0 {
            total += regions((0..<100).map { y in (0..<100).map { world.contains(Point(x: $0, y: y)) ? "#" : "." } })
        }
    }
    print(world.count, total)
}
run(Int(CommandLine.arguments[1])!)
