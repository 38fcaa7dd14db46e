// Optional, Result, OptionSet, raw values, identity and key paths.
enum Fault: Error, Equatable { case odd(Int) }
func half(_ n: Int) throws -> Int {
    if n % 2 != 0 { throw Fault.odd(n) }
    return n / 2
}
for n in [4, 5] {
    let result = Result { try half(n) }
    print(result.map { $0 + 1 }, (try? result.get()) as Any, result.flatMap { value in Result { try half(value + 1) } })
}
print(Result<Int, Fault>.failure(.odd(1)) == .failure(.odd(1)))

var maybe: Int? = 3
print(maybe.map { $0 * 2 } as Any, maybe.flatMap { $0 > 5 ? $0 : nil } as Any, maybe == 3, maybe.take() as Any, maybe ?? -1, maybe == nil)

struct Sides: OptionSet {
    let rawValue: UInt8
    static let left = Sides(rawValue: 1)
    static let right = Sides(rawValue: 2)
    static let top = Sides(rawValue: 4)
    static let both: Sides = [.left, .right]
}
var sides: Sides = [.left]
print(sides.insert(.both), sides.remove([.right, .top]) as Any, sides.update(with: .top) as Any, sides)
print(sides.contains(.both), sides.isDisjoint(with: .right), sides.subtracting(.left), Sides().isEmpty, sides.isStrictSuperset(of: .top))

struct Name: RawRepresentable, Hashable { let rawValue: String }
print(Name(rawValue: "a") == Name(rawValue: "a"), Name(rawValue: "a") != Name(rawValue: "b"), Set([Name(rawValue: "a"), Name(rawValue: "a")]).count)

final class Account: Identifiable { var balance = 0 }
let first = Account()
var second = Account()
print(first === first, first !== second, first.id == ObjectIdentifier(first), isKnownUniquelyReferenced(&second), type(of: first) == Account.self)

struct Address { var city = "Oslo" }
struct Person { var address = Address(); let account = Account() }
var person = Person()
let home: WritableKeyPath<Person, Address> = \.address
let city = home.appending(path: \Address.city)
person[keyPath: city] += "!"
person[keyPath: \Person.account.balance] = 9
let partial: PartialKeyPath<Person> = city
print(person[keyPath: partial], city == \Person.address.city, city, person.account.balance)

var (x, y) = ("x", "y")
swap(&x, &y)
print(x, y, Bool("true") as Any, Bool("yes") as Any, MemoryLayout<(Int8, Int32, Int8)>.size, MemoryLayout.stride(ofValue: (1, true)))
