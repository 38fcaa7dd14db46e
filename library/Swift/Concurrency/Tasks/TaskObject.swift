// The objects behind tasks: what each kind runs, and whom it tells when it ends.

class _TaskObject {
    final var state = _Job.State()

    @inline(__always) final var job: _Job { _Job(state: Builtin.address(&state)) }

    @_unsafeInheritExecutor func perform() async {}

    /// Runs last, outside the task.
    func end(holding executor: UnownedSerialExecutor?) {
        executor?._unlock()
        executor?._release()
    }

    /// Makes it own itself. It begins once the job is woken.
    @inline(__always) final func prepare(priority: TaskPriority, executor: UnownedSerialExecutor?) -> _Job {
        state.basePriority = priority.rawValue
        if state.cancellation.parent == nil { state.cancellation.priority = priority.rawValue }
        state.executor = executor?._retained()
        state.task = self
        return job
    }

    /// A task that has the task-local values, priority and preference of the running one, and is cancelled with `scope`.
    @inline(__always) final func prepareChild(of scope: _Cancellation, priority: TaskPriority?, executor: UnownedSerialExecutor?) -> _Job {
        let parent = _Job.running.state
        state.cancellation.parent = scope
        state.locals = parent.pointee.locals
        state.preference = parent.pointee.preference
        return prepare(priority: priority ?? TaskPriority(rawValue: parent.pointee.basePriority), executor: executor)
    }
}

/// Runs an operation and keeps its outcome.
class _ProducingTask<Success>: _TaskObject {
    private final var operation: (() async throws -> Success)?
    final var outcome: Result<Success, any Error>? = nil

    init(_ operation: @escaping () async throws -> Success) { self.operation = operation }

    /// What the operation captured dies before anyone sees the outcome.
    @_unsafeInheritExecutor final override func perform() async {
        do { outcome = .success(try await operation.take().unsafelyUnwrapped()) } catch { outcome = .failure(error) }
    }
}

/// One that other tasks can wait for.
class _AwaitableTask<Success>: _ProducingTask<Success> {
    private final var waiters: Int = 0

    @inline(__always) private final var arrivals: _Arrivals { _Arrivals(word: Builtin.address(&waiters)) }

    final override func end(holding executor: UnownedSerialExecutor?) {
        job.cancellation.detach()
        var next = arrivals.takeAll(leaving: _taskEnded)
        while let waiter = next {
            next = waiter.state.pointee.next
            waiter.wake()
        }
        super.end(holding: executor)
    }

    @inline(__always) final var hasEnded: Bool { Builtin.atomicLoad(arrivals.word) == _taskEnded }

    /// Suspends. Other jobs of the caller's actor get a turn even if it has ended.
    @inline(__always) final func wait() {
        if hasEnded { _leaveActor() } else { _wait(for: job, among: arrivals) }
    }
}

@_transparent private var _taskEnded: Int { 1 }

@inline(never) private func _wait(for other: _Job, among waiters: _Arrivals) {
    let job = _Job.running
    if other.cancellation.state.pointee.parent == nil { other.escalate(to: job.priority) }
    job.suspend(at: UnsafeMutableRawPointer(waiters.word)) { address, place in
        let (job, waiters) = (_Job(address), _Arrivals(word: Builtin.bitCast(place)))
        var found = Builtin.atomicLoad(waiters.word)
        while found != _taskEnded {
            if waiters.push(job, expecting: &found) { return }
        }
        job.wake()
    }
}

/// A job for work that never suspends.
private final class _WorkTask: _TaskObject {
    private let work: () -> Void

    init(_ work: @escaping () -> Void) { self.work = work }

    @_unsafeInheritExecutor override func perform() async { work() }
}

package func _enqueue(on executor: UnownedSerialExecutor?, _ work: @escaping () -> Void) {
    _WorkTask(work).prepare(priority: .medium, executor: executor).wake()
}

/// What the compiler makes of `async let`.
final class _AsyncLet<T>: _AwaitableTask<T> {
    override init(_ body: @escaping () async throws -> T) {
        super.init(body)
        prepareChild(of: _Job.running.cancellation, priority: nil, executor: nil).wake()
    }

    @_unsafeInheritExecutor func value() async throws -> T {
        if !hasEnded { wait() }
        return try outcome.unsafelyUnwrapped.get()
    }

    @_unsafeInheritExecutor func knownValue() async -> T {
        do { return try await value() } catch { Builtin.unreachable() }
    }

    @_unsafeInheritExecutor func finish() async {
        if !hasEnded {
            job.cancellation.cancel()
            wait()
        }
        // The task's own thread may be the last to let go of this object.
        outcome = nil
    }
}
