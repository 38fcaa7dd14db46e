// Cancellation, which passes from a task to its groups and children.
//
// A scope knows its parent, and asks upwards whether it is cancelled. The parent learns of it only once a handler
// needs to be called, so a child without one takes no lock.

/// That of a task or a group. It outlives its children.
struct _Cancellation {
    struct State {
        var isCancelled: UInt8 = 0
        /// Zero in a group, and in a child until it is raised.
        var priority: UInt8 = 0
        var lock = _Lock()
        var parent: _Cancellation? = nil
        /// Its place among the parent's handlers.
        var link: _CancellationHandler? = nil
        var newestHandler: _CancellationHandler? = nil
    }

    let state: UnsafeMutablePointer<State>

    @_transparent private var flag: UnsafeMutablePointer<UInt8> { Builtin.address(&state.pointee.isCancelled) }

    var isCancelled: Bool {
        var next: _Cancellation? = self
        while let scope = next {
            if Builtin.atomicLoad(scope.flag) != 0 { return true }
            next = scope.state.pointee.parent
        }
        return false
    }

    /// Handlers run under the lock, so that none is running once it has been removed.
    func cancel() {
        if Builtin.atomicExchange(flag, 1) != 0 { return }
        state.pointee.lock.lock()
        var next = state.pointee.newestHandler
        while let handler = next {
            handler.runOnce()
            next = handler.older
        }
        state.pointee.lock.unlock()
    }

    /// Runs `handler` at once if this is cancelled already.
    func add(_ handler: _CancellationHandler) {
        state.pointee.lock.lock()
        handler.older = state.pointee.newestHandler
        handler.older?.newer = handler
        state.pointee.newestHandler = handler
        if Builtin.atomicLoad(flag) != 0 { handler.runOnce() }
        let newLink = state.pointee.parent != nil && state.pointee.link == nil ? _Link(to: self) : nil
        if let newLink { state.pointee.link = newLink }
        state.pointee.lock.unlock()
        if let newLink { state.pointee.parent.unsafelyUnwrapped.add(newLink) }
    }

    func remove(_ handler: _CancellationHandler) {
        state.pointee.lock.lock()
        let (newer, older) = (handler.newer, handler.older.take())
        older?.newer = newer
        if let newer { newer.older = older } else { state.pointee.newestHandler = older }
        state.pointee.lock.unlock()
    }

    /// Tells the handlers here, and those of the children, that the task's priority has risen.
    func escalate(from old: TaskPriority, to new: TaskPriority) {
        state.pointee.lock.lock()
        var next = state.pointee.newestHandler
        while let handler = next {
            handler.escalate(from: old, to: new)
            next = handler.older
        }
        state.pointee.lock.unlock()
    }

    /// For when the task or group has ended.
    @inline(__always) func detach() {
        if state.pointee.link != nil { state.pointee.parent.unsafelyUnwrapped.remove(state.pointee.link.take().unsafelyUnwrapped) }
    }
}

class _CancellationHandler {
    fileprivate final var older: _CancellationHandler? = nil
    fileprivate final unowned(unsafe) var newer: _CancellationHandler? = nil
    private final var hasRun = false

    func run() {}
    func escalate(from old: TaskPriority, to new: TaskPriority) {}

    fileprivate final func runOnce() {
        if hasRun { return }
        hasRun = true
        run()
    }
}

private final class _Link: _CancellationHandler {
    private let child: _Cancellation

    init(to child: _Cancellation) { self.child = child }
    override func run() { child.cancel() }
    override func escalate(from old: TaskPriority, to new: TaskPriority) { child.escalate(from: old, to: new) }
}

private final class _UsersHandler: _CancellationHandler {
    var action: (() -> Void)?

    init(_ action: @escaping () -> Void) { self.action = action }
    override func run() { action?() }
}

@_unsafeInheritExecutor public func withTaskCancellationHandler<T>(
    operation: () async throws -> T, onCancel handler: @Sendable () -> Void, isolation: (any Actor)? = nil
) async rethrows -> T {
    let scope = _Job.running.cancellation
    let entry = withoutActuallyEscaping(handler) { (handler: @escaping @Sendable () -> Void) -> _UsersHandler in _UsersHandler(handler) }
    scope.add(entry)
    defer {
        scope.remove(entry)
        // The thread that cancelled may be the last to let go of the entry, after the handler's context has gone.
        entry.action = nil
        withoutActuallyEscaping(handler) { (handler: @escaping @Sendable () -> Void) -> Void in Builtin.keepAlive(handler) }
    }
    return try await operation()
}

/// The earlier spelling, with the handler first.
@_unsafeInheritExecutor public func withTaskCancellationHandler<T>(
    handler: @Sendable () -> Void, operation: () async throws -> T
) async rethrows -> T {
    try await withTaskCancellationHandler(operation: operation, onCancel: handler)
}
