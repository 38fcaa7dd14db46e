// flags: -parse-as-library
enum Fault: Error { case negative(Int) }

func kind() -> String { "sync" }
func kind() async -> String { "async" }
func checked(_ value: Int) async throws(Fault) -> Int { if value < 0 { throw .negative(value) }; return value }
func show(_ value: @autoclosure () async throws -> Int) async rethrows { print(try await value()) }
func lend(_ work: () async -> Int) async -> Int { await withoutActuallyEscaping(work) { await $0() } }
func twice(_ work: @Sendable () async -> Int) async -> Int {
    async let first = work()
    return await first + { await work() }()
}

@propertyWrapper struct Kept { var wrappedValue: Int }

struct Settings {
    @Kept var port: Int
    init(path: String) async throws { port = try await checked(path.count) }
    var address: String { get async throws { "host:\(try await checked(port))" } }
    subscript(key: String) -> Int { get async { key.count } }
    mutating func reload() async {
        async let extra = self["ab"]
        port += await extra
    }
}

class Animal {
    var age: Int { get async { 1 } }
    func speak() async -> String { "..." }
}
final class Dog: Animal {
    override var age: Int { get async { 2 } }
    override func speak() async -> String { await super.speak() + "woof" }
}

struct Countdown: AsyncSequence, AsyncIteratorProtocol {
    var left: Int
    mutating func next() async -> Int? { left -= 1; return left < 0 ? nil : left }
    func makeAsyncIterator() -> Countdown { self }
}
struct Faulty: AsyncSequence, AsyncIteratorProtocol {
    mutating func next() async throws(Fault) -> Int? { throw .negative(-7) }
    func makeAsyncIterator() -> Faulty { self }
}
struct Doubled<Base: AsyncSequence>: AsyncSequence where Base.Element == Int {
    struct AsyncIterator: AsyncIteratorProtocol {
        var base: Base.AsyncIterator
        mutating func next() async rethrows -> Int? { try await base.next().map { $0 * 2 } }
    }
    let base: Base
    func makeAsyncIterator() -> AsyncIterator { AsyncIterator(base: base.makeAsyncIterator()) }
}
struct Pair<First: AsyncIteratorProtocol, Second: AsyncIteratorProtocol>: AsyncSequence, AsyncIteratorProtocol {
    var first: First, second: Second
    mutating func next() async rethrows -> (First.Element, Second.Element)? {
        guard let left = try await first.next(), let right = try await second.next() else { return nil }
        return (left, right)
    }
    func makeAsyncIterator() -> Pair { self }
}
extension AsyncSequence {
    func collect() async rethrows -> [Element] { try await reduce(into: []) { $0.append($1) } }
}

enum Request { @TaskLocal static var id: Int? }
@TaskLocal var depth = 1

func deadline<Timer: Clock>(_ instant: Timer.Instant, on clock: Timer) -> Bool { instant > clock.now }

final class Scratch {}
func sharing<Value: Sendable>(_ value: Value) -> String { "shared" }
func sharing<Value>(_ value: Value) -> String { "kept" }

extension Task {
    init(labelled label: String, _ work: @escaping @Sendable () async -> Success) where Failure == Never {
        self.init(operation: work)
    }
    init(labelled label: String, _ work: @escaping @Sendable () async throws -> Success) where Failure == any Error {
        self.init(operation: work)
    }
}

struct Ticket: ~Copyable {
    let seat: String
    consuming func redeem() async -> String { seat }
}

@main struct Program {
    static func main() async throws {
        print(await kind(), { kind() }())
        try await show(await checked(3))
        await show(await lend { 2 } + twice { 1 })
        var settings = try await Settings(path: "abc")
        await settings.reload()
        print(try await settings.address.uppercased())
        let animal: Animal = Dog()
        print(await animal.speak(), await animal.age)

        async let (first, second) = (checked(1), kind())
        async let failed = checked(-1)
        async let label: String? = kind()
        print(try await first, try await second, (try? await failed) ?? 0, await label ?? "")

        print(Countdown.Failure.self, Faulty.Failure.self, await Countdown(left: 2).collect())
        for try await value in Doubled(base: Countdown(left: 4)) where value > 2 { print(value) }
        do { for try await _ in Faulty() {} } catch { print(error) }
        let boxed: any AsyncSequence<Int, Never> = Countdown(left: 1)
        for await value in boxed { print(value) }

        let answer = await withCheckedContinuation { reply in Task { await Task.yield(); reply.resume(returning: 8) } }
        print(answer + 1, await Pair(first: Countdown(left: 1), second: Countdown(left: 2)).collect())
        print(deadline(.now + .seconds(1000), on: .continuous))
        print(sharing(1), sharing(Scratch()))
        var ticket: Ticket? = Ticket(seat: await Task(labelled: "seat") { "aisle" }.value)
        print(await ticket?.redeem() ?? "")
        ticket = nil
        await Request.$id.withValue(3) {
            await Task.yield()
            $depth.withValue(2) { print(Request.id ?? 0, depth) }
        }
    }
}
