// In a body, a type from a conformance hides a global one. Labels pick a tuple's elements, and exact defaults win.
struct Item {}
struct Element {}
protocol Loading { typealias Result = Swift.Result<Int, any Error> }
protocol Holding { associatedtype Item; var item: Item { get } }
struct Loader: Loading, Holding {
    var item: String
    var global: [Element] = []
    func show() {
        let items: [Item] = [item]
        print(Result.success(1), Item.self, items, [Item]().isEmpty, { (value: Any) in value is Item }("text"))
    }
}
struct Digits: Sequence {
    func makeIterator() -> IndexingIterator<[Int]> { [1].makeIterator() }
    var name: String { "\(Element.self)" }
}
Loader(item: "a").show()
print(Digits().name)

func labels() {
    let point = (x: 2, y: 1)
    let (y: first, x: second) = point
    var a = 0, b = 0
    (y: a, x: b) = point
    print(first, second, a, b)
    (x: a, y: b) = (5, 6)
    (x: a, y: _) = point
    print(a, b)
}
labels()

protocol Describing { func text(_ value: Int) -> String; func other(_ value: Int) -> String }
extension Describing { func text(_ value: Int) -> String { "default" } }
struct General: Describing {
    func text<T>(_ value: T) -> String { "generic" }
    func other<T>(_ value: T) -> String { "generic" }
}
let described: any Describing = General()
print(described.text(1), described.other(1))
