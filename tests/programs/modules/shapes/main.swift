// flags: --module Geometry=shapes/Geometry --module Drawing=shapes/Drawing
// Imports, re-exports, shadowing, and each level of access across modules.
import Drawing

struct Point {}
struct Strip: Shape { var area: Int }
final class Arrow: Figure { override func name() -> String { "arrow" } }
func version() -> String { "main" }

var square = Square()
square.grow()
print(draw(square), draw(Strip(area: 2 ** 3)), total([square, square]))
print(Arrow().describe(), version(), Drawing.version())
print(String(reflecting: Geometry.Point.self), Point.self == Geometry.Point.self, peek())
