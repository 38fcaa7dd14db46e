// Every way out of a scope runs its `defer` blocks and destroys its variables, last first.
final class Token {
    let name: String
    init(_ name: String) { self.name = name }
    func touch() {}
    deinit { print("-", name) }
}
enum Failure: Error { case soft(Int), hard }

func check(_ n: Int) throws -> Int {
    if n == 3 { throw Failure.soft(n) }
    if n == 4 { throw Failure.hard }
    return n
}
func run(_ n: Int) throws -> Int {
    var log = ["start"]
    defer { print("outer", log) }
    outer: for i in 0..<3 {
        defer { log.append("i\(i)") }
        for j in 0..<3 {
            defer { log.append("j\(j)") }
            if j == n { continue outer }
            if i + j == n + 2 { break outer }
            do {
                defer { log.append("do") }
                _ = try check(n)
            } catch Failure.soft(let code) where code > 2 {
                return -code
            }
        }
    }
    return log.count
}
for n in 0...4 {
    do { print(try run(n)) } catch { print("caught", error) }
}
func conditional(_ flag: Bool) {
    var slot: Token
    if flag { slot = Token("maybe") }
    for i in 0..<2 { slot = Token("loop \(i)") }
    slot = Token("last")
    slot.touch()
}
conditional(true)
conditional(false)
func onceInLoop() -> Int {
    let found: Int
    var n = 1
    while true {
        if n * n > 50 { found = n; break }
        n += 1
    }
    return found
}
print(onceInLoop())
func capturedLater(_ flag: Bool) -> () -> String {
    var text: String
    guard flag else { return { "none" } }
    text = "some"
    return { text += "!"; return text }
}
let next = capturedLater(true)
print(next(), next(), capturedLater(false)())
func resultBeforeDefer() -> [Int] {
    var values = [1]
    defer { values.append(2) }
    return values
}
print(resultBeforeDefer())
func typed(_ n: Int) throws(Failure) -> Int {
    guard n > 0 else { throw .soft(n) }
    return n
}
do { _ = try typed(-2) } catch { print(error) }
print((try? typed(0)) ?? 9, try! typed(1))
func halfBuilt() {
    do { _ = try [Token("a"), Token("b\(check(4))")] } catch { print("array", error) }
}
halfBuilt()
block: do {
    var n = 0
    repeat {
        n += 1
        if n == 2 { continue }
        if n == 4 { break block }
        print("n", n)
    } while n < 9
}
