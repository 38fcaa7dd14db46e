// Locals of every shape survive suspensions; defers and deinits run in order.
final class Noisy { let n: Int; init(_ n: Int) { self.n = n }; deinit { print("deinit", n) } }
struct Handle: ~Copyable { let id: Int; deinit { print("closed", id) }; borrowing func read() async -> Int { await Task.yield(); return id }; consuming func close() async { await Task.yield() } }
enum Shape { case circle(Double), named(String, [Int]), none }
struct Stop: Error {}
func grow(_ values: inout [String], _ n: inout Int) async { for _ in 0..<3 { await Task.yield(); n += 1; values.append("a rather long string \(n)") } }
func unwind(_ level: Int) async throws { let noisy = Noisy(level); defer { print("defer", noisy.n) }; await Task.yield(); if level == 3 { throw Stop() }; try await unwind(level + 1) }
func mixed<each T>(_ value: repeat each T) async -> (repeat each T) { await Task.yield(); return (repeat each value) }
func main() async {
    var (values, n) = ([String](), 0), table = ["k": [String]()]
    let shapes: [Shape] = [.circle(1.5), .named("a name that is not small", [1]), .none], vector = SIMD4<Float>(1, 2, 3, 4), wide = Int128.max, any: Any = (1, "x")
    let bump = { n += 100 }
    await grow(&values, &n); bump()
    await grow(&table["k", default: []], &n)
    outer: for shape in shapes {
        switch shape {
        case .circle(let r) where await Task { r > 1 }.value: print("big", r)
        case let .named(name, list): await Task.yield(); print(name, list); continue outer
        default: break outer
        }
    }
    print(values.last!, table, vector * 2, wide, any, await mixed(1, "two", 3.0))
    try? await unwind(1)
    let handle = Handle(id: 7)
    print("read \(await handle.read()) and \(await handle.read())")
    await handle.close()
    var optional: Int? = nil
    if optional == nil { optional = await Task { 4 }.value }
    repeat { optional! -= 1 } while await Task { [optional] in optional! > 0 }.value
    print(optional!)
}
await main()
