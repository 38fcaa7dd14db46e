// Checks variadic generic types, pack constraints and packs stored in properties.
struct Zip<each S: Sequence>: Sequence {
    let sources: (repeat each S)
    init(_ source: repeat each S) { sources = (repeat each source) }
    func makeIterator() -> AnyIterator<Int> { var n = 0; return AnyIterator { n += 1; return n < 3 ? n : nil } }
    var firsts: (repeat (each S).Element?) { (repeat Array(each sources).first) }
}
print(Zip([1], "ab").firsts, type(of: Zip([1], "ab")), Array(Zip()))
struct Row<each T> { var values: (repeat each T)
    func appending<U>(_ next: U) -> Row<repeat each T, U> { Row<repeat each T, U>(values: (repeat each values, next)) }
    static var count: Int { var n = 0; for _ in repeat (each T).self { n += 1 }; return n } }
let row = Row<Int, String>(values: (1, "a")).appending(2.5)
print(row.values, type(of: row).count)
func describe<each T: CustomStringConvertible>(_ item: repeat each T) -> [String] { var all: [String] = []; for x in repeat each item { all.append(x.description) }; return all }
func forward<each T: CustomStringConvertible>(_ item: repeat each T) -> [String] { describe(0, repeat each item, "end") }
print(forward(1, true), forward())
func apply<each A, each B>(_ f: repeat (each A) -> each B, to a: repeat each A) -> (repeat each B) { (repeat (each f)(each a)) }
print(apply({ (n: Int) in n + 1 }, { (s: String) in s.count }, to: 1, "abc"))
func values<Root, each V>(of root: Root, at path: repeat KeyPath<Root, each V>) -> (repeat each V) { (repeat root[keyPath: each path]) }
print(values(of: "abc", at: \.count, \.isEmpty))
func curry<each A, R>(_ f: @escaping (repeat each A) -> R) -> (repeat each A) -> [R] { { (a: repeat each A) in [f(repeat each a)] } }
