// Drawables as existentials: a point fits the container's three words, a line needs a box, and `draw` goes
// through a witness table.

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

let drawables: [any Drawable] = [Point(x: 1, y: 2), Line(x1: 0, y1: 0, x2: 3, y2: 4)]
var canvas: [String] = []
for drawable in drawables { drawable.draw(on: &canvas) }
print(canvas.joined(separator: "\n"))
print("an element of the array takes \(MemoryLayout<any Drawable>.size) bytes")
