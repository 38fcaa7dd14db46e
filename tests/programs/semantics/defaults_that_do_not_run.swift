// A default runs once, and only where no argument replaces it.
@propertyWrapper struct Traced<Value> {
    var wrappedValue: Value
    init(wrappedValue: Value) { self.wrappedValue = wrappedValue; print("wrapped", wrappedValue) }
}
func next(_ number: Int) -> Int { print("default", number); return number }
struct Settings {
    @Traced var width = next(1)
    var depth = next(2) { didSet { print("depth") } }
    lazy var area = next(3)
}
_ = Settings(width: 5, depth: 6)
_ = Settings(depth: 7)

@propertyWrapper struct Fresh<Value> {
    let make: () -> Value
    init(wrappedValue: @autoclosure @escaping () -> Value) { make = wrappedValue }
    var wrappedValue: Value { make() }
}
struct Dice { var sides = 6; @Fresh var roll = next(8) }
let dice = [Dice(sides: 4), Dice(roll: next(9))]
print("built")
print(dice.map { $0.roll + $0.roll })

struct Failure: Error {}
func attempt(_ work: () throws -> Void = { throw Failure() }) rethrows -> [Int] { try work(); return [1] }
func maybe(_ work: (() throws -> Void)? = nil) rethrows -> [Int] { try work?(); return [2] }
do { print(try attempt()) } catch { print("caught", attempt {}, maybe()) }
