// Which queues a thread is doing work for, and the values that are attached to them.

/// Lies on the stack. Calls of `sync` nest, so there may be several.
private struct Frame {
    let queue: Unmanaged<DispatchQueue>
    let outer: UnsafeMutablePointer<Frame>?

    @_transparent static var innermost: UnsafeMutablePointer<Frame>? {
        get { Builtin.threadWords()[6]?.assumingMemoryBound(to: Frame.self) }
        set { Builtin.threadWords()[6] = UnsafeMutableRawPointer(newValue) }
    }
}

/// Set once the main queue exists. Whoever holds the main actor does its work, unless it does another queue's.
nonisolated(unsafe) var mainQueueIfUsed: DispatchQueue? = nil

public final class DispatchSpecificKey<T>: @unchecked Sendable {
    public init() {}
}

/// Stands in for `AnyObject`. Objects of any type can be behind that, so a thread that might
/// release one makes all counts atomic.
package class _Attachment {
    package init() {}
}

/// Holds the key too, so that no other takes its address.
private final class Specific<T>: _Attachment {
    let key: DispatchSpecificKey<T>
    let value: T

    init(_ key: DispatchSpecificKey<T>, _ value: T) { (self.key, self.value) = (key, value) }
}

extension DispatchQueue {
    @inline(__always) final func whileCurrent(_ work: () -> Void) {
        var frame = Frame(queue: Unmanaged.passUnretained(self), outer: Frame.innermost)
        withUnsafeMutablePointer(to: &frame) { frame in
            Frame.innermost = frame
            work()
            Frame.innermost = frame.pointee.outer
        }
        Builtin.keepAlive(self)
    }

    private var withTargets: some Sequence<DispatchQueue> { sequence(first: self) { $0.target } }

    final var isCurrent: Bool {
        var next = Frame.innermost
        while let frame = next?.pointee {
            if frame.queue.takeUnretainedValue().withTargets.contains(where: { $0 === self }) { return true }
            next = frame.outer
        }
        return self === mainQueueIfUsed && _holdsMainActor
    }

    final func trapIfCurrent() { Builtin.trapIf(isCurrent, "dispatch_sync called on queue already owned by current thread") }

    public static func getSpecific<T>(key: DispatchSpecificKey<T>) -> T? {
        guard let current = Frame.innermost?.pointee.queue.takeUnretainedValue() ?? (_holdsMainActor ? mainQueueIfUsed : nil)
        else { return nil }
        for queue in current.withTargets {
            if let value = queue.getSpecific(key: key) { return value }
        }
        return nil
    }

    public func getSpecific<T>(key: DispatchSpecificKey<T>) -> T? {
        monitor.locked { specifics[ObjectIdentifier(key)] }.map { unsafeDowncast($0, to: Specific<T>.self).value }
    }

    public func setSpecific<T>(key: DispatchSpecificKey<T>, value: T?) {
        let new: _Attachment? = value.map { Specific(key, $0) }
        // The old value's `deinit` runs outside the lock.
        let old = monitor.locked { exchange(&specifics[ObjectIdentifier(key)], with: new) }
        Builtin.keepAlive(old)
    }
}

public enum DispatchPredicate: Sendable {
    case onQueue(DispatchQueue)
    case onQueueAsBarrier(DispatchQueue)
    case notOnQueue(DispatchQueue)
}

public func dispatchPrecondition(condition: @autoclosure () -> DispatchPredicate) {
    switch condition() {
    case .onQueue(let queue): Builtin.trapIf(!queue.isCurrent, "Block was expected to execute on the queue")
    case .onQueueAsBarrier(let queue):
        Builtin.trapIf(!(queue.isCurrent && (queue.isSerial || queue.lane.isRunningBarrier)), "Block was expected to act as a barrier on the queue")
    case .notOnQueue(let queue): Builtin.trapIf(queue.isCurrent, "Block was expected not to execute on the queue")
    }
}
