// Nested patterns, alternatives, guards, casts and fallthrough choose the first row that matches.
indirect enum Tree { case leaf, node(Tree, String, Tree) }
enum Shape { case dot, line(Int), box(width: Int, height: Int), named(String, [Int]) }

func describe(_ a: Shape, _ b: Shape?) -> String {
    switch (a, b) {
    case (.dot, nil): return "lonely dot"
    case (.line(let n), .line(let m)?) where n == m: return "twins \(n)"
    case (.line(0), _), (_, .line(0)?): return "empty line"
    case (.line(let n), .dot?), (.dot, .line(let n)?), (.box(let n, 1), _): return "thin \(n)"
    case (.box(let size), _): return "box \(size.width * size.height)"
    case (.named(var name, let list), .named(let other, _)?):
        name += other
        return "\(name) \(list)"
    case (.named("x", _), _): return "x"
    case (_, let rest): return "other \(rest == nil)"
    }
}
let shapes: [Shape] = [.dot, .line(0), .line(2), .box(width: 3, height: 1), .box(width: 2, height: 5), .named("x", [1])]
for a in shapes { print(describe(a, nil), shapes.map { describe(a, $0) }) }

func rotate(_ tree: Tree) -> Tree {
    guard case let .node(.node(a, x, b), y, c) = tree else { return tree }
    return .node(a, x, .node(b, y, c))
}
func text(_ tree: Tree) -> String {
    switch tree {
    case .leaf: "."
    case let .node(left, name, right): "(\(text(left)) \(name) \(text(right)))"
    }
}
print(text(rotate(.node(.node(.leaf, "a", .leaf), "b", .leaf))))

class Animal {}
final class Dog: Animal { let name = "Rex" }
for item in [1, "two", 3.5, Dog(), Animal(), (4, "four"), [5], Shape.dot] as [Any] {
    switch item {
    case let n as Int where n > 1: print("big")
    case 1 as Int: print("one")
    case let dog as Dog: print(dog.name)
    case is Animal, is Double: print("animal or double")
    case let (n, word) as (Int, String): print(n, word)
    case Shape.dot: print("dot")
    default: print("else", item)
    }
}
for shape in shapes {
    switch shape {
    case .box(let n, _):
        print("box", terminator: " ")
        fallthrough
    case .line(let n):
        print(n, terminator: " ")
        if n > 2 { fallthrough }
    default: print("end", terminator: " ")
    }
}
print()
enum State {
    case idle, busy([Int])
    mutating func add(_ n: Int) {
        switch self {
        case .idle: self = .busy([n])
        case .busy(var list):
            self = .idle
            list.append(n)
            self = .busy(list)
        }
    }
}
var state = State.idle
for n in 1...3 { state.add(n) }
print(state)
func changedByGuard() {
    var subject: [Int]? = [1]
    func change() -> Bool { subject = nil; return false }
    switch subject {
    case _? where change(): print("no")
    case let list?: print(list, subject == nil)
    case nil: print("nil")
    }
}
changedByGuard()
for case (let index, let value?) in [1, nil, 3].enumerated() where index > 0 { print(index, value) }
switch (true, false) {
case (true, true): print("both")
case (true, false), (false, true): print("one")
case (false, false): print("none")
}
struct Miss: Error {}
for n in 1...2 {
    switch n {
    case 1, 2:
        do {
            if n == 2 { throw Miss() }
            print("handled", n)
        } catch is Miss {
            fallthrough
        } catch {}
    default: print("fell through", n)
    }
}
