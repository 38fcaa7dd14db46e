// A pointer that `&` makes stays valid for the whole call, and what is written through it is written back afterwards.
func bump(_ pointer: UnsafeMutablePointer<Int>) { print("bump"); pointer.pointee += 10 }
func maybeBump(_ pointer: UnsafeMutablePointer<Int>?) { pointer?.pointee += 100 }
func add(_ pointer: UnsafeMutablePointer<Int>, _ amount: Int) { pointer.pointee += amount }
func clear(_ bytes: UnsafeMutableRawPointer) { bytes.storeBytes(of: 0, as: Int.self) }
func show(_ pointer: UnsafePointer<Int>, count: Int = 1) { print(Array(UnsafeBufferPointer(start: pointer, count: count))) }
func isSame(_ first: UnsafeRawPointer, _ second: UnsafeRawPointer) -> Bool { first == second }
func rename(_ pointer: UnsafeMutablePointer<String>) { pointer.pointee += " with a tail that needs the heap" }
func showName(_ pointer: UnsafePointer<String>) { print(pointer.pointee) }
struct Failure: Error {}
func fail(_ pointer: UnsafeMutablePointer<Int>) throws { pointer.pointee = -1; throw Failure() }

struct Pair { var left = 1, right = 2 }
protocol Counting { var count: Int { get set } }

class Store: Counting {
    var count = 1
    var pair = Pair()
    var items = [1, 2, 3, 4]
    var table = ["a": 1]
    var watched = 5 { willSet { print("will", newValue) } didSet { print("did", oldValue) } }
    var doubled: Int { get { print("get"); return count * 2 } set { print("set", newValue); count = newValue / 2 } }
    var copies: [Int] { get { items } set { print("set copies"); items = newValue } }
    var title = "title"
    var name: String { get { title + "!" } set { title = newValue } }
    lazy var late = 7
}

func bumpCount<T: Counting>(of value: inout T) { bump(&value.count) }

var store = Store()
bump(&store.doubled)
maybeBump(&store.doubled)
bump(&store.watched)
clear(&store.watched)
bump(&store.table["a"]!)
bump(&store.table["b", default: 3])
bump(&store.copies)
bump(&store.copies[2])
bump(&store.late)
bumpCount(of: &store)
rename(&store.name)
try? fail(&store.watched)
add(&store.count, store.count)
print(store.count, store.watched, store.table["a"]!, store.table["b"]!, store.items, store.late, store.title)

show(&store.doubled)
show(&store.watched)
show(&store.copies, count: 4)
show(&store.items[1])
show(&store.table["a"]!)
showName(&store.name)
var pair = Pair()
print(isSame(&pair.left, &pair.left), isSame(&pair.left, &pair.right), isSame(&store.items, &store.items))

struct Shelf { var names = ["a"], pair = Pair(); var label = "x" { didSet { print("label", label) } } }
func change<Value>(_ shelf: inout Shelf, _ path: WritableKeyPath<Shelf, Value>, _ body: (inout Value) -> Void) {
    body(&shelf[keyPath: path])
}
var shelf = Shelf()
let before = shelf
change(&shelf, \.names) { $0.append("b") }
change(&shelf, \.names[0]) { $0 += "z" }
change(&shelf, \.pair.right) { $0 += 1 }
change(&shelf, \.label) { $0 += "y" }
bump(&shelf[keyPath: \.pair.left])
print(shelf, before)

final class Link { weak var next: Link? }
func attach(_ pointer: UnsafeMutablePointer<Link?>, _ link: Link) { pointer.pointee = link }
func first(_ pointer: UnsafePointer<Int>, _: Int) -> Int { pointer[0] }
var total = 0
let totalPointer = withUnsafeMutablePointer(to: &total) { $0 }
@inline(never) func interleave() -> Int {
    var sum = 0
    for step in 0..<4 { total += 1; totalPointer.pointee += step; sum += total }
    return sum
}
do {
    let head = Link(), tail = Link()
    attach(&head.next, tail)
    var list = [1]
    func replace() -> Int { list = [7]; return 0 }
    print(head.next === tail, first(list, replace()), first(&list, { list = [8]; return 0 }()), interleave())
}
