// Casts values of every kind, held in `Any`, to types of every kind.
protocol Counted { var count: Int { get } }
protocol Marked: AnyObject {}
struct Small: Counted, Hashable { var count = 1 }
struct Large: Counted { var count = 2, name = "x", list = [1], weight = 2.0 }
class Base: Counted { var count: Int { 3 } }
final class Derived: Base, Marked { override var count: Int { 4 } }
enum Failure: Error { case code(Int) }

func attempt<T>(_ value: Any, _: T.Type) -> String { (value as? T).map { "\($0)" } ?? "-" }

let values: [Any] = [
    1, Int?(2) as Any, Int?.none as Any, Int??.some(nil) as Any, Small(), Large(), Base(), Derived() as Base,
    Optional(Derived()) as Any, Failure.code(2) as Error, (1, "a"), (x: 1, y: Derived()), [1, 2], [Int?(1), nil],
    [Derived()], ["a": 1], Set([1]), AnyHashable(Small()), Int.self, Derived.self, (), [] as [String],
]
for value in values {
    print(type(of: value), "|", attempt(value, Int.self), attempt(value, Int?.self), attempt(value, Int??.self),
          attempt(value, Counted.self), attempt(value, (Counted & Marked).self), attempt(value, Derived?.self),
          attempt(value, Error.self), attempt(value, (Any, Base).self), attempt(value, (a: Int, b: String).self),
          attempt(value, [Int].self), attempt(value, [Counted].self), attempt(value, [AnyHashable: Any].self),
          attempt(value, Set<AnyHashable>.self), attempt(value, AnyHashable.self), attempt(value, Counted.Type.self),
          attempt(value, Base.Type.self), attempt(value, Void.self))
}
