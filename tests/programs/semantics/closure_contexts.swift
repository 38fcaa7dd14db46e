// Closures and local functions in initializers, accessors, generic code and loops.
struct Failure: Error { let code: Int }
struct Stats {
    var total = 0
    let scale: Int
    var labels: [String]
    init(_ values: [Int]) {
        scale = values.count
        labels = []
        values.forEach { total += $0 * scale }
        func label(_ n: Int) { labels.append("#\(n * scale)") }
        values.forEach(label)
    }
    mutating func twice(_ step: (inout Stats) throws -> Void) rethrows { try step(&self); try step(&self) }
    var doubled: [String] { func both(_ s: String) -> [String] { [s, s + "\(scale)"] }; return labels.flatMap(both) }
}
var stats = Stats([1, 2])
stats.twice { $0.total += 1 }
print(stats, stats.doubled)
do { try stats.twice { $0.total = 0; throw Failure(code: 3) } } catch let failure as Failure { print(failure.code, stats.total) }

class Button {
    var taps = 0
    var handlers: [() -> String] = []
    lazy var title: () -> String = { [unowned self] in "taps \(taps)" }
    init() { handlers.append { [weak self] in self?.tap() ?? "gone" } }
    func tap() -> String { taps += 1; return "tap \(taps)" }
    deinit { print("button gone") }
}
final class Loud: Button {
    override func tap() -> String { let inherited = { super.tap() }; return inherited().uppercased() }
}
func press() -> () -> String {
    let button: Button = Loud()
    let bound = button.tap
    print(button.handlers[0](), bound(), Button.tap(button)(), button.title())
    return button.handlers[0]
}
print(press()())

func memoize<A: Hashable, R>(_ body: @escaping ((A) -> R, A) -> R) -> (A) -> R {
    var cache: [A: R] = [:]
    func run(_ a: A) -> R {
        if let known = cache[a] { return known }
        let result = body(run, a)
        cache[a] = result
        return result
    }
    return run
}
let fibonacci = memoize { (again: (Int) -> Int, n: Int) in n < 2 ? n : again(n - 1) + again(n - 2) }
print(fibonacci(60))
func recursive() {
    var factorial: ((Int) -> Int)!
    factorial = { $0 < 2 ? 1 : $0 * factorial($0 - 1) }
    print(factorial(5))
    factorial = nil
    let label: String
    if stats.total == 0 { label = "zero" } else { label = "other" }
    let show = { label + "!" }
    print(show())
    var pair = (a: [1], b: 2)
    let bump = { pair.a.append(pair.b); pair.b += 1 }
    bump(); bump()
    print(pair)
    var observed = 1 { didSet { print("observed", oldValue, observed) } }
    observed += 1
    lazy var expensive = { () -> Int in print("once"); return observed }()
    print(expensive + expensive)
}
recursive()
func log(_ text: @autoclosure () throws -> String, if flag: Bool) rethrows { if flag { print(try text()) } }
func later(_ value: @autoclosure @escaping () -> Int) -> () -> Int { value }
func risky(_ n: Int) throws -> Int { if n > 1 { throw Failure(code: n) }; return n }
func operators() throws {
    var n = 1
    let read = later(n * 10)
    n = 2
    log("read \(read())", if: true)
    let none: Int? = nil
    print(try none ?? risky(1), try n > 5 && risky(n) > 0, none ?? none ?? { n }())
    _ = try n < 0 || risky(n) > 0
}
do { try operators() } catch { print(error) }
var jobs: [() -> Int] = []
var index = 0
while index < 3 {
    var local = index
    jobs.append { local += 10; return local + index }
    index += 1
}
switch Optional([1]) {
case var list? where { list.count == 1 }(): jobs.append { list.append(0); return list.count }
default: break
}
print(jobs.map { $0() }, jobs.map { $0() })
