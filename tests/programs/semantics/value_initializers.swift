// Initial values, memberwise arguments and delegation in structs, enums and protocol extensions.
func made<T>(_ name: String, _ value: T) -> T { print("made", name); return value }
final class Owner { let name = "owner" }
struct Record {
    let id = made("id", 1)
    var title = made("title", "untitled")
    var size: Int
    var note: String?
    lazy var summary = made("summary", "\(title) \(size)")
    weak var owner: Owner?
    var range = (low: 0, high: made("high", 9))
}
let owner = Owner()
var record = Record(size: made("size", 3), owner: owner)
print(record.summary, record.owner!.name, record.range)
extension Record {
    init(square side: Int) {
        self.init(size: side * side)
        title = "square"
    }
    init(parts: Int) {
        size = parts
        range.high = parts
        defer { note = "deferred" }
        grow()
    }
    mutating func grow() { size += 1 }
}
print(Record(square: 3).title)
print(Record(parts: 2).note!)
let build = Record.init(square:)
print(build(2).size)

struct Generic<T> { var items: [T] = []; var first: T?; let count: Int }
extension Generic where T == Int {
    init(upTo n: Int) { count = n; items = Array(0..<n) }
}
print(Generic<Int>(upTo: 2), Generic<String>(count: 0))
struct Empty { init() {}; init?(_ ok: Bool) { guard ok else { return nil } } }
print(Empty(), Empty(true) != nil, Empty(false) != nil)
struct Watched {
    var value: Int { didSet { print("didSet", value) } }
    init(_ n: Int) { value = n; value += 1; bump() }
    init(deferred n: Int) { value = n; defer { value = 5 } }
    init(via n: Int) { self.init(n); value = 9 }
    mutating func bump() { value += 1 }
}
_ = (Watched(1), Watched(deferred: 1), Watched(via: 1))
class Shape {
    var sides: Int
    let describe: () -> String
    unowned let owner: Owner
    required init(sides: Int = 3, owner: Owner) {
        self.sides = sides
        self.owner = owner
        describe = { [sides] in "\(sides) sides" }
        print(Self.self, type(of: self))
    }
    convenience init(like other: Shape) {
        print("making", Self.self)
        self.init(sides: other.sides + 1, owner: other.owner)
    }
    func clone() -> Self { Self(sides: sides, owner: owner) }
}
final class Polygon: Shape { var filled = made("filled", true) }
print(Polygon(like: Polygon(owner: owner)).clone().describe())
