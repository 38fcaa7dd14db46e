// Locks, and pausing the current thread.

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

/// A pthread mutex, which must not move.
private final class Mutex {
    let address = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)

    init(kind: Int) {
        var attributes = pthread_mutexattr_t()
        pthread_mutexattr_init(&attributes)
        pthread_mutexattr_settype(&attributes, Int32(kind))
        pthread_mutex_init(address, &attributes)
    }

    deinit {
        pthread_mutex_destroy(address)
        address.deallocate()
    }
}

open class NSLock: NSObject, NSLocking, @unchecked Sendable {
    private let mutex = Mutex(kind: PTHREAD_MUTEX_NORMAL)
    public var name: String?

    public override init() {}

    open func lock() { pthread_mutex_lock(mutex.address) }
    open func unlock() { pthread_mutex_unlock(mutex.address) }
    open func `try`() -> Bool { pthread_mutex_trylock(mutex.address) == 0 }
}

open class NSRecursiveLock: NSObject, NSLocking, @unchecked Sendable {
    private let mutex = Mutex(kind: PTHREAD_MUTEX_RECURSIVE)
    public var name: String?

    public override init() {}

    open func lock() { pthread_mutex_lock(mutex.address) }
    open func unlock() { pthread_mutex_unlock(mutex.address) }
    open func `try`() -> Bool { pthread_mutex_trylock(mutex.address) == 0 }
}

/// A program has one thread.
public enum Thread {
    public static var isMainThread: Bool { true }

    public static func sleep(until date: Date) { sleep(forTimeInterval: date.timeIntervalSinceNow) }

    public static func sleep(forTimeInterval seconds: TimeInterval) {
        guard seconds > 0 else { return }
        var duration = timespec(tv_sec: Int(seconds), tv_nsec: Int((seconds - floor(seconds)) * 1e9))
        var remaining = timespec()
        while nanosleep(&duration, &remaining) < 0 && errno == EINTR { duration = remaining }
    }
}
