// Continuations: a task waits until other code hands it a result.

public struct UnsafeContinuation<T, E: Error>: Sendable {
    let _job: _Job
    /// In the waiting function's frame.
    let _outcome: UnsafeMutablePointer<Result<T, E>?>

    @inline(__always) public func resume(with result: sending Result<T, E>) {
        _outcome.pointee = consume result
        _job.signal()
    }

    @inline(__always) public func resume(returning value: sending T) { resume(with: .success(value)) }
    public func resume(throwing error: consuming E) { resume(with: .failure(error)) }

    public func resume<Er: Error>(with result: sending Result<T, Er>) where E == any Error {
        resume(with: result.mapError { (error: Er) -> any Error in error })
    }

    public func resume() where T == Void { resume(returning: ()) }

    /// Suspends.
    @inline(__always) static func _await(_ body: (UnsafeContinuation) -> Void) -> Result<T, E> {
        var outcome: Result<T, E>? = nil
        _fill(&outcome, body)
        return outcome.unsafelyUnwrapped
    }

    @inline(__always) private static func _fill(_ outcome: inout Result<T, E>?, _ body: (UnsafeContinuation) -> Void) {
        let job = _Job.running
        body(UnsafeContinuation(_job: job, _outcome: Builtin.address(&outcome)))
        job.awaitSignal()
    }
}

@_unsafeInheritExecutor @inline(__always) public func withUnsafeContinuation<T>(
    isolation: (any Actor)? = nil, _ fn: (UnsafeContinuation<T, Never>) -> Void
) async -> sending T {
    UnsafeContinuation<T, Never>._await(fn).get()
}

@_unsafeInheritExecutor @inline(__always) public func withUnsafeThrowingContinuation<T>(
    isolation: (any Actor)? = nil, _ fn: (UnsafeContinuation<T, any Error>) -> Void
) async throws -> sending T {
    try UnsafeContinuation<T, any Error>._await(fn).get()
}

/// Notices a continuation that is resumed twice or never.
private final class _ContinuationWatch: @unchecked Sendable {
    let function: String
    private var resumptions: Int = 0

    init(_ function: String) { self.function = function }

    func isFirstResumption() -> Bool { Builtin.atomicExchange(Builtin.address(&resumptions), 1) == 0 }

    deinit {
        if resumptions != 0 { return }
        let warning = "SWIFT TASK CONTINUATION MISUSE: \(function) leaked its continuation without resuming it. "
            + "This may cause tasks waiting on it to remain suspended forever.\n"
        _ = warning.withCString { (text: UnsafePointer<CChar>) -> Int32 in _putText(text, _standardStream(2)) }
    }
}

@_silgen_name("fputs")
private func _putText(_ text: UnsafePointer<CChar>, _ stream: OpaquePointer) -> Int32

public struct CheckedContinuation<T, E: Error>: Sendable {
    private let continuation: UnsafeContinuation<T, E>
    private let watch: _ContinuationWatch

    public init(continuation: UnsafeContinuation<T, E>, function: String = #function) {
        self.continuation = continuation
        watch = _ContinuationWatch(function)
    }

    public func resume(with result: sending Result<T, E>) {
        if !watch.isFirstResumption() { reportMisuse(result) }
        continuation.resume(with: result)
    }

    @inline(never) private func reportMisuse(_ result: Result<T, E>) -> Never {
        let opening = "SWIFT TASK CONTINUATION MISUSE: \(watch.function) tried to resume its continuation more than once"
        switch result {
        case .success(let value): _trap("\(opening), returning \(value)!")
        case .failure(let error): _trap("\(opening), throwing \(error)!")
        }
    }

    public func resume(returning value: sending T) { resume(with: .success(value)) }
    public func resume(throwing error: consuming E) { resume(with: .failure(error)) }

    public func resume<Er: Error>(with result: sending Result<T, Er>) where E == any Error {
        resume(with: result.mapError { (error: Er) -> any Error in error })
    }

    public func resume() where T == Void { resume(returning: ()) }
}

@_unsafeInheritExecutor public func withCheckedContinuation<T>(
    isolation: (any Actor)? = nil, function: String = #function, _ body: (CheckedContinuation<T, Never>) -> Void
) async -> sending T {
    UnsafeContinuation<T, Never>._await { body(CheckedContinuation(continuation: $0, function: function)) }.get()
}

@_unsafeInheritExecutor public func withCheckedThrowingContinuation<T>(
    isolation: (any Actor)? = nil, function: String = #function, _ body: (CheckedContinuation<T, any Error>) -> Void
) async throws -> sending T {
    try UnsafeContinuation<T, any Error>._await { body(CheckedContinuation(continuation: $0, function: function)) }.get()
}
