// Checks statements, scopes and less usual forms of declarations in bodies.
struct Stack<T>: ExpressibleByArrayLiteral, CustomStringConvertible {
    private var items: [T]
    init(arrayLiteral items: T...) { self.items = items }
    var description: String { "\(items)" }
    mutating func push(_ item: T) { items.append(item) }
    @discardableResult mutating func pop() -> T? { items.popLast() }
}
indirect enum Json: ExpressibleByIntegerLiteral, ExpressibleByStringLiteral, ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral, ExpressibleByNilLiteral, ExpressibleByBooleanLiteral, ExpressibleByFloatLiteral {
    case null, bool(Bool), number(Double), text(String), list([Json]), object([(String, Json)])
    init(integerLiteral v: Int) { self = .number(Double(v)) }
    init(floatLiteral v: Double) { self = .number(v) }
    init(stringLiteral v: String) { self = .text(v) }
    init(booleanLiteral v: Bool) { self = .bool(v) }
    init(nilLiteral: ()) { self = .null }
    init(arrayLiteral v: Json...) { self = .list(v) }
    init(dictionaryLiteral v: (String, Json)...) { self = .object(v) }
}
let json: Json = ["a": [1, 2.5, nil, true], "b": ["c": "d"], "e": []]
print(json)
let anything: [String: Any] = ["a": 1, "b": [1, "x", [2.5]], "c": ["k": [1, 2]], "d": (1, "s")]
print(anything.keys.sorted().map { "\(anything[$0]!)" })
func scopes() {
    var stack: Stack = [1, 2]
    stack.push(3); stack.pop()
    lazy var expensive: Int = { print("once"); return 4 }()
    print(stack, expensive, expensive)
    var watched = 0 { willSet { print("will", newValue) } didSet { print("did", oldValue) } }
    watched += 2
    var doubled: Int { watched * 2 }
    var proxy: Int { get { watched } set { watched = newValue } }
    proxy = 7
    print(doubled)
    func later() -> Int { captured + 1 }
    let captured = 4
    print(later())
    func pad(_ s: String, to width: Int = captured) -> String { s + String(repeating: ".", count: width - s.count) }
    print(pad("a"), pad("a", to: 2))
    outer: for i in 0..<3 { for j in 0..<3 { if j == 2 { continue outer }; if i == 2 { break outer }; print(i, j, terminator: ";") } }
    found: do { if captured > 1 { break found }; print("no") }
    check: if captured > 1 { for _ in 0..<2 { break check }; print("no") }
    let label = if captured > 3 { "big" } else if captured > 1 { "mid" } else { "small" }
    let ratio: Double = switch captured { case 0: 0; case 1...3: 0.5; default: 1 }
    let maybe = if captured > 9 { 1 } else { nil as Int? }
    var later2: String
    later2 = switch label { case "big": "B"; default: "?" }
    later2 += "!"
    print(label, ratio, maybe as Any, later2)
    var (a, b) = (1, 2)
    (a, b) = (b, a + b)
    (a, _) = (9, 9)
    let ((p, q), r) = ((1, "x"), 2.0)
    print(a, b, p, q, r)
    for case let (i, x?) in [1, nil, 3].enumerated() where i > 0 { print(i, x) }
    for var k in 1...2 { k *= 2; print(k) }
    for x: Double in [1, 2] { print(x) }
    for (k, (m, n)) in zip(1..., [(1, 2)]) { print(k, m, n) }
    var iterator = (1...3).makeIterator()
    while let v = iterator.next(), v < 3 { print(v) }
    repeat { a -= 4 } while a > 0
    if case 1...5 = b, case let c = b * 2, c > 1 { print(c) }
    let pair: (Int?, String?) = (1, nil)
    switch pair { case (let x?, nil) where x > 0: print("pos"); fallthrough; case (nil, _): print("next"); default: break }
    switch (true, 3) { case (true, let v), (false, let v): print(v) }
    let f: ((Int) -> Int)? = { $0 + 1 }
    print(f?(1) as Any, f!(2), f.map { $0(3) } as Any)
    var table: [String: [Int]]? = [:]
    table?["a", default: []].append(1)
    table!["a"]?[0] += 1
    print(table as Any)
    var implicit: String! = "s"
    implicit += "t"
    let copy = implicit
    print(implicit.count, copy as Any, implicit == nil, implicit + "u")
    implicit = nil
    typealias Pair<T> = (T, T)
    let twins: Pair<Int> = (1, 2)
    struct Local { var v = 1; func twice() -> Int { v * 2 } }
    enum Mode { case on, off }
    print(twins, Local().twice(), Mode.on, [Mode.off].contains(.off))
    func generic<T: Comparable>(_ x: T, _ y: T) -> T { x < y && captured > 0 ? y : x }
    print(generic(1, 2), generic("a", "b"))
    defer { print("bye") }
    let hidden: some Sequence<Int> = [1, 2].lazy.map { $0 + 1 }
    print(Array(hidden))
}
scopes()
guard let first = Int("12"), first > 1 else { fatalError() }
func usesGuarded() -> Int { first + 1 }
print(usesGuarded())
struct Matrix { var g = [[0.0, 1], [2, 3]]; subscript(r: Int, c: Int) -> Double { get { g[r][c] } set { g[r][c] = newValue } } }
var m = Matrix(); m[0, 1] += 2; m[1, 0] = -m[0, 1] * 2; print(m)
precedencegroup Pipe { associativity: left higherThan: AssignmentPrecedence }
infix operator |>: Pipe
infix operator **: MultiplicationPrecedence
postfix operator %
func |> <A, B>(a: A, f: (A) -> B) -> B { f(a) }
func ** (a: Int, b: Int) -> Int { (0..<b).reduce(1) { r, _ in r * a } }
func ** (a: Double, b: Int) -> Double { (0..<b).reduce(1) { r, _ in r * a } }
postfix func % (a: Double) -> Double { a / 100 }
print(2 ** 3 + 1, 1.5 ** 2, 3 |> { $0 + 1 } |> String.init, 50%)
func withPointer(_ p: UnsafeMutablePointer<Int>) { p.pointee += 1 }
func sum(_ p: UnsafePointer<Int>, _ n: Int) -> Int { (0..<n).reduce(0) { $0 + p[$1] } }
var cell = 1, cells = [1, 2, 3]
withPointer(&cell); withPointer(&cells); print(cell, sum(cells, 3), sum([4, 5], 2))
func retry<T>(_ n: Int, _ body: () throws -> T) rethrows -> T { try body() }
print(retry(1) { 5 }, (try? retry(1) { () throws -> Int in throw CancellationFailure() }) as Any)
struct CancellationFailure: Error {}
func either(_ a: @autoclosure () -> Bool, _ b: @autoclosure () throws -> Bool) rethrows -> Bool { try a() || b() }
print(either(false, true))
func escapeless(_ f: (Int) -> Bool) -> [Int] { withoutActuallyEscaping(f) { g in Array([1, 2, 3].lazy.filter(g)) } }
print(escapeless { $0 > 1 })
