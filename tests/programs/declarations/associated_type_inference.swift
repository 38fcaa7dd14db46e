// Users' own sequences, collections, literals and numbers get the associated types that swiftc infers.
struct Countdown: Sequence, IteratorProtocol {
    var n: Int
    mutating func next() -> Int? {
        if n == 0 { return nil }
        n -= 1
        return n + 1
    }
}
print(Array(Countdown(n: 3)), Countdown.Element.self, Countdown.Iterator.self)
struct Ring<T>: RandomAccessCollection {
    var items: [T]
    var startIndex: Int { 0 }
    var endIndex: Int { items.count }
    subscript(key: String) -> T? { nil }
    subscript(i: Int) -> T { items[i] }
}
print(
    Ring<String>.Indices.self, Ring<String>.SubSequence.self, Ring<String>.Iterator.self,
    Ring<String>.Element.self)
print(Array(Ring(items: [1, 2, 3]).reversed()))
struct Words: Collection {
    let text: [String]
    struct Index: Comparable {
        let raw: Int
        static func < (a: Index, b: Index) -> Bool { a.raw < b.raw }
    }
    var startIndex: Index { Index(raw: 0) }
    var endIndex: Index { Index(raw: text.count) }
    func index(after i: Index) -> Index { Index(raw: i.raw + 1) }
    subscript(i: Index) -> String { text[i.raw] }
}
print(Words.Indices.self, Words(text: ["a", "b"]).map { $0 + "!" })
struct Wrap<Base: Collection>: Collection {
    let base: Base
    var startIndex: Base.Index { base.startIndex }
    typealias Index = Base.Index
    var endIndex: Index { base.endIndex }
    func index(after i: Index) -> Index { base.index(after: i) }
    subscript(i: Index) -> Base.Element { base[i] }
    func firstTwo() -> [Element] { Array(prefix(2)) }
}
extension Wrap: BidirectionalCollection where Base: BidirectionalCollection {
    func index(before i: Index) -> Index { base.index(before: i) }
}
print(Wrap(base: "hello").firstTwo(), Wrap(base: [1, 2, 3]).last!)
struct Bag: Sequence {
    var d: [String: Int]
    func makeIterator() -> some IteratorProtocol<(key: String, value: Int)> { d.makeIterator() }
}
for (k, v) in Bag(d: ["a": 1]) { print(k, v) }
struct Gen: Sequence {
    func makeIterator() -> AnyIterator<Int> {
        var i = 0
        return AnyIterator {
            i += 1
            return i < 4 ? i : nil
        }
    }
}
print(Gen().reduce(0, +))
struct Opts: OptionSet {
    let rawValue: UInt8
    static let a = Opts(rawValue: 1), b = Opts(rawValue: 2)
    static let all: Opts = [.a, .b]
}
print(Opts.all.contains(.a), Opts.all.rawValue, Opts.Element.self)
struct Name: ExpressibleByStringLiteral, Hashable {
    let s: String
    init(stringLiteral v: String) { s = v }
}
let n: Name = "x"
print(n, Name.UnicodeScalarLiteralType.self)
struct Day: Strideable {
    let n: Int
    func distance(to o: Day) -> Int { o.n - n }
    func advanced(by k: Int) -> Day { Day(n: n + k) }
}
for d in Day(n: 1)..<Day(n: 3) { print(d) }
struct Stack<Element>: ExpressibleByArrayLiteral, Sequence {
    var a: [Element]
    init(arrayLiteral e: Element...) { a = e }
    struct Iterator: IteratorProtocol {
        var a: [Element]
        mutating func next() -> Element? { a.popLast() }
    }
    func makeIterator() -> Iterator { Iterator(a: a) }
}
let st: Stack = [1, 2]
print(Array(st))
struct Buf: RangeReplaceableCollection, MutableCollection, RandomAccessCollection {
    var a: [Int] = []
    init() {}
    var startIndex: Int { 0 }
    var endIndex: Int { a.count }
    subscript(i: Int) -> Int {
        get { a[i] }
        set { a[i] = newValue }
    }
    mutating func replaceSubrange<C: Collection>(_ r: Range<Int>, with c: C) where C.Element == Int {
        a.replaceSubrange(r, with: c)
    }
}
var b = Buf([3, 1, 2])
b.append(0)
b.sort()
print(b.a)
struct V: AdditiveArithmetic {
    var x: Int
    static var zero: V { V(x: 0) }
    static func + (a: V, b: V) -> V { V(x: a.x + b.x) }
    static func - (a: V, b: V) -> V { V(x: a.x - b.x) }
}
var v = V.zero
v += V(x: 2)
print(v)
final class U: Identifiable {}
struct W: Identifiable { let id = 5 }
print(U.ID.self, W.ID.self)
struct Doubles<Element>: IteratorProtocol {
    var items: [Element]
    mutating func next() -> (Element, Element)? { items.popLast().map { ($0, $0) } }
}
print(Array(IteratorSequence(Doubles(items: [1, 2]))))
final class Legacy: Hashable {
    var hashValue: Int { 7 }
    static func == (a: Legacy, b: Legacy) -> Bool { true }
}
print(Set([Legacy(), Legacy()]).count)
