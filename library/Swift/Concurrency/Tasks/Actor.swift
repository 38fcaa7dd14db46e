// Actors. Each is a fair lock that a task holds while it runs the actor's code, on whichever thread it is on.

public protocol Actor: AnyObject, Sendable {
    nonisolated var unownedExecutor: UnownedSerialExecutor { get }
}

public typealias AnyActor = AnyObject & Sendable

/// What the compiler gives each actor that names no executor.
public final class _ActorQueue: @unchecked Sendable {
    struct State {
        @_transparent static var idle: Int { 0 }
        @_transparent static var held: Int { 1 }

        var arrivals: Int
        /// The jobs that are next in turn. Only the holder uses it.
        var ready: _Job? = nil
        var owner: Unmanaged<_ActorQueue>? = nil
        let isMain: Bool
    }

    private var state: State

    public convenience init() { self.init(isMain: false) }

    /// The main thread holds the main actor from the start.
    init(isMain: Bool) {
        state = State(arrivals: isMain ? State.held : State.idle, isMain: isMain)
        state.owner = Unmanaged.passUnretained(self)
    }

    @inline(__always) public var executor: UnownedSerialExecutor {
        UnownedSerialExecutor(_address: Builtin.bitCast(Builtin.address(&state)))
    }
}

public struct UnownedSerialExecutor: Sendable, Equatable {
    /// Of the state of an `_ActorQueue`, or with one of these tags.
    let _address: UnsafeMutableRawPointer

    /// The address is a `SerialExecutor`.
    @_transparent static var _customTag: Int { 1 }
    /// The actor is held by the code that started this task on the spot.
    @_transparent static var _lentTag: Int { 2 }

    @_transparent init(_address: UnsafeMutableRawPointer) { self._address = _address }
    @_transparent init(_bits: Int) { _address = Builtin.convert(_bits) }
    @_transparent var _bits: Int { Builtin.convert(_address) }
    @_transparent var _isForeign: Bool { _bits & (Self._customTag | Self._lentTag) != 0 }
    @_transparent var _unlent: UnownedSerialExecutor { UnownedSerialExecutor(_bits: _bits & ~Self._lentTag) }

    @_transparent public static func == (lhs: Self, rhs: Self) -> Bool { lhs._bits == rhs._bits }

    /// What the running task holds. This counts as a reference, since the actor may die first.
    @_transparent static var _current: UnownedSerialExecutor? {
        get { Builtin.bitCast(_ThreadWord.executor) }
        set { _ThreadWord.executor = Builtin.bitCast(newValue) }
    }

    @_transparent var _queue: UnsafeMutablePointer<_ActorQueue.State> { Builtin.bitCast(_address) }
    @_transparent var _arrivals: _Arrivals { _Arrivals(word: Builtin.address(&_queue.pointee.arrivals)) }

    @inline(__always) func _retained() -> UnownedSerialExecutor {
        if !_isForeign && !_queue.pointee.isMain { _ = _queue.pointee.owner.unsafelyUnwrapped.retain() }
        return self
    }

    @inline(__always) func _release() {
        if !_isForeign && !_queue.pointee.isMain { _queue.pointee.owner.unsafelyUnwrapped.release() }
    }

    /// The executor that a job that holds this one goes back to after it has waited.
    @inline(__always) func _forResuming() -> UnownedSerialExecutor {
        _bits & Self._lentTag == 0 ? self : _unlent._retained()
    }

    @inline(__always) func _tryLock() -> Bool {
        Builtin.atomicCompareExchange(_arrivals.word, _ActorQueue.State.idle, _ActorQueue.State.held) == _ActorQueue.State.idle
    }

    /// Hands the actor to the job that has waited longest, if one has.
    func _unlock() {
        typealias State = _ActorQueue.State
        if _isForeign { return }
        var next = _queue.pointee.ready
        if next == nil {
            if Builtin.atomicCompareExchange(_arrivals.word, State.held, State.idle) == State.held { return }
            next = _arrivals.takeAll(leaving: State.held)
        }
        _queue.pointee.ready = next.unsafelyUnwrapped.state.pointee.next
        next.unsafelyUnwrapped.schedule(isUrgent: _queue.pointee.isMain)
    }

    func _enqueue(_ job: _Job) {
        typealias State = _ActorQueue.State
        if _isForeign { return _foreignExecutors.unsafelyUnwrapped.enqueue(job, on: self) }
        var found = Builtin.atomicLoad(_arrivals.word)
        while true {
            if found != State.idle {
                if _arrivals.push(job, expecting: &found) { return }
            } else if _arrivals.replace(&found, with: State.held) {
                return job.schedule(isUrgent: _queue.pointee.isMain)
            }
        }
    }

    /// Whether the running code holds this executor.
    var _isCurrent: Bool {
        if Self._current?._unlent == self { return true }
        if _isForeign { return _foreignExecutors.unsafelyUnwrapped.vouches(for: self) }
        return _queue.pointee.isMain && _Job.current == nil && _isMainThread()
    }
}

// MARK: Hops, which the compiler inserts

@_unsafeInheritExecutor @inline(__always) func _hop<A: Actor>(to actor: A) async {
    _enter(actor.unownedExecutor)
    Builtin.keepAlive(actor)
}

/// The optimizer knows this and `_returnFromActor` by name, and has them inlined last.
@inline(never) func _enter(_ target: UnownedSerialExecutor) {
    if _ThreadWord.executorBits != target._bits { _switch(to: target) }
}

/// It `lingers` where another hop comes soon. Then it leaves only now and then, to give others a turn.
@inline(never) func _returnFromActor(lingers: Bool) {
    if lingers {
        _ThreadWord.lingerings &+= 1
        if _ThreadWord.lingerings & 1023 != 0 { return }
    }
    _leaveActor()
}

@_transparent func _leaveCalleesActor() { _returnFromActor(lingers: false) }

@_unsafeInheritExecutor @inline(__always) func _hop(toOptional actor: (any Actor)?) async {
    if let actor { await _hop(to: actor) } else { _leaveActor() }
}

@_transparent func _leaveActor() {
    if Builtin.expect(_ThreadWord.executorBits != 0, false) { _leaveHeldActor() }
}

@inline(never) func _leaveHeldActor() {
    let held: UnownedSerialExecutor = Builtin.bitCast(_ThreadWord.executor)
    UnownedSerialExecutor._current = nil
    held._unlock()
    let staysOnThread = !held._isForeign && _Job.running.state.pointee.preference == nil
    held._release()
    if !staysOnThread { _foreignExecutors.unsafelyUnwrapped.leaveThread() }
}

@inline(never) func _switch(to target: UnownedSerialExecutor) {
    let held = UnownedSerialExecutor._current
    if held?._unlent == target { return }
    UnownedSerialExecutor._current = nil
    held?._unlock()
    held?._release()
    if !target._isForeign && !(held?._isForeign ?? false) && target._tryLock() {
        UnownedSerialExecutor._current = target._retained()
    } else {
        _Job.running.move(to: target._retained())
    }
}

/// Stands for whichever actor its caller held, in a `nonisolated(nonsending)` function.
private actor _CallersActor {
    nonisolated let unownedExecutor: UnownedSerialExecutor

    init(_ executor: UnownedSerialExecutor) { unownedExecutor = executor._retained() }
    deinit { unownedExecutor._release() }
}

func _currentActor() -> (any Actor)? {
    guard let held = UnownedSerialExecutor._current?._unlent else { return nil }
    return !held._isForeign && held._queue.pointee.isMain ? MainActor.shared : _CallersActor(held)
}

// MARK: Checks

extension Actor {
    @_transparent public nonisolated func preconditionIsolated(
        _ message: @autoclosure () -> String = String(), file: StaticString = #fileID, line: UInt = #line
    ) {
        if !unownedExecutor._isCurrent { _trap("Incorrect actor executor assumption") }
    }

    @_transparent public nonisolated func assertIsolated(
        _ message: @autoclosure () -> String = String(), file: StaticString = #fileID, line: UInt = #line
    ) {
        if Builtin.isDebugBuild() { preconditionIsolated() }
    }

    public nonisolated func assumeIsolated<T>(
        _ operation: (isolated Self) throws -> T, file: StaticString = #fileID, line: UInt = #line
    ) rethrows -> T {
        preconditionIsolated()
        return try withoutActuallyEscaping(operation) { (operation: @escaping (isolated Self) throws -> T) throws -> T in
            let unchecked: (Self) throws -> T = Builtin.bitCast(operation)
            return try unchecked(self)
        }
    }
}
