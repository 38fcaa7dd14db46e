// An associated type that would be inferred from a property whose value names it.
protocol Feeder {
    associatedtype Ration
    var ration: Ration { get }
}
struct Trough: Feeder {
    let ration = Ration(3) // error: its type depends on itself
}
