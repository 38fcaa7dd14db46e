actor Parent {}
actor Child: Parent {} // error: actors do not inherit
final class Impostor: Actor {} // error: not an actor
@globalActor actor Disk { static let shared = Disk() }
@globalActor struct Empty {} // error: no shared actor
@MainActor actor Twice {} // error: an actor with a global actor
@MainActor @Disk func both() {} // error: two global actors
func plain(_ value: isolated Int) {} // error: not an actor
@concurrent func immediate() {} // error: not async
class Free { isolated deinit {} } // error: the class has no actor
struct Holder { async let value = 1 } // error: not a local

actor Counter: CustomStringConvertible { // error: an isolated witness
    nonisolated var count = 0 // error: mutable and nonisolated
    var description: String { "" }
}
class Base {
    func draw() {}
    func load() async {}
}
class Derived: Base {
    @MainActor override func draw() {} // error: callers of the base do not hop
    @MainActor override func load() async {}
}
@MainActor class Screen {}
@Disk class Store: Screen {} // error: another actor than the superclass
