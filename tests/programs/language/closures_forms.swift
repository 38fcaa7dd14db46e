// Checks capture lists, escaping autoclosures, recursion, currying and closures in defaults.
final class Counter { var n = 0; lazy var bump: () -> Int = { [unowned self] in n += 1; return n }
    func later(_ f: @escaping () -> Void) -> () -> Void { f }
    func all() -> [() -> Void] { [later { [self] in n += 10 }, later { [weak self] in guard let self else { return }; n += 100 }, later { [weak me = self, k = n + 1] in me?.n += k }] }
    func nested() -> Int { func inner() -> Int { n }; return [1].map { _ in inner() + n }[0] } }
let c = Counter(); _ = c.bump(); c.all().forEach { $0() }; print(c.n, c.nested())
var queue: [() -> Int] = []
func enqueue(_ v: @autoclosure @escaping () -> Int) { queue.append(v) }
func forward(_ v: @autoclosure () -> Int = 40 + 2, then g: (Int) -> Int = { $0 }) -> Int { g(v()) }
var seed = 1; enqueue(seed * 2); seed = 5; print(queue[0](), forward(), forward(1) { $0 + 1 }, forward(then: -))
func fix<A, B>(_ f: @escaping (@escaping (A) -> B) -> (A) -> B) -> (A) -> B { { f(fix(f))($0) } }
print(fix { fact in { $0 < 2 ? 1 : $0 * fact($0 - 1) } }(5))
let sum = { (xs: Int...) in xs.reduce(0, +) }
let swapper: (inout Int, inout Int) -> Void = { swap(&$0, &$1) }
var a = 1, b = 2; swapper(&a, &b); print(sum(1, 2, 3), sum(), a, b)
func variadic(_ xs: String...) -> Int { xs.count }
let ref = variadic; print(ref("a", "b"))
struct Machine { var state = 0; var onChange: ((_ old: Int, _ new: Int) -> Void)?; mutating func set(_ v: Int) { onChange?(state, v); state = v }
    mutating func twice(_ f: (inout Machine) -> Void) { (0..<2).forEach { _ in f(&self) } }; static func make(_ n: Int) -> Machine { Machine(state: n) } }
var m = Machine { print($0, $1) }; m.twice { $0.set($0.state + 1) }
print([1].map(Machine.make)[0].state, String.uppercased("a")(), ["b"].map(String.uppercased).map { $0() }, Int.advanced(by:)(1)(2))
let table: [String: (Double) -> Double] = ["sq": { $0 * $0 }, "neg": (-), "abs": abs, "root": Double.squareRoot(_:) ]
print(table.keys.sorted().map { table[$0]!(4) })
extension Double { static func squareRoot(_ d: Double) -> Double { d.squareRoot() } }
let value: Int = { var t = 0; for i in 1...3 { t += i }; return t }()
let nothing: () -> Int? = { nil }, never: () -> Int = { fatalError() }, void: (Int) -> Void = { _ in }
let optionalCall: (() -> Void)? = nil
print(value, nothing() as Any, void(1), optionalCall?() as Any, type(of: never))
