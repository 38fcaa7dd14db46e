// An initializer that fails destroys what it has set, and runs `deinit` only on a complete object.
final class Token {
    let name: String
    init(_ name: String) { self.name = name; print("+", name) }
    deinit { print("-", name) }
}
struct Refused: Error {}

class Base {
    let first: Token
    var second: Token
    init?(failAt step: Int) {
        if step == 1 { return nil }
        first = Token("first")
        if step == 2 { return nil }
        second = Token("second")
        if step == 3 { return nil }
    }
    init(throwing: Bool) throws {
        first = Token("first")
        if throwing { throw Refused() }
        second = Token("second")
    }
    convenience init?(twice step: Int) {
        self.init(failAt: step)
        if step == 5 { return nil }
    }
    deinit { print("Base.deinit") }
}
final class Derived: Base {
    let own: Token
    override init?(failAt step: Int) {
        if step == 0 { return nil }
        own = Token("own")
        super.init(failAt: step)
        if step == 4 { return nil }
    }
    override init(throwing: Bool) throws {
        own = Token("own")
        try super.init(throwing: throwing)
    }
    deinit { print("Derived.deinit") }
}
final class Heir: Base {
    let extra = Token("extra")
}
for step in 0...6 {
    print("step", step)
    let made = Derived(twice: step) != nil
    print(made)
}
print((try? Derived(throwing: true)) == nil)
print(Heir(failAt: 2) == nil)

struct Pair {
    var left: Token
    var right: Token
    init?(_ early: Bool, _ fails: Bool) {
        if early { left = Token("early") }
        if fails { return nil }
        left = Token("left")
        right = Token("right")
    }
    init?(quietly: Bool) {
        try? self.init(loudly: quietly)
    }
    init(loudly: Bool) throws {
        left = Token("loud")
        if loudly { throw Refused() }
        right = left
    }
}
func pairs() {
    print(Pair(true, true) == nil)
    print(Pair(false, true) == nil)
    print(Pair(quietly: true) == nil)
    print(Pair(quietly: false) == nil)
}
pairs()
enum Level {
    case low, high(Token)
    init?(_ n: Int) {
        if n < 0 { return nil }
        self = .low
        if n > 5 { self = .high(Token("high")) }
        if n > 9 { return nil }
    }
}
for n in [-1, 3, 7, 12] { print(Level(n) == nil) }
