// `type(of:)` a metatype in an existential names the type that is there.

protocol Command {}
struct Add: Command {}
enum Quit: Command {}
class Shape {}
final class Circle: Shape {}

let commands: [any Command.Type] = [Add.self, Quit.self]
for command in commands { print(type(of: command), type(of: command) == Add.Type.self) }
let types: [Any.Type] = [Int.self, Circle.self]
print(types.map { "\(type(of: $0))" })
let shapes: [Shape.Type] = [Shape.self, Circle.self]
print(shapes.map { "\(type(of: $0))" })

protocol Marked {}
struct Stamp: Marked {}
class Seal {}
final class WaxSeal: Seal {}
for erased in [Stamp.self as any Marked.Type, WaxSeal.self as Seal.Type, Stamp.self as Any.Type] as [Any] {
    print(type(of: erased))
}

struct Namesake {
    func type(of value: Int) -> String { "own" }
    func show() { print(type(of: 1), Swift.type(of: 1)) }
}
Namesake().show()
