// Where a value has the type `Self`, generic code that it is given to sees its subclass.
protocol Named { init(); static func kind() -> String; associatedtype Size = Int }
extension Named {
    static var name: String { "\(Self.self)" }
    static func kind() -> String { "kind \(Self.self)" }
    static func make(announcing: Bool = false) -> Self { if announcing { print("making", name) }; return Self() }
    static func attempt() throws -> Self? { Self() }
    static func several(_ count: Int) -> [Self] { (0..<count).map { _ in Self() } }
    static func size(_ size: Size) -> String { "\(Self.self) \(size)" }
    func who() -> String { "\(Self.self)" }
    func then(_ body: (Self) -> Void) -> Self { body(self); return self }
    init(loudly: Bool) { self.init(); print("made", Self.self) }
}
func nameOf<T>(_ value: T) -> String { "\(T.self)" }
func convert<T>(_ value: Any) -> T? { value as? T }
func decode<T: Named>(_ type: T.Type, from text: String = String(describing: T.self)) -> T { print(text); return T() }

class Animal: Named {
    required init() {}
    convenience init(age: Int) { self.init(); print(nameOf(self), who()) }
    func names() -> [String] { [Self.name, type(of: self).name, Self.kind(), who(), nameOf(self), Self.size(3), Self().who()] }
    func later() -> () -> String { { Self.name } }
    func chain() -> Self { print(who(), nameOf(self)); return then { _ in } }
    static func names() -> [String] { [name, Self.name, self.name] }
    static func build() -> Self { make(announcing: true) }
    static func load() -> Self { decode(Self.self, from: "text") }
    static func inferred() -> Self { produce() }
    private static func produce<T: Animal>() -> T { T() }
    static func adopt(_ value: Any) -> Self? { convert(value) }
    static func herd() -> Int { var all = [Self](); all.append(Self()); return all.count + [Self.self].count }
    static func litter() throws -> [Animal] { try Self.several(2) + [Self.attempt()!, Self(loudly: true)] }
}
class Dog: Animal {}
final class Puppy: Dog {}

class Crate<Content>: Named {
    required init() {}
    func label() -> String { Self.name }
    static func build() -> Self { make() }
}
class Barrel<Content>: Crate<[Content]> {}

for animal in [Animal(), Dog(), Puppy()] {
    print(animal.names(), animal.later()(), animal.chain())
    let kind = type(of: animal)
    print(kind.names(), kind.build(), kind.load(), kind.inferred(), kind.adopt(Dog()) as Any, kind.herd(), try kind.litter())
}
_ = Dog(age: 1)
print(Barrel<Int>().label(), Barrel<String>.build(), Crate<Int>().label())
