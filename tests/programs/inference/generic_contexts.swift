// Checks overloads, generic contexts and conversions that depend on ranking.
protocol Container { associatedtype Item; var items: [Item] { get } }
struct Bag<Item>: Container { var items: [Item] }
extension Container where Item: Numeric { var total: Item { items.reduce(0, +) } }
extension Container where Item == String { var total: String { items.joined() } }
extension Container { func map2<U>(_ f: (Item) -> U) -> Bag<U> { Bag(items: items.map(f)) } }
print(Bag(items: [1, 2]).total, Bag(items: ["a", "b"]).total, Bag(items: [1]).map2 { Double($0) / 2 }.total)
func mean<C: Collection>(_ c: C) -> C.Element where C.Element: FloatingPoint { c.reduce(0, +) / C.Element(c.count) }
func gcd<T: BinaryInteger>(_ a: T, _ b: T) -> T { b == 0 ? a : gcd(b, a % b) }
func clamp<T: Comparable>(_ v: T, to r: ClosedRange<T>) -> T { min(max(v, r.lowerBound), r.upperBound) }
func rotl<T: FixedWidthInteger>(_ x: T, _ k: Int) -> T { (x << k) | (x >> (T.bitWidth - k)) }
func lerp<T: BinaryFloatingPoint>(_ a: T, _ b: T, _ t: T) -> T { a + (b - a) * t * 0.5 * 2 }
print(mean([1, 2]), gcd(12, 18), gcd(UInt8(4), 6), clamp(5, to: 0...2.5), rotl(UInt8(129), 1), lerp(0, 10, 0.25))
extension Sequence { func sorted<V: Comparable>(by key: KeyPath<Element, V>) -> [Element] { sorted { $0[keyPath: key] < $1[keyPath: key] } }
    func sum<V: AdditiveArithmetic>(_ f: (Element) -> V) -> V { reduce(.zero) { $0 + f($1) } } }
extension Sequence where Element: Hashable { var uniqued: [Element] { var seen = Set<Element>(); return filter { seen.insert($0).inserted } } }
extension Collection { func chunks(_ n: Int) -> [SubSequence] { isEmpty ? [] : [prefix(n)] + dropFirst(n).chunks(n) } }
extension Array where Element: Comparable { var peak: Element? { self.max() }; func floor(_ e: Element) -> [Element] { map { Swift.max($0, e) } } }
extension Optional where Wrapped == String { var orEmpty: String { self ?? "" } }
extension Dictionary where Value: RangeReplaceableCollection { mutating func add(_ e: Value.Element, to k: Key) { self[k, default: Value()].append(e) } }
var groups: [Int: String] = [:]; groups.add("x", to: 1)
print(["bb", "a"].sorted(by: \.count), ["bb", "a"].sum(\.count), [1, 1, 2].uniqued, "abcde".chunks(2), [1, 5].floor(3), groups[2].orEmpty, groups)
struct Parser<A> {
    let run: (inout Substring) -> A?
    func map<B>(_ f: @escaping (A) -> B) -> Parser<B> { .init { run(&$0).map(f) } }
    func flatMap<B>(_ f: @escaping (A) -> Parser<B>) -> Parser<B> {
        Parser<B> { input in
            let saved = input
            guard let a = self.run(&input), let b = f(a).run(&input) else { input = saved; return nil }
            return b
        }
    }
    static func always(_ a: A) -> Self { Self { _ in a } }
}
extension Parser where A == Int { static let digit = Self { s in s.popFirst()?.wholeNumberValue } }
func zip<A, B>(_ a: Parser<A>, _ b: Parser<B>) -> Parser<(A, B)> { a.flatMap { x in b.map { (x, $0) } } }
var input = "123"[...]
print(zip(.digit, .digit).map(+).flatMap { $0 > 2 ? .always("big") : .always("small") }.run(&input) as Any, zip([1], [2]).map(*))
struct Flags: OptionSet { let rawValue: UInt8; static let a = Flags(rawValue: 1 << 0), b = Flags(rawValue: 1 << 1); static let all: Flags = [.a, .b] }
var flags: Flags = []; flags.insert(.a); flags.formUnion([.b])
print(flags == .all, flags.contains([.a, .b]), flags.subtracting(.a) == [.b], flags != [])
enum Failure: Error, Equatable { case bad(String), worse }
func parse(_ s: String) -> Result<Int, Failure> { Int(s).map { .success($0) } ?? .failure(.bad(s)) }
print(["1", "x"].map(parse).map { r in r.flatMap { $0 > 0 ? .success(Double($0)) : .failure(.worse) } })
print(parse("x") == .failure(.bad("x")), (try? parse("2").get()) ?? 0)
let outcome = ["1", "2"].map { text -> (Int, Bool) in
    guard case .success(let v) = parse(text) else { return (0, false) }
    return (v, true)
}
let names = [1, 2, 3].compactMap { n in
    if n == 2 { return nil }
    return "n\(n)"
} as [String]
let sizes = [1, 20].map { n in
    switch n { case ..<10: "small"; default: "large" }
}
print(outcome, names, sizes)
class Base { required init() {}; class func make() -> Self { self.init() }; func id() -> String { "base" }; static func == (a: Base, b: Base) -> Bool { true } }
class Sub: Base { override func id() -> String { "sub" } }
let makers: [() -> Base] = [Base.init, Sub.init, Sub.make]
let kinds = [Base.self, Sub.self]
let widen: (Sub) -> Any = { (b: Base) -> String in b.id() }
print(makers.map { $0().id() }, kinds.map { $0.init().id() }, widen(Sub()), Sub() == Base())
struct Meters: ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral, Comparable { var v: Double
    init(integerLiteral n: Int) { v = Double(n) }; init(floatLiteral d: Double) { v = d }
    static func < (a: Self, b: Self) -> Bool { a.v < b.v }
    static func + (a: Self, b: Self) -> Self { .init(floatLiteral: a.v + b.v) }
    static prefix func - (a: Self) -> Self { .init(floatLiteral: -a.v) } }
let height: Meters = 1 + 2.5
print(height, height > 3, -height + 1, max(height, 9), (1...5 as ClosedRange<Meters>).contains(height))
extension String.StringInterpolation { mutating func appendInterpolation(hex n: Int, width: Int = 2) { appendLiteral(String(repeating: "0", count: width - 1) + String(n, radix: 16)) } }
print("\(hex: 10) \(hex: 11, width: 3) \([1, 2].map { "\($0 * 2)!" })")
func describe(_ v: Int) -> String { "int" }
func describe(_ v: some StringProtocol) -> String { "text" }
func describe<T>(_ v: [T]) -> String { "list of " + String(describing: T.self) }
func describe<T>(_ v: T?) -> String { "optional" }
print(describe(1), describe("a"), describe([1.5]), describe(Int("1")), describe([[1]]))
let grid = ["ab", "cd"].map(Array.init)
let neighbours = { (r: Int, c: Int) in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)].filter { grid.indices ~= $0.0 && grid[0].indices ~= $0.1 } }
print(neighbours(0, 0).map { grid[$0][$1] }, grid.map { String($0) })
var heap = [(cost: Int, node: Int)](); heap.append((3, 1)); heap += [(1, 2)]
heap.sort(by: <); heap.sort { $0.node > $1.node }; print(heap, heap.min { $0.cost < $1.cost }!.node)
let lookup: [Character: (dx: Int, dy: Int)] = ["u": (0, -1), "d": (0, 1)]
print("udd".compactMap { lookup[$0] }.reduce((x: 0, y: 0)) { ($0.x + $1.dx, $0.y + $1.dy) })
var counts = [String: Int](); counts["a"] = (counts["a"] ?? 0) + 1; counts["a"]! *= 3; counts["b"]? += 1
print(counts, counts.values.map { Double($0) }.reduce(0, +) / 2, counts.isEmpty ? "-" : counts.map { "\($0.key)=\($0.value)" }[0])
let anys: [Any?] = [1, nil, "s", [1]]
print(anys.map { $0.map { "\($0)" } ?? "nil" }, anys.compactMap { $0 as? Int }, anys.filter { $0 == nil }.count)
let hashables: [AnyHashable: Int] = [1: 1, "a": 2]
print(hashables["a"] as Any, hashables[1] as Any, hashables.keys.contains(2))
