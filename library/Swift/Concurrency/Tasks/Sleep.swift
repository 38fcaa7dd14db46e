// Waiting for a time.

extension Task where Success == Never, Failure == Never {
    @_unsafeInheritExecutor public static func sleep(nanoseconds duration: UInt64) async throws {
        try _sleep(forNanoseconds: Int(clamping: duration))
    }

    /// Cancellation does not end this one.
    @_unsafeInheritExecutor public static func sleep(_ duration: UInt64) async {
        _ = _Alarm(after: Int(clamping: duration))
        _Job.running.awaitSignal()
    }
}

@_unsafeInheritExecutor func _sleep(untilNanoseconds deadline: Int, on clock: Int32) async throws {
    let (seconds, nanoseconds) = _time(on: clock)
    try _sleep(forNanoseconds: max(deadline, 0) - (seconds * 1_000_000_000 + nanoseconds))
}

func _time(on clock: Int32) -> (seconds: Int, nanoseconds: Int) {
    var time: (Int, Int) = (0, 0)
    _ = _getTime(clock, &time)
    return time
}

@_silgen_name("clock_gettime")
private func _getTime(_ clock: Int32, _ result: UnsafeMutablePointer<(Int, Int)>) -> Int32

@inline(never) private func _sleep(forNanoseconds duration: Int) throws {
    let job = _Job.running
    try Task.checkCancellation()
    let alarm = _Alarm(after: duration)
    job.cancellation.add(alarm)
    job.awaitSignal()
    job.cancellation.remove(alarm)
    if alarm.wasCancelled { throw CancellationError() }
}

/// Signals the running job once: when the time has come, or when it is cancelled.
private final class _Alarm: _CancellationHandler {
    private let job: _Job
    private let deadline: Int
    private(set) var wasCancelled = false

    init(after duration: Int) {
        job = _Job.running
        deadline = _addTimer(job.address, max(duration, 0)) { (job: UnsafeMutableRawPointer) -> Void in _Job(job).signal() }
    }

    override func run() {
        wasCancelled = _removeTimer(job.address, deadline)
        if wasCancelled { job.signal() }
    }
}

/// Gives the deadline.
@_silgen_name("apus_task_add_timer")
private func _addTimer(_ job: UnsafeMutableRawPointer, _ nanoseconds: Int, _ fire: @convention(c) (UnsafeMutableRawPointer) -> Void) -> Int

/// Gives false if it has fired.
@_silgen_name("apus_task_remove_timer")
private func _removeTimer(_ job: UnsafeMutableRawPointer, _ deadline: Int) -> Bool
