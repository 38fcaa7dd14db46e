// Global actors, and the start and end of a program whose main code is async.
//
// The main actor is a lock like any other, which no one thread owns. So leaving it and coming back wake no thread.

public protocol GlobalActor {
    associatedtype ActorType: Actor

    static var shared: ActorType { get }
    static var sharedUnownedExecutor: UnownedSerialExecutor { get }
}

extension GlobalActor {
    public static var sharedUnownedExecutor: UnownedSerialExecutor { shared.unownedExecutor }

    @_transparent public static func preconditionIsolated(
        _ message: @autoclosure () -> String = String(), file: StaticString = #fileID, line: UInt = #line
    ) {
        shared.preconditionIsolated()
    }

    @_transparent public static func assertIsolated(
        _ message: @autoclosure () -> String = String(), file: StaticString = #fileID, line: UInt = #line
    ) {
        shared.assertIsolated()
    }
}

@globalActor public final actor MainActor: GlobalActor {
    public static let shared: MainActor = MainActor()

    private let queue: _ActorQueue = _ActorQueue(isMain: true)

    public nonisolated var unownedExecutor: UnownedSerialExecutor { queue.executor }

    public nonisolated func enqueue(_ job: UnownedJob) { job._run(holding: unownedExecutor) }

    @MainActor public static func run<T>(resultType: T.Type = T.self, body: @MainActor @Sendable () throws -> T) rethrows -> T {
        try body()
    }

    public static func assumeIsolated<T>(
        _ operation: @MainActor () throws -> T, file: StaticString = #fileID, line: UInt = #line
    ) rethrows -> T {
        preconditionIsolated()
        return try withoutActuallyEscaping(operation) { (operation: @escaping @MainActor () throws -> T) throws -> T in
            let unchecked: () throws -> T = Builtin.bitCast(operation)
            return try unchecked()
        }
    }
}

private final class _MainTask: _TaskObject {
    private let body: () async throws -> Void

    init(_ body: @escaping () async throws -> Void) { self.body = body }

    @_unsafeInheritExecutor override func perform() async {
        do { try await body() } catch { _topLevelError(error) }
        await _hop(to: MainActor.shared)
    }

    /// It keeps the main actor, so no other job of that actor begins while the process ends.
    override func end(holding executor: UnownedSerialExecutor?) { _endProgram() }

    @inline(never) static func prepare(_ body: @escaping () async throws -> Void) -> _Job {
        _MainTask(body).prepare(priority: .medium, executor: MainActor.shared.unownedExecutor)
    }
}

func _runAsyncMain(_ body: () async throws -> Void) {
    withoutActuallyEscaping(body) { (body: @escaping () async throws -> Void) -> Void in
        let (job, main) = (_MainTask.prepare(body), MainActor.shared.unownedExecutor)
        _joinPool(job.address, main._arrivals.word) { (job: UnsafeMutableRawPointer) -> Void in _Job(job).run() }
    }
}

// MARK: For the main dispatch queue and run loop

package var _holdsMainActor: Bool { MainActor.shared.unownedExecutor._isCurrent }

package func _enqueueOnMain(_ work: @escaping () -> Void) {
    _enqueue(on: MainActor.shared.unownedExecutor, work)
}

/// Lets others have the main actor, which the caller holds, while `wait` blocks. Returns holding it again.
package func _drainMain(during wait: () -> Void) {
    let main = MainActor.shared.unownedExecutor
    main._unlock()
    wait()
    if main._tryLock() { return }
    let gate = _Gate()
    gate.lock.lock()
    _enqueueOnMain {
        // Forgetting the actor leaves it locked, for the waiting thread.
        UnownedSerialExecutor._current = nil
        gate.lock.unlock()
    }
    gate.lock.lock()
}

private final class _Gate {
    var lock = _Lock()
}

/// Makes this thread one of the pool's, and begins with `job`. The word is zero while no job has the main actor.
@_silgen_name("apus_task_join_pool")
private func _joinPool(
    _ job: UnsafeMutableRawPointer, _ mainActor: UnsafeMutablePointer<Int>, _ run: @convention(c) (UnsafeMutableRawPointer) -> Void)

/// Ends the process once the running job has returned.
@_silgen_name("apus_task_end_program")
private func _endProgram()
