// The element of a `repeat` can use the whole pack too.
struct Row<each Cell> {
    let cells: (repeat each Cell)
    init(_ cells: repeat each Cell) { self.cells = (repeat each cells) }
    var width: Int { var n = 0; for _ in repeat each cells { n += 1 }; return n }
    func lines() -> [String] {
        var lines: [String] = []
        for cell in repeat each cells {
            let describe = { "\(cell) of \(self.width)" }
            lines.append(describe())
        }
        return lines
    }
}
print(Row(1, "two", [3.0]).lines(), Row((1, 2)).lines())
struct Bad: Error {}
func checked<T>(_ value: T) throws -> T { if value is Double { throw Bad() }; return value }
func all<each T>(_ value: repeat each T) throws -> (Int, repeat each T) { (0, repeat try checked(each value)) }
print(try all("a" + String(repeating: "b", count: 20), [1]), try all((1, 2)), (try? all(["x"], 1.5)) == nil)
