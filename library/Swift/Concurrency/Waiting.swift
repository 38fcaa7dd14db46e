// The lock and the condition that the library's other locks, queues and semaphores are made of.

/// A lock in a word that starts as zero: 1 while it is held, and 2 if a thread may be asleep on it.
package struct _Futex {
    private let word: UnsafeMutablePointer<UInt32>

    @_transparent package init(_ word: UnsafeMutablePointer<UInt32>) { self.word = word }

    @inline(__always) package func tryLock() -> Bool { Builtin.atomicCompareExchange(word, 0, 1) == 0 }

    @inline(__always) package func lock() {
        if !Builtin.expect(tryLock(), true) { _ = lock(until: UInt64.max) }
    }

    /// Most sections are short, so it first waits without sleeping. It looks seldom, since each look takes the
    /// word's cache line from the holder.
    @inline(never) package func lock(until deadline: UInt64) -> Bool {
        var pauses = 4
        while pauses <= 128 {
            if Builtin.atomicLoad(word) == 0 && tryLock() { return true }
            for _ in 0..<pauses { _pause() }
            pauses &*= 2
        }
        while Builtin.atomicExchange(word, 2) != 0 {
            if !_wait(on: word, while: 2, until: deadline) { return false }
        }
        return true
    }

    @inline(__always) package func unlock() {
        if Builtin.expect(Builtin.atomicExchange(word, 0) == 2, false) { _wake(word, count: 1) }
    }
}

/// A lock with one condition. Its words lie in its tail.
package final class _Monitor {
    package static func make() -> _Monitor {
        let monitor = Builtin.allocateWithTail(_Monitor.self, 12)
        monitor.words.initialize(repeating: 0, count: 3)
        return monitor
    }

    @_transparent private var words: UnsafeMutablePointer<UInt32> { Builtin.tail(self, UInt32.self) }
    /// Changes at each signal.
    @_transparent private var generation: UnsafeMutablePointer<UInt32> { words + 1 }
    @_transparent private var sleepers: UnsafeMutablePointer<UInt32> { words + 2 }

    @inline(__always) package func lock() { _Futex(words).lock() }
    @inline(__always) package func unlock() { _Futex(words).unlock() }
    package func tryLock() -> Bool { _Futex(words).tryLock() }
    package func lock(until deadline: UInt64) -> Bool { _Futex(words).lock(until: deadline) }

    @inline(__always) package func locked<Result>(_ body: () -> Result) -> Result {
        lock()
        defer { unlock() }
        return body()
    }

    /// Gives up the lock while it sleeps, and may wake for no reason. False if the deadline has passed.
    @discardableResult @inline(never) package func wait(until deadline: UInt64 = UInt64.max) -> Bool {
        _ = Builtin.atomicAdd(sleepers, 1)
        let seen = Builtin.atomicLoad(generation)
        unlock()
        let isInTime = _wait(on: generation, while: seen, until: deadline)
        _ = Builtin.atomicAdd(sleepers, UInt32.max)
        lock()
        return isInTime
    }

    /// Waits, holding the lock, until `condition` holds or the deadline has passed, and says whether it holds.
    @discardableResult package func wait(until deadline: UInt64 = UInt64.max, for condition: () -> Bool) -> Bool {
        while !condition() {
            if !wait(until: deadline) { return condition() }
        }
        return true
    }

    /// These two need no lock.
    package func signal() { wake(1) }
    package func broadcast() { wake(Int32.max) }

    private func wake(_ count: Int32) {
        guard Builtin.atomicLoad(sleepers) != 0 else { return }
        _ = Builtin.atomicAdd(generation, 1)
        _wake(generation, count: count)
    }
}
