// Executors that programs write themselves, and tasks that start on their creator's thread.

public protocol Executor: AnyObject, Sendable {
    func enqueue(_ job: UnownedJob)
    func enqueue(_ job: consuming ExecutorJob)
}

/// A conforming type defines either one.
extension Executor {
    public func enqueue(_ job: UnownedJob) { enqueue(ExecutorJob(job)) }
    public func enqueue(_ job: consuming ExecutorJob) { enqueue(UnownedJob(job)) }
}

public protocol SerialExecutor: Executor {
    func asUnownedSerialExecutor() -> UnownedSerialExecutor
    func isSameExclusiveExecutionContext(other: Self) -> Bool
    func checkIsolated()
    func isIsolatingCurrentContext() -> Bool?
}

extension SerialExecutor {
    public func asUnownedSerialExecutor() -> UnownedSerialExecutor { UnownedSerialExecutor(ordinary: self) }
    public func isSameExclusiveExecutionContext(other: Self) -> Bool { self === other }
    public func checkIsolated() { _trap("Unexpected isolation context, expected to be executing on \(Self.self)") }
    public func isIsolatingCurrentContext() -> Bool? { nil }

    @_transparent public func preconditionIsolated(
        _ message: @autoclosure () -> String = String(), file: StaticString = #fileID, line: UInt = #line
    ) {
        if !asUnownedSerialExecutor()._isCurrent { _trap("Incorrect actor executor assumption") }
    }

    @_transparent public func assertIsolated(
        _ message: @autoclosure () -> String = String(), file: StaticString = #fileID, line: UInt = #line
    ) {
        if Builtin.isDebugBuild() { preconditionIsolated() }
    }
}

public protocol TaskExecutor: Executor {
    func asUnownedTaskExecutor() -> UnownedTaskExecutor
}

extension TaskExecutor {
    public func asUnownedTaskExecutor() -> UnownedTaskExecutor { UnownedTaskExecutor(ordinary: self) }
}

extension UnownedSerialExecutor {
    public init<E: SerialExecutor>(ordinary executor: E) {
        _foreignExecutors = _ForeignExecutors.self
        self.init(_bits: Int(bitPattern: Unmanaged<AnyObject>.passUnretained(executor).toOpaque()) | Self._customTag)
    }

    public init<E: SerialExecutor>(complexEquality executor: E) { self.init(ordinary: executor) }
    public init<E: SerialExecutor>(_ executor: E) { self.init(ordinary: executor) }

    public func asSerialExecutor() -> (any SerialExecutor)? {
        guard _bits & Self._customTag != 0 else { return nil }
        return Unmanaged<AnyObject>.fromOpaque(Builtin.convert(_unlent._bits - Self._customTag)).takeUnretainedValue() as? any SerialExecutor
    }
}

public struct UnownedTaskExecutor: Sendable, Equatable {
    let _identity: ObjectIdentifier

    init(_object: AnyObject) { _identity = ObjectIdentifier(_object) }
    public init<E: TaskExecutor>(ordinary executor: E) { self.init(_object: executor) }
    public init<E: TaskExecutor>(_ executor: E) { self.init(_object: executor) }
}

// MARK: Jobs

public struct JobPriority: Sendable, RawRepresentable, Comparable {
    public var rawValue: UInt8

    public init(rawValue: UInt8) { self.rawValue = rawValue }
    public init(_ priority: TaskPriority) { rawValue = priority.rawValue }
    public static func < (lhs: JobPriority, rhs: JobPriority) -> Bool { lhs.rawValue < rhs.rawValue }
}

public struct UnownedJob: Sendable, CustomStringConvertible {
    let _job: _Job

    init(_job: _Job) { self._job = _job }
    public init(_ job: consuming ExecutorJob) { self = job._unowned }

    public var priority: JobPriority { JobPriority(_job.priority) }
    public var description: String { "UnownedJob(id: \(_job.word))" }

    /// A job knows which executor it was given to.
    public func runSynchronously(on executor: UnownedSerialExecutor) { _job.run() }
    public func runSynchronously(on executor: UnownedTaskExecutor) { _job.run() }
    public func runSynchronously(isolatedTo serialExecutor: UnownedSerialExecutor, taskExecutor: UnownedTaskExecutor) { _job.run() }

    func _run(holding executor: UnownedSerialExecutor) { _enqueue(on: executor) { _job.run() } }
}

public struct ExecutorJob: Sendable, ~Copyable {
    let _unowned: UnownedJob

    public init(_ job: UnownedJob) { _unowned = job }

    public var priority: JobPriority { _unowned.priority }
    public var description: String { "ExecutorJob(id: \(_unowned._job.word))" }

    public consuming func runSynchronously(on executor: UnownedSerialExecutor) { _unowned._job.run() }
    public consuming func runSynchronously(on executor: UnownedTaskExecutor) { _unowned._job.run() }
    public consuming func runSynchronously(isolatedTo serialExecutor: UnownedSerialExecutor, taskExecutor: UnownedTaskExecutor) {
        _unowned._job.run()
    }
}

public typealias Job = ExecutorJob
public typealias PartialAsyncTask = UnownedJob

// MARK: Preferences

private final class _PoolExecutor: TaskExecutor {
    func enqueue(_ job: UnownedJob) { _enqueue(on: nil) { job._job.run() } }
}

public let globalConcurrentExecutor: any TaskExecutor = _PoolExecutor()

/// What a job stores for `executor`.
private func _preference(for executor: any TaskExecutor) -> AnyObject? {
    _foreignExecutors = _ForeignExecutors.self
    return executor is _PoolExecutor ? nil : executor
}

@_unsafeInheritExecutor public func withTaskExecutorPreference<T, Failure>(
    _ taskExecutor: (any TaskExecutor)?, isolation: (any Actor)? = nil, operation: () async throws(Failure) -> T
) async throws(Failure) -> T {
    guard let taskExecutor else { return try await operation() }
    let job = _Job.running
    let outer = job.state.pointee.preference
    job.prefer(_preference(for: taskExecutor))
    defer { job.prefer(outer) }
    return try await operation()
}

extension _Job {
    fileprivate func prefer(_ preference: AnyObject?) {
        if state.pointee.preference === preference { return }
        state.pointee.preference = preference
        if UnownedSerialExecutor._current == nil { move(to: nil) }
    }

    /// Starts a new job.
    func wake(preferring executor: (any TaskExecutor)?, isImmediate: Bool = false) {
        if let executor { state.pointee.preference = _preference(for: executor) }
        if isImmediate { startImmediately() } else { wake() }
    }

    /// Runs a new job here and now, if it needs no actor that the caller lacks.
    private func startImmediately() {
        _foreignExecutors = _ForeignExecutors.self
        if let executor = state.pointee.executor {
            guard executor._isCurrent else { return wake() }
            executor._release()
            state.pointee.executor = UnownedSerialExecutor(_bits: executor._bits | UnownedSerialExecutor._lentTag)
        }
        run()
    }
}

// MARK: The way in from the common code

/// Reached through a metatype that only the code above stores. In a program that uses none of it, leaving an actor
/// then never suspends, and most async functions stay plain ones.
protocol _ForeignExecuting {
    static func schedule(_ job: _Job)
    static func enqueue(_ job: _Job, on executor: UnownedSerialExecutor)
    static func leaveThread()
    static func vouches(for executor: UnownedSerialExecutor) -> Bool
}

nonisolated(unsafe) var _foreignExecutors: (any _ForeignExecuting.Type)? = nil

private enum _ForeignExecutors: _ForeignExecuting {
    static func schedule(_ job: _Job) {
        (job.state.pointee.preference as! any TaskExecutor).enqueue(ExecutorJob(UnownedJob(_job: job)))
    }

    static func enqueue(_ job: _Job, on executor: UnownedSerialExecutor) {
        executor.asSerialExecutor().unsafelyUnwrapped.enqueue(ExecutorJob(UnownedJob(_job: job)))
    }

    static func leaveThread() { _Job.running.move(to: nil) }

    static func vouches(for executor: UnownedSerialExecutor) -> Bool {
        let executor = executor.asSerialExecutor().unsafelyUnwrapped
        if let answer = executor.isIsolatingCurrentContext() { return answer }
        executor.checkIsolated()
        return true
    }
}
