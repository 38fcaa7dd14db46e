// The threads that run queued work. There is one for each processor, and more while work waits and they are blocked.

import Glibc

/// Starts a thread that nothing joins. A `stackSize` of zero is the system's default.
package func _startThread(stackSize: Int = 0, _ body: @escaping () -> Void) {
    var attributes = pthread_attr_t()
    pthread_attr_init(&attributes)
    defer { pthread_attr_destroy(&attributes) }
    pthread_attr_setdetachstate(&attributes, Int32(PTHREAD_CREATE_DETACHED))
    if stackSize > 0 { pthread_attr_setstacksize(&attributes, stackSize) }
    var thread = pthread_t()
    let status = pthread_create(&thread, &attributes, { job in
        Unmanaged<Job>.fromOpaque(job!).takeRetainedValue().work()
        return nil
    }, Unmanaged.passRetained(Job(body)).toOpaque())
    Builtin.trapIf(status != 0, "The system cannot start another thread")
}

final class Job {
    let work: () -> Void

    init(_ work: @escaping () -> Void) { self.work = work }
}

/// First in, first out.
package struct _Backlog<Element> {
    private var arriving: [Element] = []
    /// The next is the last.
    private var leaving: [Element] = []

    package init() {}

    package var count: Int { arriving.count &+ leaving.count }
    package var isEmpty: Bool { count == 0 }
    package var first: Element? { leaving.last ?? arriving.first }

    package mutating func append(_ element: __owned Element) { arriving.append(element) }

    package mutating func popFirst() -> Element? {
        if leaving.isEmpty {
            swap(&leaving, &arriving)
            leaving.reverse()
        }
        return leaving.popLast()
    }
}

final class Pool: @unchecked Sendable {
    static let shared = Pool()

    /// The pool grows to the first while work advances, and to the second while none does.
    private static var mostBusyThreads: Int { 64 }
    private static var mostBlockedThreads: Int { 1024 }
    /// Nanoseconds between looks at work that waits.
    private static var tick: UInt64 { 1_000_000 }
    /// Busy threads may be spinning until other work runs, so after this many ticks that gets a thread too.
    private static var mostBusyTicks: Int { 20 }
    private static var idleLifetime: UInt64 { 5_000_000_000 }

    let processorCount = _processorCount()
    private let monitor = _Monitor.make()
    private var backlog = _Backlog<() -> Void>()
    private var threadCount = 0
    /// Threads that will look at the backlog without being woken.
    private var searching = 0
    private var sleeping = 0
    /// Sleepers that have been counted as searching, and have yet to notice.
    private var wakeUps = 0
    private var startedJobs = 0
    private var isSupervised = false

    func submit(_ work: @escaping () -> Void) {
        monitor.lock()
        backlog.append(work)
        if backlog.count <= searching {
            monitor.unlock()
        } else if sleeping > 0 {
            (sleeping, searching, wakeUps) = (sleeping - 1, searching + 1, wakeUps + 1)
            monitor.unlock()
            monitor.signal()
        } else if threadCount < processorCount {
            addThreadAndUnlock()
        } else {
            let (wasSupervised, started) = (isSupervised, startedJobs)
            isSupervised = true
            monitor.unlock()
            if !wasSupervised { supervise(started: started, stalledTicks: 0) }
        }
    }

    private func addThreadAndUnlock() {
        (threadCount, searching) = (threadCount + 1, searching + 1)
        monitor.unlock()
        _startThread {
            self.monitor.lock()
            while self.waitForWork() { self.runNext() }
            self.threadCount -= 1
            self.monitor.unlock()
        }
    }

    /// This and the next hold the lock at their start and end.
    private func runNext() {
        var work = backlog.popFirst()
        (searching, startedJobs) = (searching - 1, startedJobs &+ 1)
        monitor.unlock()
        work?()
        work = nil
        monitor.lock()
        searching += 1
    }

    /// False if none has come for a long time.
    private func waitForWork() -> Bool {
        // More work often follows at once, and waking a thread costs more than this.
        var yields = 0
        while backlog.isEmpty && yields < 8 {
            monitor.unlock()
            sched_yield()
            yields += 1
            monitor.lock()
        }
        while backlog.isEmpty {
            (searching, sleeping) = (searching - 1, sleeping + 1)
            guard monitor.wait(until: _uptime() + Self.idleLifetime, for: { wakeUps > 0 }) else {
                sleeping -= 1
                return false
            }
            wakeUps -= 1
        }
        return true
    }

    /// Looks again after a tick, for as long as work waits. Processors that were idle meanwhile show that threads
    /// are blocked, whatever they are blocked in.
    private func supervise(started: Int, stalledTicks: Int) {
        let (start, usedBefore) = (_uptime(), Self.processorTime)
        Alarms.shared.set(Alarm(at: start + Self.tick) {
            let busyProcessors = Double(Self.processorTime - usedBefore) / Double(_uptime() - start)
            self.monitor.lock()
            guard self.backlog.count > self.searching else {
                self.isSupervised = false
                return self.monitor.unlock()
            }
            let nowStarted = self.startedJobs
            var stalledTicks = nowStarted == started ? stalledTicks + 1 : 0
            let isBlocked = busyProcessors < Double(self.processorCount) - 0.5
            let limit = stalledTicks > 0 ? Self.mostBlockedThreads : Self.mostBusyThreads
            if self.threadCount < limit && (isBlocked || stalledTicks > Self.mostBusyTicks) {
                stalledTicks = 0
                self.addThreadAndUnlock()
            } else {
                self.monitor.unlock()
            }
            self.supervise(started: nowStarted, stalledTicks: stalledTicks)
        })
    }

    private static var processorTime: Int {
        var time = timespec()
        clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time)
        return time.tv_sec * 1_000_000_000 + time.tv_nsec
    }
}
