// Unstructured tasks, and what code can ask of the task that it runs in.

public struct Task<Success: Sendable, Failure: Error>: Sendable, Hashable {
    let _object: _AwaitableTask<Success>

    public func cancel() { _object.job.cancellation.cancel() }
    public var isCancelled: Bool { _object.job.cancellation.isCancelled }
    public func escalatePriority(to newPriority: TaskPriority) { _object.job.escalate(to: newPriority) }

    public var result: Result<Success, Failure> {
        @_unsafeInheritExecutor get async {
            _object.wait()
            switch _object.outcome.unsafelyUnwrapped {
            case .success(let value): return .success(value)
            case .failure(let error): return .failure(_knownError(error))
            }
        }
    }

    public var value: Success {
        @_unsafeInheritExecutor get async throws(Failure) { try await result.get() }
    }

    public static func == (lhs: Task, rhs: Task) -> Bool { lhs._object === rhs._object }
    public func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(_object)) }

    /// Makes the task, and gives the job that starts it.
    @inline(__always) fileprivate static func _prepare(
        _ name: String?, _ priority: TaskPriority?, _ actor: (any Actor)?, isDetached: Bool,
        _ operation: @escaping () async throws -> Success
    ) -> (task: Task, job: _Job) {
        let object = _AwaitableTask<Success>(operation)
        if !isDetached { object.state.locals = _LocalBinding.innermost }
        let priority = priority ?? (isDetached ? .medium : _Job.current.map { max($0.priority, UnsafeCurrentTask(_job: $0).basePriority) } ?? .medium)
        let job = object.prepare(priority: priority, executor: actor?.unownedExecutor)
        object.state.name = name
        return (Task(_object: object), job)
    }

    fileprivate static func _start(_ prepared: (task: Task, job: _Job), preferring executor: (any TaskExecutor)?, isImmediate: Bool = false) -> Task {
        prepared.job.wake(preferring: executor, isImmediate: isImmediate)
        return prepared.task
    }

    @inline(__always) fileprivate static func _start(_ prepared: (task: Task, job: _Job)) -> Task {
        prepared.job.wake()
        return prepared.task
    }
}

/// `Failure` is `any Error`, or `Never` where nothing was thrown.
@inline(__always) func _knownError<Failure: Error>(_ error: any Error) -> Failure {
    if Builtin.isSameType(Failure.self, (any Error).self) { return Builtin.bitCast(error) }
    Builtin.unreachable()
}

extension Task where Failure == Never {
    @discardableResult public init(
        name: String? = nil, priority: TaskPriority? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        @_inheritActorContext @_implicitSelfCapture operation: sending @escaping @isolated(any) () async -> Success
    ) {
        self = Task._start(Task._prepare(name, priority, actor, isDetached: false, operation))
    }

    @discardableResult public init(
        name: String? = nil, executorPreference taskExecutor: (any TaskExecutor)?, priority: TaskPriority? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        @_inheritActorContext @_implicitSelfCapture operation: sending @escaping @isolated(any) () async -> Success
    ) {
        self = Task._start(Task._prepare(name, priority, actor, isDetached: false, operation), preferring: taskExecutor)
    }

    @discardableResult public static func detached(
        name: String? = nil, priority: TaskPriority? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        operation: sending @escaping @isolated(any) () async -> Success
    ) -> Task {
        _start(_prepare(name, priority, actor, isDetached: true, operation))
    }

    @discardableResult public static func detached(
        name: String? = nil, executorPreference taskExecutor: (any TaskExecutor)?, priority: TaskPriority? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        operation: sending @escaping @isolated(any) () async -> Success
    ) -> Task {
        _start(_prepare(name, priority, actor, isDetached: true, operation), preferring: taskExecutor)
    }

    @discardableResult public static func immediate(
        name: String? = nil, priority: TaskPriority? = nil, executorPreference taskExecutor: (any TaskExecutor)? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        @_inheritActorContext @_implicitSelfCapture operation: sending @escaping @isolated(any) () async -> Success
    ) -> Task {
        _start(_prepare(name, priority, actor, isDetached: false, operation), preferring: taskExecutor, isImmediate: true)
    }

    @discardableResult public static func immediateDetached(
        name: String? = nil, priority: TaskPriority? = nil, executorPreference taskExecutor: (any TaskExecutor)? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        @_inheritActorContext @_implicitSelfCapture operation: sending @escaping @isolated(any) () async -> Success
    ) -> Task {
        _start(_prepare(name, priority, actor, isDetached: true, operation), preferring: taskExecutor, isImmediate: true)
    }
}

extension Task where Failure == any Error {
    @discardableResult public init(
        name: String? = nil, priority: TaskPriority? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        @_inheritActorContext @_implicitSelfCapture operation: sending @escaping @isolated(any) () async throws -> Success
    ) {
        self = Task._start(Task._prepare(name, priority, actor, isDetached: false, operation))
    }

    @discardableResult public init(
        name: String? = nil, executorPreference taskExecutor: (any TaskExecutor)?, priority: TaskPriority? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        @_inheritActorContext @_implicitSelfCapture operation: sending @escaping @isolated(any) () async throws -> Success
    ) {
        self = Task._start(Task._prepare(name, priority, actor, isDetached: false, operation), preferring: taskExecutor)
    }

    @discardableResult public static func detached(
        name: String? = nil, priority: TaskPriority? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        operation: sending @escaping @isolated(any) () async throws -> Success
    ) -> Task {
        _start(_prepare(name, priority, actor, isDetached: true, operation))
    }

    @discardableResult public static func detached(
        name: String? = nil, executorPreference taskExecutor: (any TaskExecutor)?, priority: TaskPriority? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        operation: sending @escaping @isolated(any) () async throws -> Success
    ) -> Task {
        _start(_prepare(name, priority, actor, isDetached: true, operation), preferring: taskExecutor)
    }

    @discardableResult public static func immediate(
        name: String? = nil, priority: TaskPriority? = nil, executorPreference taskExecutor: (any TaskExecutor)? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        @_inheritActorContext @_implicitSelfCapture operation: sending @escaping @isolated(any) () async throws -> Success
    ) -> Task {
        _start(_prepare(name, priority, actor, isDetached: false, operation), preferring: taskExecutor, isImmediate: true)
    }

    @discardableResult public static func immediateDetached(
        name: String? = nil, priority: TaskPriority? = nil, executorPreference taskExecutor: (any TaskExecutor)? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        @_inheritActorContext @_implicitSelfCapture operation: sending @escaping @isolated(any) () async throws -> Success
    ) -> Task {
        _start(_prepare(name, priority, actor, isDetached: true, operation), preferring: taskExecutor, isImmediate: true)
    }
}

extension Task where Success == Never, Failure == Never {
    public static var isCancelled: Bool { _Job.current?.cancellation.isCancelled ?? false }
    public static var currentPriority: TaskPriority { _Job.current?.priority ?? .medium }
    public static var basePriority: TaskPriority? { _Job.current.map { UnsafeCurrentTask(_job: $0).basePriority } }
    public static var name: String? { _Job.current?.state.pointee.name }

    public static func checkCancellation() throws {
        if isCancelled { throw CancellationError() }
    }

    @_unsafeInheritExecutor @inline(never) public static func yield() async {
        let job = _Job.running
        job.suspend(at: job.address) { job, _ in _Job(job).wake() }
    }
}

public struct CancellationError: Error {
    public init() {}
}

public struct UnsafeCurrentTask: Hashable {
    let _job: _Job

    public var isCancelled: Bool { _job.cancellation.isCancelled }
    public var priority: TaskPriority { _job.priority }
    public var basePriority: TaskPriority { TaskPriority(rawValue: _job.state.pointee.basePriority) }
    public var name: String? { _job.state.pointee.name }
    public var unownedTaskExecutor: UnownedTaskExecutor? { _job.state.pointee.preference.map(UnownedTaskExecutor.init(_object:)) }

    public func cancel() { _job.cancellation.cancel() }
    public func escalatePriority(to newPriority: TaskPriority) { _job.escalate(to: newPriority) }
    public func hash(into hasher: inout Hasher) { hasher.combine(_job.word) }
}

public func withUnsafeCurrentTask<T>(body: (UnsafeCurrentTask?) throws -> T) rethrows -> T {
    try body(_Job.current.map(UnsafeCurrentTask.init(_job:)))
}

@_unsafeInheritExecutor public func withUnsafeCurrentTask<T>(body: (UnsafeCurrentTask?) async throws -> T) async rethrows -> T {
    try await body(UnsafeCurrentTask(_job: _Job.running))
}
