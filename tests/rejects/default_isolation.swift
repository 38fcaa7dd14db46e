// flags: -swift-version 6 -default-isolation MainActor
class Model: Equatable {
    static var instances = 0
    var count = 0
    static func == (lhs: Model, rhs: Model) -> Bool { lhs.count == rhs.count }
}
func reset() { Model.instances = 0 }
nonisolated struct Plain { func work() {} }
enum Failure: Error { case late; func describe() {} }
extension Int { func store() { Model.instances = self } }
actor Worker {
    func run() { Plain().work(); Failure.late.describe() }
    func clear() { reset() } // error: a function belongs to the main actor by default
}
nonisolated func count(_ model: Model) -> Int { model.count } // error: and so does a class
