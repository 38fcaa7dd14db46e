// What the four kinds of task group share: starting children, and waiting for them.

/// Stays where it is until the last child has ended, so children refer to it without counting.
class _Group {
    fileprivate struct State {
        var cancellation = _Cancellation.State()
        /// A list of the children that have ended, or in a discarding group the number that have not.
        var word: Int = 0
        let owner: _Job = _Job.running
    }

    private final var storage = State()

    init() { storage.cancellation.parent = storage.owner.cancellation }

    @inline(__always) fileprivate final var state: UnsafeMutablePointer<State> { Builtin.address(&storage) }
    @inline(__always) final var cancellation: _Cancellation { _Cancellation(state: Builtin.address(&storage.cancellation)) }

    @inline(__always) fileprivate final func prepare(_ child: _TaskObject, _ options: _ChildOptions) -> _Job {
        child.state.name = options.name
        return child.prepareChild(of: cancellation, priority: options.priority, executor: options.actor?.unownedExecutor)
    }
}

struct _ChildOptions {
    let name: String?
    let priority: TaskPriority?
    let actor: (any Actor)?
}

// MARK: Groups that collect results

final class _CollectingGroup<Success>: _Group {
    /// The children whose results have not been taken. Only the owner uses this and the next.
    private(set) var pending: Int = 0
    private var ended: _Job? = nil

    /// Gives the job that starts it.
    @inline(__always) func add(_ options: _ChildOptions, _ operation: @escaping () async throws -> Success) -> _Job {
        pending += 1
        return prepare(_CollectedChild<Success>(operation, in: state), options)
    }

    /// Suspends. Gives the outcomes in the order in which the children ended.
    @inline(__always) func next() -> Result<Success, any Error>? {
        if pending == 0 { return nil }
        pending -= 1
        let job = ended ?? _awaitChildren(of: state)
        ended = job.state.pointee.next
        return unsafeDowncast(job.state.pointee.task.take().unsafelyUnwrapped, to: _CollectedChild<Success>.self).outcome.take()
    }

    /// Suspends.
    func finish() {
        while next() != nil {}
        cancellation.detach()
    }
}

@_transparent private var _ownerIsWaiting: Int { 1 }

@inline(never) private func _awaitChildren(of group: UnsafeMutablePointer<_Group.State>) -> _Job {
    let arrivals = _Arrivals(word: Builtin.address(&group.pointee.word))
    if Builtin.atomicLoad(arrivals.word) == 0 {
        _Job.running.suspend(at: UnsafeMutableRawPointer(arrivals.word)) { job, word in
            if Builtin.atomicCompareExchange(word.assumingMemoryBound(to: Int.self), 0, _ownerIsWaiting) != 0 { _Job(job).wake() }
        }
    }
    return arrivals.takeAll(leaving: 0).unsafelyUnwrapped
}

private final class _CollectedChild<Success>: _ProducingTask<Success> {
    private let group: UnsafeMutablePointer<_Group.State>

    init(_ operation: @escaping () async throws -> Success, in group: UnsafeMutablePointer<_Group.State>) {
        self.group = group
        super.init(operation)
    }

    override func end(holding executor: UnownedSerialExecutor?) {
        state.task = self
        _deliver(job, to: group)
        super.end(holding: executor)
    }
}

private func _deliver(_ child: _Job, to group: UnsafeMutablePointer<_Group.State>) {
    child.cancellation.detach()
    // The group may be gone as soon as the child is in its list.
    let (owner, arrivals) = (group.pointee.owner, _Arrivals(word: Builtin.address(&group.pointee.word)))
    var found = Builtin.atomicLoad(arrivals.word)
    while !arrivals.push(child, expecting: &found) {}
    if found == _ownerIsWaiting { owner.wake() }
}

// MARK: Groups that discard them

/// Its count goes below zero when the last child ends after the owner has begun to wait.
final class _DiscardingGroup: _Group {
    private var lock = _Lock()
    private(set) var firstError: (any Error)? = nil

    @inline(__always) private var running: UnsafeMutablePointer<Int> { Builtin.address(&state.pointee.word) }

    var isEmpty: Bool { Builtin.atomicLoad(running) == 0 }

    /// Gives the job that starts it.
    @inline(__always) func add(_ options: _ChildOptions, _ operation: @escaping () async throws -> Void) -> _Job {
        _ = Builtin.atomicAdd(running, 1)
        return prepare(_DiscardedChild(operation, in: self), options)
    }

    func fail(with error: any Error) {
        lock.lock()
        if firstError == nil { firstError = error }
        lock.unlock()
        cancellation.cancel()
    }

    fileprivate func childEnded() {
        if Builtin.atomicAdd(running, -1) == 0 { state.pointee.owner.signal() }
    }

    /// Suspends.
    func finish() {
        if Builtin.atomicAdd(running, -1) != 0 { _Job.running.awaitSignal() }
        cancellation.detach()
    }
}

private final class _DiscardedChild: _ProducingTask<Void> {
    private let group: _DiscardingGroup

    init(_ operation: @escaping () async throws -> Void, in group: _DiscardingGroup) {
        self.group = group
        super.init(operation)
    }

    override func end(holding executor: UnownedSerialExecutor?) {
        job.cancellation.detach()
        if case .failure(let error) = outcome.take() { group.fail(with: error) }
        group.childEnded()
        super.end(holding: executor)
    }
}
