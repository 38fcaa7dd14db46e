// Which overload, and which common type, an expression gets where several would do.
func typeName<T>(_ value: T) -> String { "\(T.self)" }

// A literal beside a generic integer is an `Int`, so it need not fit.
func compare<T: BinaryInteger>(_ x: T) {
  print(x == 300, x != 300, x < 257, x <= 256, x > 299, x >= 300)
  print(300 == x, 300 != x, 257 > x, 256 >= x, 299 < x, 300 <= x)
  print(x == 200 + 100, x < 1 << 8, x > -1, x == (300), x + 0 == 300, x.magnitude == 300, x == 44)
  print([x].contains { $0 == 300 }, x > 0 && x < 0x1_0000)
}
extension BinaryInteger { var isSmall: Bool { self < 1024 } }
compare(UInt8(44))
compare(300)
print(UInt8(3).isSmall, Int8(-3).isSmall, UInt64.max.isSmall)

// Common superclasses, and `Any`.
struct User { var age = 1, rank = 2, name = ""; let id = 0; private(set) var visits = 0 }
class Setting {}
class Typed<Value>: Setting { init(_ value: Value) {} }
let paths = [\User.age, \User.name]
let named = ["age": \User.age, "name": \User.name]
print(typeName(paths), typeName(named), paths.map { User()[keyPath: $0] })
print(typeName([\User.age, \User.rank]), typeName([\User.age, \User.id]), typeName([\User.age, \String.count]))
let settings = [Typed<Int>(1), Typed<String>("")]
let kinds = [Typed<Int>.self, Typed<String>.self]
print(typeName(settings), typeName(kinds), typeName([Typed(1), Typed("a")]), typeName([Typed(1), Typed(2.5)]))
let anything: Any = 1, missing: Int? = nil, nested: Bool??? = nil
print(typeName([missing, anything]), typeName(paths.isEmpty ? missing : anything), nested ?? anything)
print(type(of: \User.visits), typeName(\User.visits))

// Overloads.
func pair(_ values: Int...) -> String { "variadic" }
func pair<T>(_ first: T, _ second: T) -> String { "generic" }
func single(_ values: Int...) -> String { "variadic" }
func single<T>(_ value: T) -> String { "generic" }
func run(_ body: () -> Void) -> String { "void" }
func run(_ body: () -> Int) -> String { "int" }
print(pair(1, 2), pair(1), single(1), run {}, run { 1 })

@dynamicMemberLookup struct Proxy {
  subscript(dynamicMember name: String) -> String { name }
  subscript<T>(dynamicMember path: KeyPath<[Int], T>) -> T { [1, 2][keyPath: path] }
}
print(Proxy().count)
print(Proxy().other, Proxy().count as String)

struct Slot<T> {
  init(_ value: T) { print("plain", T.self) }
  init(_ value: T?) { print("optional", T.self) }
}
_ = (Slot(missing), Slot(1), Slot<Int?>(missing))

// `as` keeps an existential closed, unless it is in parentheses.
protocol Marked {}
extension Int: Marked {}
func kind<T>(_ value: T) -> String { "closed" }
func kind<T: Marked>(_ value: T) -> String { "opened" }
let marked: any Marked = 1
print(kind(marked), kind(marked as any Marked), kind((marked as any Marked)), kind(1 as Int))

func first(_ pointer: UnsafePointer<Int>) -> Int { pointer[0] }
print(first([paths.count] + [3]))

struct Source: ExpressibleByIntegerLiteral {
  var text: String
  init(integerLiteral value: UInt8) { text = "literal" }
  init(_ value: Int) { text = "conversion" }
  func joined(to other: String) -> String { text + other }
  func joined(after other: String) -> String { other + text }
}
print(Source((1)).text, Source.init(1).text, Source.joined(1)(to: "!"), Source.joined(1)(after: "!"))

// The elements of a pack convert one by one.
func optionals<each T>(_ value: repeat each T) -> (repeat (each T)?) { (repeat each value) }
func counted<each T>(_ value: repeat each T) -> (Int?, repeat (each T)?) { (0, repeat each value) }
func show<each T>(_ value: repeat (each T)?) { print((repeat each value)) }
func forward<each T>(_ value: repeat each T) { show(repeat each value); show(0, repeat each value) }
print(optionals(1, "a"), counted(1, "a"))
forward(1, "a")

// The tree of a result builder's branches.
enum Either<First, Second> { case first(First), second(Second) }
@resultBuilder enum Shape {
  static func buildBlock<T>(_ part: T) -> T { part }
  static func buildEither<A, B>(first: A) -> Either<A, B> { .first(first) }
  static func buildEither<A, B>(second: B) -> Either<A, B> { .second(second) }
  static func buildOptional<T>(_ part: T?) -> T? { part }
  static func buildLimitedAvailability<T>(_ part: T) -> [T] { [part] }
}
@Shape func five(_ n: Int) -> some Any {
  switch n {
  case 0: 1
  case 1: "a"
  case 2: true
  case 3: 2.5
  default: UInt8(1)
  }
}
@Shape func available() -> some Any { if #available(macOS 10, *) { 1 } }
@Shape func unavailable() -> some Any { if #unavailable(macOS 10) { 1 } else { "a" } }
print(type(of: five(0)), type(of: available()), type(of: unavailable()))
