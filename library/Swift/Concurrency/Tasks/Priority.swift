// Priorities, and how waiting for a task raises its own.

/// Tasks keep and inherit a priority, but the pool runs them in the order in which they became ready.
public struct TaskPriority: RawRepresentable, Sendable, Comparable, Codable, CustomStringConvertible {
    public var rawValue: UInt8

    public init(rawValue: UInt8) { self.rawValue = rawValue }
    public init?(_ priority: JobPriority) { rawValue = priority.rawValue }

    public static var high: TaskPriority { TaskPriority(rawValue: 25) }
    public static var medium: TaskPriority { TaskPriority(rawValue: 21) }
    public static var low: TaskPriority { TaskPriority(rawValue: 17) }
    public static var background: TaskPriority { TaskPriority(rawValue: 9) }
    public static var userInitiated: TaskPriority { high }
    public static var `default`: TaskPriority { medium }
    public static var utility: TaskPriority { low }
    public static var userInteractive: TaskPriority { TaskPriority(rawValue: 33) }
    public static var unspecified: TaskPriority { TaskPriority(rawValue: 0) }

    public static func < (lhs: TaskPriority, rhs: TaskPriority) -> Bool { lhs.rawValue < rhs.rawValue }

    public var description: String {
        switch self {
        case .high: "TaskPriority.high"
        case .medium: "TaskPriority.medium"
        case .low: "TaskPriority.low"
        case .background: "TaskPriority.background"
        default: "TaskPriority(rawValue: \(rawValue))"
        }
    }
}

extension _Job {
    /// A child runs at its parent's, whatever its base priority.
    var priority: TaskPriority {
        var (highest, next): (UInt8, _Cancellation?) = (0, cancellation)
        while let scope = next {
            highest = max(highest, Builtin.atomicLoad(Builtin.address(&scope.state.pointee.priority)))
            next = scope.state.pointee.parent
        }
        return TaskPriority(rawValue: highest)
    }

    @inline(__always) func escalate(to new: TaskPriority) {
        if Builtin.atomicLoad(Builtin.address(&state.pointee.cancellation.priority)) < new.rawValue { raise(to: new) }
    }

    @inline(never) private func raise(to new: TaskPriority) {
        let old = priority
        guard old < new else { return }
        Builtin.atomicStore(Builtin.address(&state.pointee.cancellation.priority), new.rawValue)
        cancellation.escalate(from: old, to: new)
    }
}

private final class _EscalationHandler: _CancellationHandler {
    var action: ((TaskPriority, TaskPriority) -> Void)?

    init(_ action: @escaping (TaskPriority, TaskPriority) -> Void) { self.action = action }
    override func escalate(from old: TaskPriority, to new: TaskPriority) { action?(old, new) }
}

@_unsafeInheritExecutor public func withTaskPriorityEscalationHandler<T, E>(
    operation: () async throws(E) -> T, onPriorityEscalated handler: @Sendable (TaskPriority, TaskPriority) -> Void,
    isolation: (any Actor)? = nil
) async throws(E) -> T {
    let scope = _Job.running.cancellation
    let entry = withoutActuallyEscaping(handler) { _EscalationHandler($0) }
    scope.add(entry)
    defer {
        scope.remove(entry)
        entry.action = nil
        withoutActuallyEscaping(handler) { Builtin.keepAlive($0) }
    }
    return try await operation()
}
