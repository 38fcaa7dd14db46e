// Drawables as a class hierarchy: each is an object on the heap, and `draw` goes through a vtable.

class Drawable {
    func draw(on canvas: inout [String]) {}
}

final class Point: Drawable {
    let x, y: Double

    init(x: Double, y: Double) { (self.x, self.y) = (x, y) }

    override func draw(on canvas: inout [String]) { canvas.append("point at (\(x), \(y))") }
}

final class Line: Drawable {
    let x1, y1, x2, y2: Double

    init(x1: Double, y1: Double, x2: Double, y2: Double) { (self.x1, self.y1, self.x2, self.y2) = (x1, y1, x2, y2) }

    override func draw(on canvas: inout [String]) { canvas.append("line from (\(x1), \(y1)) to (\(x2), \(y2))") }
}

let drawables: [Drawable] = [Point(x: 1, y: 2), Line(x1: 0, y1: 0, x2: 3, y2: 4)]
var canvas: [String] = []
for drawable in drawables { drawable.draw(on: &canvas) }
print(canvas.joined(separator: "\n"))
print("an element of the array takes \(MemoryLayout<Drawable>.size) bytes")
