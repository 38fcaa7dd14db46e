// Semaphores, groups and work items: what a thread can wait for.

public enum DispatchTimeoutResult: Sendable {
    case success
    case timedOut

    fileprivate init(isInTime: Bool) { self = isInTime ? .success : .timedOut }
}

public final class DispatchSemaphore: DispatchObject, @unchecked Sendable {
    private let monitor = _Monitor.make()
    /// Below zero, it counts the threads that wait.
    private var value: Int
    /// Signals that are meant for threads that wait.
    private var wakeUps = 0

    public init(value: Int) {
        Builtin.trapIf(value < 0, "A semaphore cannot start below zero")
        self.value = value
    }

    @discardableResult public func signal() -> Int {
        monitor.lock()
        value += 1
        let isAwaited = value <= 0
        if isAwaited { wakeUps += 1 }
        monitor.unlock()
        guard isAwaited else { return 0 }
        monitor.signal()
        return 1
    }

    public func wait() { _ = wait(timeout: .distantFuture) }
    public func wait(wallTimeout: DispatchWallTime) -> DispatchTimeoutResult { wait(timeout: wallTimeout.uptime) }

    public func wait(timeout: DispatchTime) -> DispatchTimeoutResult {
        monitor.lock()
        defer { monitor.unlock() }
        value -= 1
        if value >= 0 { return .success }
        let isInTime = monitor.wait(until: timeout.uptimeNanoseconds) { wakeUps > 0 }
        if isInTime { wakeUps -= 1 } else { value += 1 }
        return DispatchTimeoutResult(isInTime: isInTime)
    }
}

public final class DispatchGroup: DispatchObject, @unchecked Sendable {
    private let monitor = _Monitor.make()
    private var members = 0
    /// How often it has become empty.
    private var generation = 0
    private var notifications: [() -> Void] = []

    public override init() {}

    public func enter() { monitor.locked { members += 1 } }

    public func leave() {
        monitor.lock()
        Builtin.trapIf(members == 0, "Unbalanced call to dispatch_group_leave()")
        members -= 1
        guard members == 0 else { return monitor.unlock() }
        generation &+= 1
        let due = exchange(&notifications, with: [])
        monitor.unlock()
        for notify in due { notify() }
        monitor.broadcast()
    }

    public func wait() { _ = wait(timeout: .distantFuture) }
    public func wait(wallTimeout: DispatchWallTime) -> DispatchTimeoutResult { wait(timeout: wallTimeout.uptime) }

    public func wait(timeout: DispatchTime) -> DispatchTimeoutResult {
        monitor.lock()
        defer { monitor.unlock() }
        let start = generation
        return DispatchTimeoutResult(isInTime: monitor.wait(until: timeout.uptimeNanoseconds) { members == 0 || generation != start })
    }

    public func notify(
        qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], queue: DispatchQueue,
        execute work: @escaping () -> Void
    ) {
        let notify = { queue.submit(isBarrier: flags.contains(.barrier), work) }
        monitor.lock()
        let isEmpty = members == 0
        if !isEmpty { notifications.append(notify) }
        monitor.unlock()
        if isEmpty { notify() }
    }

    public func notify(queue: DispatchQueue, work: DispatchWorkItem) {
        notify(flags: work.flags, queue: queue) { work.perform() }
    }
}

public struct DispatchWorkItemFlags: OptionSet, Sendable {
    public let rawValue: UInt

    public init(rawValue: UInt) { self.rawValue = rawValue }

    public static var barrier: Self { Self(rawValue: 1 << 0) }
    public static var detached: Self { Self(rawValue: 1 << 1) }
    public static var assignCurrentContext: Self { Self(rawValue: 1 << 2) }
    public static var noQoS: Self { Self(rawValue: 1 << 3) }
    public static var inheritQoS: Self { Self(rawValue: 1 << 4) }
    public static var enforceQoS: Self { Self(rawValue: 1 << 5) }
}

public class DispatchWorkItem: @unchecked Sendable {
    let flags: DispatchWorkItemFlags
    private let block: () -> Void
    /// Empty once it has first been performed.
    private let completion = DispatchGroup()
    private let monitor = _Monitor.make()
    private var wasCancelled = false
    private var wasPerformed = false

    public init(qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], block: @escaping () -> Void) {
        (self.flags, self.block) = (flags, block)
        completion.enter()
    }

    public var isCancelled: Bool { monitor.locked { wasCancelled } }
    public func cancel() { monitor.locked { wasCancelled = true } }

    public func perform() {
        if !isCancelled { block() }
        if !monitor.locked({ exchange(&wasPerformed, with: true) }) { completion.leave() }
    }

    public func wait() { completion.wait() }
    public func wait(timeout: DispatchTime) -> DispatchTimeoutResult { completion.wait(timeout: timeout) }
    public func wait(wallTimeout: DispatchWallTime) -> DispatchTimeoutResult { completion.wait(wallTimeout: wallTimeout) }

    public func notify(
        qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], queue: DispatchQueue,
        execute: @escaping () -> Void
    ) {
        completion.notify(flags: flags, queue: queue, execute: execute)
    }

    public func notify(queue: DispatchQueue, execute: DispatchWorkItem) { completion.notify(queue: queue, work: execute) }
}
