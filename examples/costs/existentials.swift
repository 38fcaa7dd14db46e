// An existential holds up to 24 bytes inline. A larger value goes into a box on the heap.
protocol Drawable {
    func draw() -> Double
}
struct Point: Drawable {
    var x, y: Double
    func draw() -> Double { x + y }
}
struct Line: Drawable {
    var x1, y1, x2, y2: Double
    func draw() -> Double { x2 - x1 + y2 - y1 }
}
struct AnyPair {
    var first, second: any Drawable
}
struct Pair<Shape: Drawable> {
    var first, second: Shape
}

func run(_ size: Double) -> Double {
    let point = Point(x: size, y: 1)
    let line = Line(x1: 0, y1: 0, x2: size, y2: 2)
    let small: any Drawable = point
    let large: any Drawable = line
    let anyPair = AnyPair(first: line, second: line)
    let pair = Pair(first: line, second: line)
    var total = small.draw() + large.draw()
    total += anyPair.first.draw() + anyPair.second.draw()
    total += pair.first.draw() + pair.second.draw()
    return total
}
print(run(Double(CommandLine.arguments.count)))
