// A task as the executors see it: how it starts, suspends and wakes.
//
// The functions here that suspend are not `async`, since they must not hop. The compiler splits whatever reaches
// `_unwind`, and only async functions may call them.

/// The address of a task's state. Queues hold these, and so count no references: a task owns itself until it ends.
struct _Job: Equatable {
    struct State {
        /// The runtime's: the innermost suspended frame, and the exclusive accesses in progress.
        var frames: (UnsafeRawPointer?, UnsafeRawPointer?) = (nil, nil)
        /// In the one queue that it waits in.
        var next: _Job? = nil
        /// What it must hold to go on. This counts as a reference.
        var executor: UnownedSerialExecutor? = nil
        var signal: Int32 = _Job.noSignal
        var basePriority: UInt8 = 0
        /// The task executor that it runs on in place of the pool.
        var preference: AnyObject? = nil
        var cancellation = _Cancellation.State()
        var locals: _LocalBinding? = nil
        var name: String? = nil
        var task: _TaskObject? = nil
    }

    /// Puts a job whose frames are saved where something will wake it.
    typealias Parking = @convention(c) (_ job: UnsafeMutableRawPointer, _ place: UnsafeMutableRawPointer) -> Void

    let state: UnsafeMutablePointer<State>

    @_transparent init(state: UnsafeMutablePointer<State>) { self.state = state }
    @_transparent init(_ address: UnsafeMutableRawPointer) { state = Builtin.bitCast(address) }
    @_transparent init(word: Int) { state = Builtin.convert(word) }
    @_transparent var address: UnsafeMutableRawPointer { Builtin.bitCast(state) }
    @_transparent var word: Int { Builtin.convert(state) }
    @_transparent var cancellation: _Cancellation { _Cancellation(state: Builtin.address(&state.pointee.cancellation)) }

    @_transparent static func == (lhs: _Job, rhs: _Job) -> Bool { lhs.word == rhs.word }

    @_transparent static var current: _Job? {
        get { Builtin.bitCast(_ThreadWord.job) }
        set { _ThreadWord.job = Builtin.bitCast(newValue) }
    }

    /// For async code, which always has one.
    @_transparent static var running: _Job { Builtin.bitCast(_ThreadWord.job) }

    // MARK: Running

    /// Runs until it suspends or ends. It holds its executor already.
    func run() {
        let (outerJob, outerExecutor) = (_Job.current, UnownedSerialExecutor._current)
        _Job.current = self
        UnownedSerialExecutor._current = state.pointee.executor
        let isSuspended = _advance(address, _perform)
        let held = UnownedSerialExecutor._current
        (_Job.current, UnownedSerialExecutor._current) = (outerJob, outerExecutor)
        if isSuspended {
            let (park, place): (Parking, UnsafeMutableRawPointer) =
                (Builtin.bitCast(_ThreadWord.parking), Builtin.bitCast(_ThreadWord.parkingPlace))
            held?._unlock()
            park(address, place)
        } else {
            state.pointee.task.take().unsafelyUnwrapped.end(holding: held)
        }
    }

    /// Lets a job that is new or parked run, once its executor is free.
    func wake() {
        if let executor = state.pointee.executor { executor._enqueue(self) } else { schedule() }
    }

    /// Requires that it holds its executor, if it has one.
    func schedule(isUrgent: Bool = false) {
        if state.pointee.preference != nil && !isUrgent { return _foreignExecutors.unsafelyUnwrapped.schedule(self) }
        _schedule(address, isUrgent) { (job: UnsafeMutableRawPointer) -> Void in _Job(job).run() }
    }

    // MARK: Suspending

    /// Gives up the executor that is held, and returns holding it again.
    @inline(__always) func suspend(at place: UnsafeMutableRawPointer, _ park: @escaping Parking) {
        state.pointee.executor = UnownedSerialExecutor._current?._forResuming()
        unwind(place, park)
    }

    /// Goes to the back of the queue of `executor`, which is retained for this, or of the pool.
    @inline(__always) func move(to executor: UnownedSerialExecutor?) {
        state.pointee.executor = executor
        unwind(address) { job, _ in _Job(job).wake() }
    }

    @inline(__always) private func unwind(_ place: UnsafeMutableRawPointer, _ park: @escaping Parking) {
        _ThreadWord.parking = Builtin.bitCast(park)
        _ThreadWord.parkingPlace = place
        _unwind(address)
    }

    // MARK: Signals. One comes from any thread, before or after the job begins to wait for it.

    @_transparent static var noSignal: Int32 { 0 }
    @_transparent private static var awaitingSignal: Int32 { 1 }
    @_transparent private static var signalled: Int32 { 2 }
    @_transparent private var signalWord: UnsafeMutablePointer<Int32> { Builtin.address(&state.pointee.signal) }

    func signal() {
        if Builtin.atomicExchange(signalWord, _Job.signalled) == _Job.awaitingSignal { wake() }
    }

    @inline(__always) func awaitSignal() {
        if Builtin.atomicLoad(signalWord) != _Job.signalled {
            suspend(at: address) { address, _ in
                let job = _Job(address)
                if Builtin.atomicExchange(job.signalWord, _Job.awaitingSignal) == _Job.signalled { job.wake() }
            }
        }
        Builtin.atomicStore(signalWord, _Job.noSignal)
    }
}

@_unsafeInheritExecutor private func _perform(_ job: UnsafeMutableRawPointer) async {
    await _Job(job).state.pointee.task.unsafelyUnwrapped.perform()
}

/// Jobs that arrive from any thread, newest first, in one word. The values below `firstAddress` are its owner's.
struct _Arrivals {
    @_transparent static var firstAddress: Int { 8 }

    let word: UnsafeMutablePointer<Int>

    /// Fails, with the value that it found, if the word no longer has the value `expected`.
    @inline(__always) func push(_ job: _Job, expecting expected: inout Int) -> Bool {
        job.state.pointee.next = expected < _Arrivals.firstAddress ? nil : _Job(word: expected)
        return replace(&expected, with: job.word)
    }

    @inline(__always) func replace(_ expected: inout Int, with desired: Int) -> Bool {
        let found = Builtin.atomicCompareExchange(word, expected, desired)
        defer { expected = found }
        return found == expected
    }

    /// The oldest of all that have arrived, with the others linked behind it in order.
    func takeAll(leaving mark: Int) -> _Job? {
        let newest = Builtin.atomicExchange(word, mark)
        var (rest, oldest): (_Job?, _Job?) = (newest < _Arrivals.firstAddress ? nil : _Job(word: newest), nil)
        while let job = rest {
            rest = job.state.pointee.next
            job.state.pointee.next = oldest
            oldest = job
        }
        return oldest
    }
}

/// The words of each thread that tasks use.
enum _ThreadWord {
    @_transparent static var job: UnsafeMutableRawPointer? {
        get { Builtin.threadWords()[0] }
        set { Builtin.threadWords()[0] = newValue }
    }
    @_transparent static var executor: UnsafeMutableRawPointer? {
        get { Builtin.threadWords()[1] }
        set { Builtin.threadWords()[1] = newValue }
    }
    @_transparent static var executorBits: Int { Builtin.bitCast(executor) }
    @_transparent static var parking: UnsafeMutableRawPointer? {
        get { Builtin.threadWords()[2] }
        set { Builtin.threadWords()[2] = newValue }
    }
    @_transparent static var parkingPlace: UnsafeMutableRawPointer? {
        get { Builtin.threadWords()[3] }
        set { Builtin.threadWords()[3] = newValue }
    }
    /// The task-local values of code that runs in no task.
    @_transparent static var locals: UnsafeMutableRawPointer? {
        get { Builtin.threadWords()[4] }
        set { Builtin.threadWords()[4] = newValue }
    }
    @_transparent static var lingerings: Int {
        get { Builtin.bitCast(Builtin.threadWords()[5]) }
        set { Builtin.threadWords()[5] = Builtin.bitCast(newValue) }
    }
}

// MARK: The runtime

/// Returns when the job is next advanced. Until then, each caller up to `_advance` saves its frame and returns.
@_silgen_name("apus_task_unwind")
private func _unwind(_ job: UnsafeMutableRawPointer)

/// Resumes the job's frames, or if it has none calls `start`, which captures nothing. Gives whether it suspended.
@_silgen_name("apus_task_advance")
private func _advance(_ job: UnsafeMutableRawPointer, _ start: (UnsafeMutableRawPointer) async -> Void) -> Bool

/// Has a thread of the pool call `run`, which is always the same. There is one urgent job at most: the main actor's.
@_silgen_name("apus_task_schedule")
private func _schedule(_ job: UnsafeMutableRawPointer, _ isUrgent: Bool, _ run: @convention(c) (UnsafeMutableRawPointer) -> Void)
