// A member of an existential takes and returns functions whose types mention the type inside it.
protocol Animal {
    associatedtype Food
    var food: Food { get }
    func visit(_ action: (Self, Int) throws -> Void) rethrows
    func feeder() -> () -> Food
}
extension Animal {
    func visit(_ action: (Self, Int) throws -> Void) rethrows { try action(self, 7) }
    func feeder() -> () -> Food { { food } }
}
struct Cow: Animal { let food = "a bale of hay that is not small" }
final class Hen: Animal { let food = 3 }
struct Refusal: Error {}

for animal in [Cow(), Hen()] as [any Animal] {
    animal.visit { print(type(of: $0), $1) }
    do { try animal.visit { _, _ in throw Refusal() } } catch { print(error) }
    print(animal.feeder()())
}
for collection in [[1, 2], "ab"] as [any Collection] { print(collection.map { "\($0)" }) }
