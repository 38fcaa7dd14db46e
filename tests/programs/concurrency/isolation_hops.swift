// flags: -swift-version 6
// Each `preconditionIsolated` traps if the compiler left out a hop.
@globalActor actor Disk { static let shared = Disk() }

func elsewhere() async { await Task.yield() }
func failElsewhere() async throws { await Task.yield(); throw CancellationError() }
func place(_ actor: isolated (any Actor)? = #isolation) -> String { actor.map { "\(type(of: $0))" } ?? "nowhere" }

func go(to actor: isolated (any Actor)? = nil) async {}

protocol Counting {
    var count: Int { get async }
    func add(_ amount: Int) async -> Int
}

actor Counter: Counting {
    let name: String
    var count = 0

    init(name: String) { self.name = name }

    init(waitingFor name: String) async {
        await elsewhere()
        self.name = name
        preconditionIsolated()
    }

    init() async { await self.init(waitingFor: "delegated") }

    func add(_ amount: Int) -> Int { preconditionIsolated(); count += amount; return count }
    subscript(offset: Int) -> Int { preconditionIsolated(); return count + offset }
    func visit<Result: Sendable>(_ body: (isolated Counter) -> Result) -> Result { body(self) }

    func wander() async -> [String] {
        do { try await failElsewhere() } catch { preconditionIsolated() }
        let closure = { await elsewhere(); self.preconditionIsolated() }
        await closure()
        func local() async { await elsewhere(); preconditionIsolated() }
        await local()
        await go()
        preconditionIsolated()
        await stay { self.preconditionIsolated() }
        let inherited = Task { await elsewhere(); return name + place() }
        return [place(), await inherited.value, await Task { place() }.value]
    }
}

nonisolated(nonsending) func stay(_ check: () -> Void) async { await elsewhere(); check() }

@Disk final class Journal: Counting {
    var count = 0
    nonisolated init() {}
    func add(_ amount: Int) -> Int { Disk.preconditionIsolated(); count += amount; return count }
}

func total(_ counting: some Counting) async -> Int { await counting.add(2) + counting.count }
func drain(_ counter: isolated Counter) async { await elsewhere(); counter.preconditionIsolated(); counter.count = 0 }

let counter = await Counter()
print(counter.name, await counter.add(1), await counter[10], await counter.visit { $0.count }, place())
print(await counter.wander(), await total(counter), await total(Journal()))
await drain(counter)
MainActor.preconditionIsolated()

let maybe: Counter? = counter
print(await maybe?.add(await counter.add(1)) ?? 0)
let journal = Journal()
let isolated: @Disk (Int) -> Int = { journal.add($0) }
let converted: (Int) async -> Int = isolated
print(await isolated(1), await converted(2), await Task { @Disk in place() }.value)

@Disk final class Handle {
    let name: String
    let closed: AsyncStream<String>.Continuation
    init(_ name: String, _ closed: AsyncStream<String>.Continuation) { (self.name, self.closed) = (name, closed) }
    isolated deinit { Disk.preconditionIsolated(); closed.yield(name); closed.finish() }
}
let (names, closed) = AsyncStream.makeStream(of: String.self)
_ = await Handle(String(repeating: "handle", count: 4), closed)
for await name in names { print(name) }
