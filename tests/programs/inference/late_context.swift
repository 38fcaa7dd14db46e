// Checks inference in which information flows from a later part of an expression to an earlier one.
func group<S: Sequence, K: Hashable>(_ s: S, by key: (S.Element) -> K) -> [K: [S.Element]] { Dictionary(grouping: s, by: key) }
print(group("hello") { $0 == "l" }[true]!)
func digit(_ byte: UInt8) -> Bool { switch byte { case .init(ascii: "0") ... .init(ascii: "9"): true; default: false } }
print(digit(50), digit(7), (0..<3).map { UInt64.max - $0 })
func read<T>(_ body: (Int) -> T) -> T { body(1) }
func find() -> Int?? { read { n in guard n > 0 else { return .some(nil) }; return n } }
var values = [1, 2]
_ = { $0 = $0 + 5 }(&values[1])
func length<T>(_ list: [T]) -> Int { list.count }
print(find() as Any, values, length([]))
enum Rank: Comparable { case two, jack, queen, king }
print([Rank.two, .queen].filter { (.jack ... .king).contains($0) })
class Node { var children: [String: Node] = [:]; func touch() -> Self { self } }
final class Folder: Node { override func touch() -> Self { super.touch() } }
let deepest = ["a"].reduce(Folder()) { (node: Node, name) in
    let child = node.children[name] ?? Node()
    return child
}
func resolve<T: Node>(_ node: Node, as kind: T.Type = Node.self) -> T? { node as? T }
print(type(of: deepest), resolve(deepest) != nil, resolve(deepest, as: Folder.self) != nil, Set<AnyHashable>([1, 1.0, UInt8(1), "1"]).count)
protocol Command { func run(_ n: inout Int) }
struct Edit: Command { let body: (inout Int) -> Void; func run(_ n: inout Int) { body(&n) } }
extension Command where Self == Edit { static func edit(_ body: @escaping (inout Int) -> Void) -> Edit { Edit(body: body) } }
func perform(_ command: some Command) -> Int { var n = 1; command.run(&n); return n }
print(perform(.edit { $0 += 2 }), type(of: "ab".dropFirst() + "!"))
func first(_ p: UnsafeRawPointer?) -> UInt8 { p?.load(as: UInt8.self) ?? 0 }
var bytes: [UInt8] = [9]
print(bytes.withUnsafeMutableBufferPointer { first($0.baseAddress) })
func depth(_ list: [Any?]) -> Int { 1 + (list.compactMap { ($0 as? [Any?]).map(depth) }.max() ?? 0) }
func doubled(_ list: [Int], _ f: (Int) throws -> Int) rethrows -> [Int] { try list.map(f).map { try f($0) } }
print(depth([0, [[nil]], nil]), doubled([1]) { $0 * 2 })
func sync<T>(_ body: () -> T) -> T { body() }
var cache = [1: 2], tries = 0
func clear(_ all: Bool) { sync { if all { cache.removeAll() } else { cache.removeValue(forKey: 1) } } }
again: do {
    tries += 1
    if tries < 3 { continue again }
}
let handlers: [String: () throws -> Int] = [:]
func fallback() -> (() throws -> Int)? { nil }
clear(false)
print(cache, tries, (handlers["a"] ?? fallback()) == nil)
let entries: [(name: String, value: Int)] = [("a", 1), ("a", 2)]
print(Dictionary(entries) { $0 + $1 }, Dictionary(uniqueKeysWithValues: ["b": 1].map { $0 }), Array(entries).count)
