// A method of a class that is not final is called through its vtable.
class Counter {
    var count = 0
    func step() { count += 1 }
    final func reset() { count = 0 }
}
class Animal {
    func legs() -> Int { 4 }
}
final class Bird: Animal {
    override func legs() -> Int { 2 }
}

func run(_ animals: [Animal]) -> Int {
    let counter = Counter()
    counter.reset()
    counter.step()
    var legs = counter.count
    for animal in animals { legs += animal.legs() }
    return legs
}
print(run((0..<1000).map { $0 % 3 == 0 ? Bird() : Animal() }))
