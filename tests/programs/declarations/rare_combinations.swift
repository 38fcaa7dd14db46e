// Features that are seldom used together.
struct Span {
    lazy var length = end - start
    var start: Int
    var end: Int
    var bounds: (Int, Int) {
        @storageRestrictions(initializes: start, end)
        init { (start, end) = newValue }
        get { (start, end) }
    }
}
var measured = Span(bounds: (2, 9)), given = Span(length: 1, bounds: (2, 9))
print(measured.length, given.length)

func labelled<T>(_ value: T) {
    func tagged<Tag>(_ tag: Tag) -> some Any { (tag, value) }
    print(tagged("tag"))
}
labelled(3)

func zipped<each T, each U>(_ first: repeat each T, with second: repeat each U)
where (repeat (each T, each U)): Any {
    repeat print(each first, each second)
}
zipped(1, "two", with: true, 2.5)

struct Refusal: Error {}
protocol Gate {
    associatedtype Failure: Error
    func pass() throws(Failure)
}
struct Open: Gate { func pass() {} }
struct Shut: Gate { func pass() throws(Refusal) { throw Refusal() } }
for gate in [Open(), Shut()] as [any Gate] {
    do {
        try gate.pass()
        print("passed")
    } catch {
        print(error)
    }
}

func locate(line: @autoclosure () -> Int = #line, place: Any = #line) { print(line() > 0, type(of: place)) }
locate()

struct Lister<each T> {
    func list(_ values: repeat each T) { repeat print(each values) }
}
// swiftc 6.2 accepts this, and then crashes on it.
let listPair = Lister<Int, String>().list
listPair(1, "two")

func unfinished() -> some Hashable { fatalError() }
print(type(of: unfinished))

class Shape {
    var sides = 3
    class Shape {}
}
class Triangle: Shape {}
print(Triangle().sides)

class Sink<Item> {
    func take<Items: Sequence>(_: Items) where Items.Element == Item {}
}
class Summer: Sink<Int> {
    override func take<Items: Sequence>(_ items: Items) where Items.Element == Int { print(items.reduce(0, +)) }
}
(Summer() as Sink).take([1, 2])

func shadowed() {
    let limit = 1
    func show(_ value: Int = limit) { print(value) }
    for limit in [2] where limit > 0 { show() }
}
shadowed()

class Labelled<Label> { struct String {} }
class Named: Labelled<String> {}
print(Named() as Any is Labelled<String>)
