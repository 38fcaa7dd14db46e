// A lock together with the value that it protects.

/// Values can move, so the lock and the value lie in an object: the lock in its one property, and the value in its tail.
private final class MutexStorage<Value: ~Copyable> {
    private var word: UInt32 = 0

    @_transparent var futex: _Futex {
        _Futex(UnsafeMutableRawPointer(mutating: Builtin.objectAddress(self) + 8).assumingMemoryBound(to: UInt32.self))
    }

    @_transparent var value: UnsafeMutablePointer<Value> { Builtin.tail(self, Value.self) }

    deinit { Builtin.destroy(value, Value.self) }
}

public struct Mutex<Value: ~Copyable>: ~Copyable, @unchecked Sendable {
    private let storage: MutexStorage<Value>

    public init(_ initialValue: consuming sending Value) {
        // The spare bytes leave room to align the value.
        storage = Builtin.allocateWithTail(MutexStorage<Value>.self, Builtin.size(Value.self) &+ 4)
        Builtin.initialize(storage.value, initialValue)
    }

    @inline(__always)
    public borrowing func withLock<Result: ~Copyable, E: Error>(
        _ body: (inout sending Value) throws(E) -> sending Result
    ) throws(E) -> sending Result {
        _unsafeLock()
        defer { _unsafeUnlock() }
        return try body(&storage.value.pointee)
    }

    @inline(__always)
    public borrowing func withLockIfAvailable<Result: ~Copyable, E: Error>(
        _ body: (inout sending Value) throws(E) -> sending Result
    ) throws(E) -> sending Result? {
        guard _unsafeTryLock() else { return nil }
        defer { _unsafeUnlock() }
        return try body(&storage.value.pointee)
    }

    @inline(__always) public borrowing func _unsafeLock() { storage.futex.lock() }
    @inline(__always) public borrowing func _unsafeTryLock() -> Bool { storage.futex.tryLock() }

    @inline(__always) public borrowing func _unsafeUnlock() {
        storage.futex.unlock()
        Builtin.keepAlive(storage)
    }
}
