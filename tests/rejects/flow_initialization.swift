func locals(_ flag: Bool) {
    let once: Int
    once = 1
    once = 2 // error: a constant is assigned twice
    let looped: Int
    while flag {
        looped = 1 // error: the loop may come round again
    }
    var pair: (Int, String)
    pair.0 = 1
    print(pair.0)
    print(pair) // error: the second element has no value
    var later: [Int]
    later.append(1) // error: modified before it has a value
    var captured: Int
    let read = { captured } // error: captured before it has a value
    captured = read()
    let caught: Int
    do {
        caught = try mayThrow()
    } catch {
        print(error)
    }
    print(caught) // error: the catch clause leaves it unset
}
func mayThrow() throws -> Int { 1 }

struct Point {
    let x: Int
    var y: Int
    init(early: Bool) {
        x = 1
        if early { return } // error: y has no value
        y = 2
    }
    init(twice: Int) {
        x = 1
        y = x
        x = 2 // error: a constant property is assigned twice
    }
    init(delegating flag: Bool) {
        print(y) // error: self.init has not been called
        self.init(early: flag)
    }
}
class Base { init(id: Int) {} }
final class Derived: Base {
    var name = ""
    init(twice: Bool) {
        super.init(id: 1)
        if twice { super.init(id: 2) } // error: super.init runs twice
    }
    init(early: Bool) {
        print(name)
        describe() // error: super.init has not been called
        super.init(id: 1)
    }
    func describe() {}
}
func hoisted() {
    show() // error: the function captures a variable that is declared later
    let text = String(1)
    func show() { print(text) }
}
