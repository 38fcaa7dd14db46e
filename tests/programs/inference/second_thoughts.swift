// Expressions whose likeliest reading fails, so that a value must be widened or its context asked first.

protocol Shape { var corners: Int { get } }
protocol Polygon: Shape {}
struct Square: Polygon { var corners = 4 }
struct Triangle: Polygon {
    var corners = 3
    static var plain: Triangle { Triangle() }
    static func cut(_ count: Int) -> Triangle { Triangle(corners: 3 + count) }
}

var shapes: [any Shape] = []
let squares = [Square(), Square()]
shapes.append(contentsOf: squares)
shapes += squares.map { Triangle(corners: $0.corners - 1) }
shapes.insert(contentsOf: squares, at: 0)
var names: [String?] = [nil]
names.append(contentsOf: squares.map { "square \($0.corners)" })
print(shapes.map(\.corners), names)

func total(_ shapes: [any Shape]) -> Int { shapes.reduce(0) { $0 + $1.corners } }
print(total([.cut(2), Triangle(), .plain]))

func narrower(_ shape: any Shape) -> (any Polygon)? { shape as? any Polygon }
print(shapes.map { narrower($0) ?? $0 }.count)

struct Producer<Value> {
    let value: Value
    func map<Other>(_ transform: (Value) -> Other) -> Producer<Other> { Producer<Other>(value: transform(value)) }
}
let preferred: Producer<Int>? = Producer(value: 7)
let fallback = Producer<Int?>(value: nil)
let chosen = preferred?.map { $0 } ?? fallback
print(chosen.value as Any)

final class Gallery {
    var count: Int? = 2
    lazy var exhibits: [any Shape] = {
        guard let count = self.count else { return [] }
        var found: [any Shape] = []
        for _ in 0..<count { found.append(Square()) }
        return found
    }()

    func locked<T>(_ work: () -> T) -> T { work() }

    func take() -> Int {
        let (spare, size): (Square?, Int) = locked {
            if let count { return (nil, count) }
            return (Square(), 0)
        }
        return size + (spare?.corners ?? 0)
    }
}
print(Gallery().exhibits.count, Gallery().take())

func steps(up: Bool) -> [Int] {
    let moves: [(Int) -> Int] =
        switch up {
        case true: [{ $0.advanced(by: 1) }, { $0.advanced(by: 2) }]
        case false: [{ $0.advanced(by: -1) }]
        }
    return moves.map { $0(10) }
}
print(steps(up: true), steps(up: false))

postfix operator %
struct Percent { let amount: Double }
struct Length: ExpressibleByIntegerLiteral {
    var metres: Double
    init(integerLiteral: Int) { metres = Double(integerLiteral) }
    static func + (left: Length, right: Length) -> Length { left }
    static func + (left: Length, right: Percent) -> Length { Length(integerLiteral: Int(left.metres + left.metres * right.amount / 100)) }
}
extension BinaryInteger { static postfix func % (value: Self) -> Percent { Percent(amount: Double(value)) } }
let length: Length = 200
print((length + 10%).metres)

// A table of methods, of which only some throw.
struct Checks {
    func quiet() { print("quiet") }
    func loud() throws { print("loud") }
    static let all = [("quiet", quiet), ("loud", loud)]
}
for (_, check) in Checks.all { try check(Checks())() }

// Overloads that differ only in what they ask of their result.
protocol Blank { init() }
extension Int: Blank {}
func make<T>() -> T { fatalError() }
func make<T: Blank>() -> T { T() }
func make<T: Blank>() -> [T] { [T(), T()] }
func fill<T: Blank>(_: T.Type) -> (T, [T]) { (make(), make()) }
print(fill(Int.self))

func first<Root, Element>(_ root: Root, _ path: WritableKeyPath<Root, [Element]?>) -> Element? {
    if let elements = root[keyPath: path] { return elements.first }
    return nil
}
struct Holder { var numbers: [Int]? = [5] }
print(first(Holder(), \.numbers) as Any)

print(["a": [1]].map { (entry: (key: String, values: [Int])) in entry.values })

func stub<Result>(giving: @autoclosure () -> Result = ()) -> Result { giving() }
print(stub(), stub(giving: 3))

struct Index<Key: Hashable, Value> {
    var entries: [Key: Value] = [:]
    init() {}
    init<S: Sequence>(grouping values: S, by key: (S.Element) -> Key) where Value == [S.Element] {
        var made = Self()
        for value in values { made.entries[key(value), default: []].append(value) }
        self = made
    }
}
print(Index(grouping: 1...4) { $0 % 2 }.entries[0]!)

final class Reader {
    func read(_ text: String) -> Int { text.count }
    func keep(_ transform: (String) -> Int?) -> [Int] { ["ab", "c"].compactMap(transform) }
    func all() -> [Int] { keep { text -> Int in read(text) } }
}
print(Reader().all())

// The statements of a closure say what its parameter is.
struct Sink<Event> {
    let receive: (inout [Event]) -> Void
}
let sink = Sink { events in
    for step in 1...2 { events.append("step \(step)") }
    events.reverse()
}
print(type(of: sink))

func split(_ text: String) -> (String, Int) { (text, 2) }
func split(_ text: String) -> (String, Int, Int) { (text, 3, 3) }
let (_, parts) = split("")
print(parts)

func load() throws -> [Int] { [1] }
func load() throws -> [Int]? { [2] }
let loaded: [Int]? = try? load()
print(loaded as Any)

func generate<Element>(_ count: Int, using make: (Int) -> Element = { $0 }) -> [Element] { (0..<count).map(make) }
print(generate(2), generate(2) { "\($0)" })

// Only the statements of the closure tell these apart.
struct Setting<Value> {
    init(_ value: Value, parse: (String) -> Value) { print("whole") }
    init<T>(_ value: [T], parse: (String) -> T) where Value == [T] { print("each") }
}
_ = Setting<[Int]>([]) { text in
    let count = text.count
    return count
}

struct Point<T: ExpressibleByIntegerLiteral> {
    init(_ x: T, _ y: T) { print("generic") }
    init(_ x: T, _ y: Int64) { print("concrete") }
    static var origin: Point { Point(0, 0) }
}
_ = Point<Int>.origin

protocol Scalable: ExpressibleByIntegerLiteral { associatedtype Factor }
func * <S: Scalable>(left: S, right: S.Factor) -> S { left }
func * <S: Scalable>(left: S.Factor, right: S) -> S { right }
func * (left: Length, right: Length) -> Length { Length(integerLiteral: Int(left.metres * right.metres)) }
print((length * 2 * 2 * 2 * 2 * 2 * 2 * 2 * 2 * 2 * 2 * 2 * 2).metres)

protocol Ticker { var name: String { get } }
struct Quartz: Ticker { var name = "quartz" }
extension Ticker where Self == Quartz { static var quartz: Quartz { Quartz() } }
func tick<T: Ticker>(with ticker: T = .quartz) -> String { ticker.name }
print(tick())

struct Instant { let seconds: Double; static func now() -> Instant { Instant(seconds: 1) } }
extension Instant { static func + (start: Instant, delay: Double) -> Instant { Instant(seconds: start.seconds + delay) } }
func wait(until deadline: Instant?) { print(deadline?.seconds as Any) }
let delay = 0.5
wait(until: .now() + delay)

enum Season: String { case winter }
extension Optional where Wrapped: RawRepresentable, Wrapped.RawValue == String {
    static func == (left: Optional, right: String?) -> Bool { left?.rawValue == right }
}
let (season, seasonName) = (Season.winter, "winter")
print(season == seasonName)

func edit(number change: (inout Int) -> Void) { print("number") }
func edit(list change: (inout [Int]) -> Void) { print("list") }
edit { value in
    value.append(1)
    value.reverse()
}

class Model: Blank { required init() {} }
func decode<T: Blank>() throws -> T { T() }
let model: Model? = try? decode()
print(model != nil)

struct Format {
    let width: Int
    static func padded(to width: Int) -> Format { Format(width: width) }
    static let padded = Format.padded(to: 2)
}
print(Format.padded.width)

struct Field: ExpressibleByNilLiteral, Equatable {
    init(nilLiteral: ()) {}
}
func agree<T: Equatable>(_ first: T, _ second: T) -> String { "\(T.self) \(first == second)" }
print(agree(Field(nilLiteral: ()), nil), agree(delay, nil))

extension Result {
    typealias Value = Success
    typealias Success = Value
}
print(Result<Int, Never>.Value.self)
