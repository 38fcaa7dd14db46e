// Drawables as generics: each use is specialized, so there is no box and no table.

protocol Drawable {
    func draw(on canvas: inout [String])
}

struct Point: Drawable {
    var x, y: Double

    func draw(on canvas: inout [String]) { canvas.append("point at (\(x), \(y))") }
}

struct Line: Drawable {
    var x1, y1, x2, y2: Double

    func draw(on canvas: inout [String]) { canvas.append("line from (\(x1), \(y1)) to (\(x2), \(y2))") }
}

struct Pair<First: Drawable, Second: Drawable>: Drawable {
    var first: First
    var second: Second

    func draw(on canvas: inout [String]) {
        first.draw(on: &canvas)
        second.draw(on: &canvas)
    }
}

let drawing = Pair(first: Point(x: 1, y: 2), second: Line(x1: 0, y1: 0, x2: 3, y2: 4))
var canvas: [String] = []
drawing.draw(on: &canvas)
print(canvas.joined(separator: "\n"))
print("the whole drawing takes \(MemoryLayout.size(ofValue: drawing)) bytes")
