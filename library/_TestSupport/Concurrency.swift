// The runner is synchronous, so that tests that use no concurrency pay for none. These join it to those that do.

/// A value that any thread may use.
public final class _Guarded<Value>: @unchecked Sendable {
    private var lock = _Lock()
    private var stored: Value

    public init(_ value: Value) { stored = value }

    public func withLock<Result>(_ body: (inout Value) throws -> Result) rethrows -> Result {
        lock.lock()
        defer { lock.unlock() }
        return try body(&stored)
    }

    public var value: Value { withLock { $0 } }

    /// The old value is released outside the lock.
    @discardableResult
    public func replace(with value: Value) -> Value { withLock { exchange(&$0, with: value) } }
}

/// Events from tasks, which the main thread waits for while others may have the main actor.
private final class Mailbox<Event>: @unchecked Sendable {
    private let monitor = _Monitor.make()
    private var events: [Event] = []

    func post(_ event: Event) {
        monitor.locked { events.append(event) }
        monitor.signal()
    }

    func take() -> Event {
        _drainMain { monitor.locked { _ = monitor.wait { !events.isEmpty } } }
        return monitor.locked { events.removeFirst() }
    }
}

private func start<Value>(_ body: @escaping () async throws -> Value, then report: @escaping (Result<Value, any Error>) -> Void) {
    Task { () async -> Void in
        do { report(.success(try await body())) } catch { report(.failure(error)) }
    }
}

public func _blockOn<Value>(_ body: @escaping () async throws -> Value) throws -> Value {
    let mailbox = Mailbox<Result<Value, any Error>>()
    start(body, then: mailbox.post)
    return try mailbox.take().get()
}

private enum ScopeEvent {
    case called(_LocalBinding?, UnsafeContinuation<Void, any Error>)
    case ended(Result<Void, any Error>)
}

/// Runs `body` on the main thread, with the task-local values that `scope` binds, whenever `scope` calls its argument.
public func _blockOn(
    scope: @escaping (@escaping @Sendable () async throws -> Void) async throws -> Void, around body: () throws -> Void
) throws {
    let mailbox = Mailbox<ScopeEvent>()
    let call: @Sendable () async throws -> Void = {
        try await withUnsafeThrowingContinuation { mailbox.post(.called(_LocalBinding.innermost, $0)) }
    }
    start({ try await scope(call) }, then: { mailbox.post(.ended($0)) })
    while true {
        switch mailbox.take() {
        case .ended(let result): return try result.get()
        case .called(let locals, let caller):
            let outer = exchange(&_LocalBinding.innermost, with: locals)
            let result = Result<Void, any Error> { try body() }
            _LocalBinding.innermost = outer
            caller.resume(with: result)
        }
    }
}
