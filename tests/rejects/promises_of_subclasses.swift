protocol Factory { static func make() -> Self }
class Open: Factory { // error: a subclass would make an Open
    static func make() -> Open { Open() }
    func copy() -> Self { Open() } // error: Self may be a subclass
    func run(_ work: () -> Void) {}
}
final class Closed: Factory {
    static func make() -> Closed { Closed() }
}
class Keeper: Open {
    override func run(_ work: @escaping () -> Void) {} // error: callers give a closure that may not escape
}
