// A key that is built as a string of more than 15 bytes is allocated for every lookup.
enum Colour { case blue, green }
enum Side { case left, right }
struct Attributes: Hashable {
    let colour: Colour
    let side: Side
    let width: Int
}

var byString: [String: Int] = [:]
var byStruct: [Attributes: Int] = [:]
for step in 0..<1000 {
    let (colour, side, width) = (step % 2 == 0 ? Colour.blue : .green, Side.left, step % 5)
    byString["balloon:\(colour):\(side):\(width)", default: 0] += 1
    byStruct[Attributes(colour: colour, side: side, width: width), default: 0] += 1
}
print(byString.count, byStruct.count)
