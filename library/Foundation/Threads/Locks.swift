// Locks and conditions.

public protocol NSLocking {
    func lock()
    func unlock()
}

extension NSLocking {
    public func withLock<R>(_ body: () throws -> R) rethrows -> R {
        lock()
        defer { unlock() }
        return try body()
    }
}

extension Date {
    /// The same moment as a reading of `_uptime`.
    var deadline: UInt64 { (DispatchTime.now() + timeIntervalSinceNow).uptimeNanoseconds }
}

open class NSLock: NSObject, NSLocking, @unchecked Sendable {
    private let monitor = _Monitor.make()
    open var name: String?

    public override init() {}

    open func lock() { monitor.lock() }
    open func unlock() { monitor.unlock() }
    open func `try`() -> Bool { monitor.tryLock() }
    open func lock(before limit: Date) -> Bool { monitor.lock(until: limit.deadline) }
}

open class NSRecursiveLock: NSObject, NSLocking, @unchecked Sendable {
    private let monitor = _Monitor.make()
    /// Other threads read it without the lock, and can never find themselves there.
    private var holder: UnsafeMutableRawPointer? = nil
    private var depth = 0
    open var name: String?

    public override init() {}

    @inline(__always) private func enter(_ acquire: () -> Bool) -> Bool {
        let thisThread = UnsafeMutableRawPointer(Builtin.threadWords())
        if holder != thisThread {
            guard acquire() else { return false }
            holder = thisThread
        }
        depth += 1
        return true
    }

    open func lock() { _ = enter { monitor.tryLock() || monitor.lock(until: UInt64.max) } }
    open func `try`() -> Bool { enter { monitor.tryLock() } }
    open func lock(before limit: Date) -> Bool { enter { monitor.lock(until: limit.deadline) } }

    open func unlock() {
        guard holder == UnsafeMutableRawPointer(Builtin.threadWords()) else { return }
        depth -= 1
        guard depth == 0 else { return }
        holder = nil
        monitor.unlock()
    }
}

open class NSCondition: NSObject, NSLocking, @unchecked Sendable {
    private let monitor = _Monitor.make()
    open var name: String?

    public override init() {}

    open func lock() { monitor.lock() }
    open func unlock() { monitor.unlock() }
    open func wait() { monitor.wait() }
    open func wait(until limit: Date) -> Bool { monitor.wait(until: limit.deadline) }
    open func signal() { monitor.signal() }
    open func broadcast() { monitor.broadcast() }
}

open class NSConditionLock: NSObject, NSLocking, @unchecked Sendable {
    private let monitor = _Monitor.make()
    private var value: Int
    private var isHeld = false
    open var name: String?

    public convenience override init() { self.init(condition: 0) }
    public init(condition: Int) { value = condition }

    open var condition: Int { monitor.locked { value } }

    private func acquire(when wanted: Int?, until deadline: UInt64) -> Bool {
        monitor.locked {
            guard monitor.wait(until: deadline, for: { !isHeld && (wanted == nil || wanted == value) }) else { return false }
            isHeld = true
            return true
        }
    }

    open func lock() { _ = acquire(when: nil, until: UInt64.max) }
    open func lock(whenCondition condition: Int) { _ = acquire(when: condition, until: UInt64.max) }
    open func lock(before limit: Date) -> Bool { acquire(when: nil, until: limit.deadline) }
    open func lock(whenCondition condition: Int, before limit: Date) -> Bool { acquire(when: condition, until: limit.deadline) }
    open func `try`() -> Bool { acquire(when: nil, until: 0) }
    open func tryLock(whenCondition condition: Int) -> Bool { acquire(when: condition, until: 0) }

    open func unlock() { unlock(withCondition: condition) }

    open func unlock(withCondition condition: Int) {
        monitor.locked { (value, isHeld) = (condition, false) }
        monitor.broadcast()
    }
}
