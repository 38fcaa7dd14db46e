// What `AnyHashable` takes as equal, the codes and domains of errors, and the odd texts of floats.

func same(_ a: AnyHashable, _ b: AnyHashable) -> Bool { a == b && b == a && a.hashValue == b.hashValue }

print(same([1, 2], [1, 2] as [AnyHashable]), same([1], [1] as [Int64]), same([[1]], [[1.0]]), same([1, 2], [2, 1]))
print(same(Set([1]), Set([AnyHashable(1)])), same(["a": 2], ["a": 2.0]), same(Set([1]), [1]), same([Int](), [String]()))
print(same([1] as ArraySlice<Int>, [1]), same([1] as [Int?], [1]))
let names: [AnyHashable: String] = [[1, 2]: "pair"]
print(names[[1, 2] as [UInt8]] as Any, type(of: names.keys.first!.base), names.keys.first as? [Int] as Any)

class Root {}
class Keyed: Root, Hashable {
    let key: Int
    init(_ key: Int) { self.key = key }
    static func == (a: Keyed, b: Keyed) -> Bool { a.key == b.key }
    func hash(into hasher: inout Hasher) { hasher.combine(key) }
}
class Left: Keyed {}
class Right<T>: Keyed {}
func wrap<T: Hashable>(_ value: T) -> AnyHashable { value }
print(same(Left(1), Keyed(1)), same(Left(1), Right<Int>(1)), same(Left(1), Right<Int>(2)), same([Left(1)], [Keyed(1)]))
print(same(wrap(Left(1)), wrap(Right<String>(1))), type(of: wrap(Left(1)).base), wrap(Left(1)) is Left)

enum Mixed: Error { case first, second(Int), third, fourth(String) }
enum Numbered: Int8, Error { case low = -2 }
enum Worded: String, Error { case one, two }
struct Plain: Error {}
class Base: Error, @unchecked Sendable {}
class Derived: Base, @unchecked Sendable {}
func code<E: Error>(_ errors: [E]) -> [Int] { errors.map { $0._code } }
let errors: [any Error] = [
    Mixed.first, Mixed.second(0), Mixed.third, Mixed.fourth(""), Numbered.low, Worded.two, Plain(), Derived(),
]
print(code(errors), errors.map { $0._domain }, Mixed.third._code, Numbered.low._code)

for text in ["snan", "-SNaN", "snan(0x3)", "1\01", "\01"] {
    print(Double(text) as Any, Float(text) as Any, Float16(text)?.isSignalingNaN as Any, Float80(text)?.isSignalingNaN as Any)
}
