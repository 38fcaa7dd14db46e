// flags: -swift-version 6
class Buffer { var size = 0 }
protocol Named { var name: String { get } }

struct Message: Sendable {
    var buffers: [Buffer?] // error: holds a class
    var reply: () -> Void // error: holds a plain function
    var done: @Sendable () -> Void
    var sender: any Named // error: holds any conformer
    var extras: [String: Any] // error: holds anything
}
enum Event: Sendable { case filled(Buffer) } // error: holds a class
class Open: Sendable {} // error: not final
final class Tally: Sendable { var count = 0 } // error: can change
final class Guarded: @unchecked Sendable { var count = 0 }
struct Loose<Value>: Sendable { var value: Value } // error: holds any value
struct Pair<Value> { var value: Value }
extension Pair: Sendable where Value: Sendable {}

extension UnsafeRawPointer: @retroactive @unchecked Sendable {}
struct Wrapper: Sendable {
    public struct Hidden {}
    var address: UnsafeRawPointer, hidden: Hidden
}

enum Shared {
    static var count = 0 // error: can change
    static let buffer = Buffer() // error: not Sendable
    static let numbers = Pair(value: 1)
    static let buffers = Pair(value: Buffer()) // error: the condition fails
    @MainActor static var onMain = 0
    nonisolated(unsafe) static var trusted = 0
}
@MainActor final class Title: Named { var name = "" } // error: an isolated witness
@MainActor final class Caption: @MainActor Named { var name = "" }

func share(_ work: @Sendable () -> Void) {}
func require<Value: Sendable>(_ value: Value) {}
func variable() { var count = 0; share { count += 1 } } // error: captures a variable
func object(_ buffer: Buffer) { share { buffer.size += 1 } } // error: captures a class
func function(_ work: @escaping () -> Void) { share(work) } // error: not a Sendable function
func argument() { require(Buffer()) } // error: not Sendable
func generic<Value>(_ value: Value) { require(value) } // error: not known to be Sendable
func bounded<Value: Sendable>(_ value: Value) { require(value) }

actor Pool { let spare = Buffer() }
func spare(_ pool: Pool) async { _ = await pool.spare } // error: leaves the actor
var total = 0
func add() { total += 1 } // error: top-level variables belong to the main actor
