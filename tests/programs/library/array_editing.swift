// Checks editing arrays and slices, and that copies never see each other's changes.
var a = [1, 2, 3, 4, 5]
let original = a
a.append(6); a.insert(0, at: 0); a.insert(contentsOf: [7, 8], at: 3)
print(a, original)
print(a.remove(at: 2), a.removeFirst(), a.removeLast(), a.popLast() as Any, a)
a.replaceSubrange(1...2, with: 10..<15); print(a)
a.removeSubrange(..<2); a.removeLast(2); a.removeFirst(1); print(a)
a += a; a += [1]; a += 5...6; a.append(contentsOf: a[1...2]); print(a)
a[1..<4] = [0]; a[2...].sort(); a.swapAt(0, 1); a.swapAt(2, 2); print(a)
a.removeAll { $0 % 2 == 1 }; a.reverse(); print(a)
print(a.partition { $0 > 10 }, a)
a.removeAll(keepingCapacity: true); print(a, a.isEmpty, a.first as Any, a.popLast() as Any)

var slice = original[1..<4]
print(slice, slice.startIndex, slice.endIndex, slice.indices, slice[2])
slice[2] = 30; slice.append(9); slice.insert(8, at: 1); print(slice, slice.indices, original)
print(slice.removeFirst(), slice.popFirst() as Any, slice.popLast() as Any, slice, slice.startIndex)
slice.append(contentsOf: [1, 2, 3]); slice.remove(at: 4); slice.removeLast(1); print(slice, Array(slice) + slice, slice + [0])
print(type(of: slice.filter { $0 > 1 }), type(of: slice + original), type(of: original + slice), slice == [30, 1, 2])
var queue = ArraySlice<String>()
for round in 0..<200 {
    queue.append("element number \(round) of the queue")
    if round % 3 != 0 { queue.removeFirst() }
}
print(queue.count, queue.first!, queue.last!)

var grid = Array(repeating: Array(repeating: ".", count: 3), count: 2)
let blank = grid
grid[1][2] = "#"; grid[0].append("+"); grid[0][0] += "!"
print(grid, blank, grid == blank, grid.flatMap { $0 }.count, Array(grid.joined(separator: ["|"])))

var contiguous: ContiguousArray = [3, 1, 2]
contiguous.append(0); contiguous.sort(); contiguous[0] -= 1
debugPrint(contiguous, contiguous[1...], contiguous.map { $0 * 2 }, Array(contiguous.dropLast()))
let squares = [Int](unsafeUninitializedCapacity: 5) { buffer, count in
    for i in 0..<4 { buffer[i] = i * i }
    count = 4
}
print(squares, squares.withUnsafeBufferPointer { $0.reduce(0, +) }, squares.withUnsafeBytes { $0.count })

final class Noisy {
    let name: String
    init(_ name: String) { self.name = name }
    deinit { print("freed", name) }
}
struct Stop: Error {}
func lifetimes() {
    var items = ["a", "b", "c", "d"].map(Noisy.init)
    items.removeFirst()
    items[1] = Noisy("e")
    items.removeSubrange(0..<2)
    _ = try? ["f", "g"].map { name -> Noisy in
        if name == "g" { throw Stop() }
        return Noisy(name)
    }
    items.removeAll()
    print("done")
}
lifetimes()
