// `_read` and `_modify` yield in place, and finish after the access, also when it throws.
struct Stop: Error {}
struct Grid {
    var cells = [[1, 2], [3, 4]]
    subscript(row: Int) -> [Int] {
        _read { print("begin read"); yield cells[row]; print("end read") }
        _modify {
            print("begin modify")
            defer { print("end modify", cells) }
            yield &cells[row]
        }
    }
    var checked: Int { get throws { if cells.isEmpty { throw Stop() }; return cells.count } }
    subscript(safe row: Int) -> [Int] { get throws { guard row < 2 else { throw Stop() }; return cells[row] } }
}
struct Handle {
    let target: Box
    var value: Int { get { target.value } nonmutating set { target.value = newValue } }
    var ticket: Int { mutating get { issued += 1; return issued } }
    var issued = 0
}
final class Box { var value = 0 }
func fail(_ row: inout [Int]) throws { row.append(0); throw Stop() }
func run() throws {
    var grid = Grid()
    grid[0].append(9)
    grid[1] = [7]
    let size = grid[0].count
    print(size)
    try? fail(&grid[1])
    print(try grid.checked, (try? grid[safe: 5]) as Any, try grid[safe: 1][0])
    var handle = Handle(target: Box())
    let fixed = handle
    fixed.value += 3
    print(handle.value, handle.ticket + handle.ticket)
    var table: [String: (count: Int, names: [String]?)] = ["k": (0, [])]
    table["k"]?.names?.append("n")
    table["k"]!.count += 1
    table["none"]?.count = 5
    table["d", default: (1, nil)].count *= 7
    print(table.sorted { $0.key < $1.key })
}
try run()
protocol Risky { var value: Int { get throws } }
struct Safe: Risky { var value = 1 }
struct Unsafe: Risky { var value: Int { get throws { throw Stop() } } }
for risky in [Safe(), Unsafe()] as [any Risky] { print((try? risky.value) ?? -1) }
