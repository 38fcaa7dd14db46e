// flags: --no-specialize
// A function value that converts as it is to another type is still called in the way that it was made.
func call<T>(_ body: () -> T) -> T { body() }
func dropSendable<T>(_ body: @escaping @Sendable () -> T) -> T {
    let plain: () -> T = body
    return call(plain)
}
print(dropSendable { "sendable" })

func callIfAny<T>(_ body: ((Int) -> T)?) -> T? { body?(2) }
func dropInOptional<T>(_ body: (@Sendable (Int) -> T)?) -> T? { callIfAny(body) }
print(dropInOptional { "\($0 * 2)" } ?? "none")

func feed<T>(_ value: T, to body: (@escaping () -> T) -> T) -> T { body { value } }
func addEscaping<T>(_ value: T, _ body: @escaping (() -> T) -> T) -> T { feed(value, to: body) }
print(addEscaping(2.5) { $0() * 2 })

func make<T: Sendable>(_ value: T) -> () -> (T, Int8) {
    let made: @Sendable () -> (T, Int8) = { (value, 1) }
    return made
}
print(make("made")())

func start<T: Sendable>(_ work: @escaping @Sendable () async -> T) -> Task<T, Never> { Task(operation: work) }
print(await start { ["task"] }.value)

class Animal { var name: String { "animal" } }
class Martin: Animal { override var name: String { "martin" } }
class Keeper {
    func show<T>(_ view: (Animal) -> T) -> T { view(Animal()) }
    func supplier<T>(_ label: T) -> (T) -> Animal { { _ in Animal() } }
}
class Birder: Keeper {
    override func show<T>(_ view: (Martin) -> T) -> T { view(Martin()) }
    override func supplier<T>(_ label: T) -> (T) -> Martin { { _ in print(label); return Martin() } }
}
func visit<T>(_ keeper: Keeper, _ label: T, _ view: (Animal) -> T) {
    print(keeper.show(view), keeper.supplier(label)(label).name)
}
let birdsOnly: (String) -> Martin = { _ in Martin() }
print(birdsOnly("").name)
for keeper in [Keeper(), Birder()] { visit(keeper, "label") { $0.name } }
