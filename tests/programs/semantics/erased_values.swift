// Values behind `Any`, `AnyObject` and generic parameters: their types, casts and mirrors.

class Animal {}
class Dog: Animal {}
protocol Named { var name: String { get } }
struct Tag: Named { let name: String }

func boxes() {
    let number = 1 as AnyObject
    print(type(of: number), type(of: number) == type(of: "a" as AnyObject), type(of: Dog() as AnyObject))
    print(number, (number as Any) is Int, number as? Int as Any, [number, "b" as AnyObject])
    print(((Tag(name: "boxed") as AnyObject) as? any Named)?.name as Any)
    let dog = Dog()
    print((dog as Dog? as AnyObject) === dog, (dog as Dog?? as AnyObject) === dog, type(of: nil as Dog? as AnyObject))
    print(3 as Int? as AnyObject, nil as Int? as AnyObject, (dog as Dog? as AnyObject?) === dog)
}
boxes()

func show<T>(_ values: [T]) { print(type(of: values[0]), type(of: values[0]) == T.self) }

func dynamicTypes() {
    let animal: Animal.Type = Dog.self
    let named: any Named.Type = Tag.self
    print(type(of: animal), type(of: named))
    show([animal])
    show([named])
    show([Dog.self as Any.Type])
    show([Int.self])
    show([[1] as any Sequence<Int>])
    show([[1] as any Sequence])
}
dynamicTypes()

enum Failure: Error { case refused }

func cast<T>(_ value: Any, to type: T.Type) -> T? { value as? T }

func functions() throws {
    let step = 2
    let plain: Any = { (x: Int) in x + step }
    let throwing: Any = { (x: Int) throws -> Int in throw Failure.refused }
    let suspending: Any = { (x: Int) async -> Int in x }
    print(plain is (Int) throws -> Int, plain is (Int) throws(Failure) -> Int, plain is (Int) throws -> Any)
    print(throwing is (Int) throws -> Int, throwing is (Int) -> Int, suspending is (Int) async throws -> Int)
    print(try (plain as! (Int) throws -> Int)(1), ([plain, throwing] as? [(Int) throws -> Int])?.map { try? $0(5) } as Any)
}
try functions()

enum Shape<Unit> {
    case circle(radius: Unit), point(at: (Int, Int)), pair((Int, Int)), any(content: Any)
    indirect case scaled(base: Shape)
}

func mirrors<Unit>(_ unit: Unit) {
    let shapes: [Shape<Unit>] = [
        .circle(radius: unit), .point(at: (1, 2)), .pair((3, 4)), .any(content: 5), .scaled(base: .circle(radius: unit)),
    ]
    for shape in shapes {
        let payload = Mirror(reflecting: shape).children.first!.value
        print(shape, type(of: payload), payload, payload is Unit, Mirror(reflecting: payload).children.map { $0.label })
    }
    dump(shapes[4])
}
mirrors("wide")

// Each level has larger types than the one before.
indirect enum Perfect<T> { case leaf, node(Perfect<(T, T)>, T), many([Perfect<(T, T)>?]) }
for value in [Perfect.node(.node(.leaf, (2, 3)), 1), Perfect<Int>.many([.leaf]), [1]] as [Any] {
    print(value, value is [Any?], value is (Any, String?))
}

// A long chain of types that do not grow is printed to its end.
struct L1 { var next: L2? = L2() }
struct L2 { var next: L3? = L3() }
struct L3 { var next: L4? = L4() }
struct L4 { var next: L5? = L5() }
struct L5 { var next: L6? = L6() }
struct L6 { var next: L7? = L7() }
struct L7 { var next: L8? = L8() }
struct L8 { var next: L9? = L9() }
struct L9 { var end = 0 }
print(L1())
