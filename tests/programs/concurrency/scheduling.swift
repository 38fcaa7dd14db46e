// What the executor promises: progress beside tasks that never suspend, deep recursion, and fair actors.

import Synchronization

actor Flag {
    private(set) var isSet = false
    func set() { isSet = true }
}

/// The main actor and the timers go on, however many tasks spin.
@MainActor func spinners() async throws {
    let tasks = (0..<6).map { _ in Task.detached { while !Task.isCancelled {} } }
    try await Task.sleep(nanoseconds: 5_000_000)
    tasks.forEach { $0.cancel() }
    for task in tasks { await task.value }
    print("spinners stopped")
}

/// A task runs although its maker never suspends.
@MainActor func blockedMaker() {
    let done = Box()
    Task.detached { done.value.store(true, ordering: .releasing) }
    while !done.value.load(ordering: .acquiring) {}
    print("task ran beside its maker")
}

final class Box: Sendable { let value = Atomic(false) }

/// A loop that does nothing but ask an actor lets others change it.
func polling() async {
    let flag = Flag()
    Task { await flag.set() }
    while await !flag.isSet {}
    print("flag seen")
}

func depth(_ level: Int, yieldingAt bottom: Int) async -> Int {
    if level == bottom { await Task.yield() }
    return level == 0 ? 0 : await depth(level - 1, yieldingAt: bottom) + 1
}

struct Wide { var a = 1, b = 2.5, c = "three", d = [4], e = (5, 6, 7, 8) }

/// Arguments in memory, results in memory and `inout` all outlast a suspension.
func widen(_ wide: inout Wide, by other: Wide) async throws -> Wide {
    let before = wide
    await Task.yield()
    wide.a += other.a
    wide.d += other.d
    await Task.yield()
    if wide.a > 3 { throw CancellationError() }
    return before
}

func priorities() async {
    let (started, start) = AsyncStream.makeStream(of: Void.self), (release, go) = AsyncStream.makeStream(of: Void.self)
    let task = Task(priority: .low) {
        await withTaskPriorityEscalationHandler {
            start.finish()
            for await _ in release {}
            async let child = Task.currentPriority
            print(Task.currentPriority, await child, Task.basePriority!)
        } onPriorityEscalated: { old, new in
            print("raised from", old, "to", new)
        }
    }
    for await _ in started {}
    task.escalatePriority(to: .high)
    go.finish()
    await task.value
}

final class OnTheSpot: SerialExecutor {
    func enqueue(_ job: consuming ExecutorJob) { job.runSynchronously(on: asUnownedSerialExecutor()) }
}

/// Its jobs run inside whatever wakes them, a timer included.
actor Napper {
    private let executor = OnTheSpot()
    nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    func nap() async throws {
        for _ in 0..<3 { try await Task.sleep(nanoseconds: 1000) }
        print("slept on the spot")
    }
}

try await spinners()
blockedMaker()
await polling()
print(await depth(200_000, yieldingAt: 0), await depth(200_000, yieldingAt: 100_000))
func wides() async {
    var wide = Wide()
    for _ in 0..<3 { print((try? await widen(&wide, by: Wide())).map { "\($0.a) \($0.d)" } ?? "threw", wide.a, wide.c) }
}

await wides()
await priorities()
try await Napper().nap()
