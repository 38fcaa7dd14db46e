// Observers, lazy properties, write-back and optional chains, directly and through tables.
struct Inner { var count = 0; var names: [String] = [] }
struct Outer {
    var simple = Inner() { didSet { print("simple", simple.count) } }
    var full = Inner() {
        willSet { print("will", full.count, newValue.count) }
        didSet { print("did", oldValue.count, full.count) }
    }
    lazy var costly: [Int] = { print("computing"); return [full.count] }()
    var optional: Inner? = Inner()
    var computed: Inner {
        get { print("get"); return simple }
        set { print("set"); simple = newValue }
    }
    subscript(row: Int, column: Int = 7) -> Int {
        get { print("read", row, column); return row }
        set { print("write", row, column, newValue) }
    }
}
func values() {
    var outer = Outer()
    outer.simple.count += 1
    outer.full.count += 2
    outer.computed.names.append("x")
    outer.costly.append(5)
    print(outer.costly)
    outer.optional?.count += 3
    outer.optional!.names = ["a"]
    print(outer.optional!)
    outer.optional = nil
    print((outer.optional?.count = 4) == nil)
    outer[1] += 10
    (outer[2, 3], outer.simple.count) = (8, 9)
}
values()

class Base {
    var level = 1 { didSet { print("base", oldValue, level) } }
    var items: [Int] = []
    var label: String { "base" }
    class var kind: String { "Base" }
    static var made = 0 { willSet { print("made", newValue) } }
    lazy var cache: String = "cache of \(label)"
    weak var peer: Base?
}
final class Derived: Base {
    override var level: Int { willSet { print("derived", newValue) } }
    override var items: [Int] {
        get { super.items + [0] }
        set { super.items = newValue.reversed() }
    }
    override var label: String { "derived of " + super.label }
    override class var kind: String { "Derived" }
}
for object in [Base(), Derived()] {
    object.level += 1
    object.items.append(4)
    object.items.append(5)
    Base.made += 1
    print(object.items, object.cache, type(of: object).kind)
    object.peer = object
    object.peer?.level = 7
}
func reset(_ peer: inout Base?) { peer = nil }
let lonely = Base()
lonely.peer = lonely
reset(&lonely.peer)
print(lonely.peer == nil)

protocol Counter {
    var total: Int { get set }
    subscript(index: Int) -> Int { get set }
    mutating func bump()
    static var zero: Self { get }
}
struct Plain: Counter {
    var total = 0
    var cells = [0, 0]
    subscript(index: Int) -> Int { get { cells[index] } set { cells[index] = newValue } }
    func bump() { print("not mutating") }
    static let zero = Plain()
}
final class Shared: Counter {
    var total = 0 { didSet { print("total", total) } }
    subscript(index: Int) -> Int { get { total } set { total = newValue * index } }
    func bump() { total += 100 }
    static var zero: Shared { Shared() }
}
func exercise<C: Counter>(_: C.Type) {
    var counter = C.zero
    counter.total += 2
    counter[1] += 3
    counter.bump()
    print(counter.total, counter[1])
}
exercise(Plain.self)
exercise(Shared.self)
var counters: [any Counter] = [Plain(), Shared()]
for index in counters.indices {
    counters[index].total += 4
    counters[index][1] -= 1
    counters[index].bump()
    print(counters[index].total, counters[index][1])
}
func localOverride() {
    class Local: Base { override var cache: String { get { "local" } set {} } }
    let object: Base = Local()
    print(object.cache)
}
localOverride()

// Other code may read a lazy property while it is being changed, and sees the old value.
protocol Sized: AnyObject { var sizes: [Int] { get set } }
final class Shelf: Sized {
    lazy var sizes = [3, 1, 2]
    func tidy() {
        sizes.sort { $0 * sizes.count < $1 * sizes[0] }
        func grow(_ size: inout Int) { size += sizes.count }
        grow(&sizes[0])
        sizes.append(9)
    }
}
let shelf = Shelf()
shelf.tidy()
let sized: any Sized = shelf
sized.sizes.removeAll { $0 == shelf.sizes.count }
print(shelf.sizes)

// The defaults of a local function come after the written arguments, as those of any other do.
do {
    func noted(_ text: String) -> String { print(text); return text }
    func join(_ first: String = noted("default"), to second: String) { print(first, second) }
    join(to: noted("written"))
}
