// Declarations that libraries use and small programs seldom do.

#if compiler(>=9.0) && laterCondition(yes)
#error("not reached")
#endif

prefix func ++ (value: inout Int) -> Int {
    value += 1
    return value
}
var counter = 1
print(++counter)

func attempt<T>(_ work: () -> T) -> String { "closure" }
func attempt<T>(_ work: @autoclosure () -> T) -> String { "value" }
print(attempt { 1 }, attempt(1))

private struct Token: Equatable { var text: String }
private func == (left: Token, right: Token) -> Bool { left.text.count == right.text.count }
print([Token(text: "a")] == [Token(text: "b")])

struct Worker {
    @inlinable init(after other: Worker?) {}
}

enum Wire {
    enum TAG: UInt8 { case LIST = 7, TEXT }
    static func name(_ byte: UInt8) -> String {
        switch byte {
        case TAG.LIST.rawValue: "list"
        case Wire.TAG.TEXT.rawValue: "text"
        default: "other"
        }
    }
}
print(Wire.name(7), Wire.name(8))

final class Listener { var latest: (Int?, (name: String?, size: Int?)) }
func unset() -> (Int?, Int?) {
    var pair: (Int?, Int?)
    pair.0 = 1
    return pair
}
print(Listener().latest, unset())

class Machine {
    func configure(_ change: (Machine) -> Void) { change(self) }
}
final class Lathe: Machine {
    override func configure(_ change: (Lathe) -> Void) { change(self) }
}
(Lathe() as Machine).configure { print(type(of: $0)) }

struct Rooms: Collection {
    struct Index: Comparable {
        let number: Int
        static func < (left: Index, right: Index) -> Bool { left.number < right.number }
    }
    var indices: [Index] { [startIndex] }
    var startIndex: Index { Index(number: 1) }
    var endIndex: Index { Index(number: 3) }
    func index(after index: Index) -> Index { Index(number: index.number + 1) }
    subscript(index: Index) -> Int { index.number * 100 }
}
print(Array(Rooms()), Rooms().indices.count)

let boxed = [1 as AnyObject, "two" as AnyObject, Listener() as AnyObject]
print(boxed[0] as? Int as Any, boxed[1] as? String as Any, boxed[2] is Listener)

func distinct<T>(_ rows: [[T]]) -> Set<[T]> { Set(rows) }
print(distinct([[1], [1]]))

func visit(_ numbers: [Int], _ body: (Int) throws -> Void) rethrows {
    func step(_ number: Int) throws { try body(number) }
    for number in numbers { try step(number) }
}
visit([1]) { print($0) }

struct Tree<Key> {
    struct Cell<Value> { var key: Key, value: Value }
    struct Branch {
        typealias Cell = Tree.Cell
        var cell: Cell<Int>
    }
}
print(type(of: Tree.Branch(cell: Tree.Cell(key: "a", value: 1)).cell))

protocol Fallback { associatedtype Value; static var value: Value { get } }
enum Empty<T>: Fallback { static var value: [T] { [] } }
@propertyWrapper struct Defaulted<Source: Fallback> {
    var wrappedValue = Source.value
}
typealias EmptyByDefault<T> = Defaulted<Empty<T>>

@propertyWrapper struct Marked<Value> {
    var wrappedValue: Value
    init(_ value: Value) { wrappedValue = value }
}
extension Marked where Value == Int? {
    init() { wrappedValue = nil }
    init(wrappedValue: _OptionalNilComparisonType, label: String) { self.init() }
}
struct Record {
    @EmptyByDefault var tags: [String]
    @Marked var id: Int
    @Marked(label: "size") var size: Int? = nil
}
print(Record(id: Marked(3)))

struct Huge: ExpressibleByIntegerLiteral {
    init(integerLiteral value: StaticBigInt) {
        print(value, value.signum(), value.bitWidth, value[0], value[1], value[9])
    }
}
let _: [Huge] = [0, -1, 255, 0xFFFF_FFFF_FFFF_FFFF, -0x8000_0000_0000_0000, -0x1_0000_0000_0000_0000]
let _: [Huge] = [340_282_366_920_938_463_463_374_607_431_768_211_457, -0x8000_0000_0000_0000_0000_0000_0000_0000_0000_0000_0000_0000]
func seven<T: ExpressibleByIntegerLiteral>() -> T { 7 }
_ = seven() as Huge
print(1_000_000_000_000_000_000_000_000_000_000_000_000_000_000 as Double)

for scalar in "aé€😀".unicodeScalars { print(scalar.utf8[0], Array(scalar.utf8), scalar.utf16[scalar.utf16.count - 1]) }
print(Unicode.ASCII.decode(Unicode.ASCII.EncodedScalar(65)), _isOptional(Int?.self), _isOptional(Int.self))

var settings: [String: Any?] = [:]
let label: String? = nil
settings["visible"] = label ?? true
print(settings["visible"] as Any)

func recast<T>(_ text: Substring?) -> T? { text as! T? }
print(recast(nil) as Substring?? as Any, recast("a") as Substring?? as Any)

struct Vertex: Hashable {
    var x = 1
    func hashValue(withPrecision precision: Int) -> Int { precision }
}
print(Set([Vertex(), Vertex()]).count)

enum Mode {
    case current
    @available(*, unavailable) case retired
}
switch Mode.current {
case .current: print("current")
}

protocol Stage<Input, Output> {
    associatedtype Input
    associatedtype Output
    associatedtype Body
    var body: Body { get }
    func run(_ input: Input) -> Output
}
extension Stage where Body == Never { var body: Never { fatalError() } }
extension Stage where Body: Stage, Body.Input == Input, Body.Output == Output {
    func run(_ input: Body.Input) -> Body.Output { body.run(input) }
}
struct Measure: Stage { func run(_ input: String) -> Int { input.count } }
struct Pipeline: Stage { var body: some Stage<String, Int> { Measure() } }
print(Pipeline().run("four"))

func size<T>(_ type: T.Type) -> Int { MemoryLayout<T>.size }
print([Int8.self, Double.self].map { (type: Any.Type) in _openExistential(type, do: size) })
func name<T>(_ value: T) -> String { "\(T.self)" }
print(_openExistential(1.5 as Any, do: name))

@rethrows protocol Source { func pull() throws -> Int }
struct Steady: Source { func pull() -> Int { 1 } }
struct Dry: Source, Error { func pull() throws -> Int { throw self } }
struct Doubled<Base: Source>: Source {
    let base: Base
    func pull() rethrows -> Int { try base.pull() * 2 }
}
print(Doubled(base: Doubled(base: Steady())).pull(), (try? Doubled(base: Doubled(base: Dry())).pull()) as Any)

struct Bounds<Limit> { let low: Limit }
extension Bounds: Equatable where Limit: Equatable {}
extension Bounds where Self: Equatable {
    func starts(at limit: Limit) -> Bool { low == limit }
}
print(Bounds(low: 1).starts(at: 1))

enum Languages {
    struct Swift: Hashable, Encodable { var version = 6 }
}
print(Languages.Swift() == Languages.Swift())

protocol Describer { func describe(_ type: String.Type) -> String }
struct Picky: Describer {
    func describe<T: Decodable>(_ type: T.Type) -> String { "plain" }
    func describe<T: Decodable & LosslessStringConvertible>(_ type: T.Type) -> String { "constrained" }
}
print((Picky() as any Describer).describe(String.self))

struct Lexer {
    var position = 0
    mutating func skip(over widths: [Int]) -> [Int] {
        var current: Int { widths[position] }
        position += current
        position += current
        return [1, 2].map { $0 * current }
    }
}
func counting(from start: Int) -> () -> Int {
    var count = start
    var next: Int {
        count += 1
        return count
    }
    return { next + next }
}
var lexer = Lexer()
print(lexer.skip(over: [1, 2, 0, 5]), counting(from: 1)())

struct Kind { static let `subscript` = "a name like any other" }
print(Kind.subscript)

struct Draft {
    var words: [String]
    init(words: [String]) { self.words = words }
    init(count: Int) {
        self.init(words: ["none"])
        guard count > 0 else { return }
        self.init(words: words + Array(repeating: "word", count: count))
    }
}
print(Draft(count: 0).words, Draft(count: 2).words)
