// Decides when each piece of a private queue's work may start: in order, and a barrier alone. All the work of a serial
// queue is barriers.

import Glibc

final class Lane {
    struct Entry {
        let isBarrier: Bool
        /// `nil` stands for a thread that waits in `enter`.
        let work: (() -> Void)?
    }

    private let monitor = _Monitor.make()
    private var backlog = _Backlog<Entry>()
    private var running = 0
    private var isBarred = false
    private var suspensions = 0
    /// Waiting threads draw tickets, and go on in that order.
    private var drawnTickets = 0
    private var calledTickets = 0
    /// Has other threads run an entry. The first `submit` sets it, so a program that never calls that starts none.
    private var dispatch: ((DispatchQueue, Entry) -> Void)? = nil

    private func tryToStart(isBarrier: Bool) -> Bool {
        guard suspensions == 0 && !isBarred && (running == 0 || !isBarrier) else { return false }
        (running, isBarred) = (running &+ 1, isBarrier)
        return true
    }

    func submit(_ entry: __owned Entry, of queue: DispatchQueue) {
        monitor.lock()
        if dispatch == nil { dispatch = { Lane.dispatch($1, of: $0) } }
        if backlog.isEmpty && tryToStart(isBarrier: entry.isBarrier) {
            monitor.unlock()
            return Lane.dispatch(entry, of: queue)
        }
        backlog.append(entry)
        monitor.unlock()
    }

    /// The thread goes on with what may start after the entry.
    private static func dispatch(_ entry: Entry, of queue: DispatchQueue) {
        var next: Entry? = entry
        (queue.target ?? .global(qos: queue.qos.qosClass)).submit(isBarrier: false) {
            queue.whileCurrent {
                while next != nil {
                    next.take()?.work?()
                    next = queue.lane.leave(queue, takingNext: true)
                }
            }
        }
    }

    /// Waits until this thread may do work of the queue.
    func enter(isBarrier: Bool, of queue: DispatchQueue) {
        monitor.lock()
        if !(backlog.isEmpty && tryToStart(isBarrier: isBarrier)) { wait(isBarrier: isBarrier, for: queue) }
        monitor.unlock()
    }

    @inline(never) private func wait(isBarrier: Bool, for queue: DispatchQueue) {
        if isBarred { queue.trapIfCurrent() }
        // Where a queue serves as a lock, strict turns would have every thread sleep for each.
        var yields = 0
        while yields < 16 && backlog.count == drawnTickets - calledTickets {
            monitor.unlock()
            sched_yield()
            yields += 1
            monitor.lock()
            if backlog.isEmpty && tryToStart(isBarrier: isBarrier) { return }
        }
        drawnTickets += 1
        let ticket = drawnTickets
        backlog.append(Entry(isBarrier: isBarrier, work: nil))
        monitor.wait { calledTickets >= ticket }
    }

    /// Ends one piece of work and starts what can follow it. With `takingNext`, the caller runs the result.
    @discardableResult func leave(_ queue: DispatchQueue, takingNext: Bool) -> Entry? {
        monitor.lock()
        (running, isBarred) = (running &- 1, false)
        if backlog.isEmpty {
            monitor.unlock()
            return nil
        }
        return startBacklogAndUnlock(of: queue, takingNext: takingNext)
    }

    var isRunningBarrier: Bool { monitor.locked { isBarred } }

    func suspend() { monitor.locked { suspensions += 1 } }

    func resume(_ queue: DispatchQueue) {
        monitor.lock()
        Builtin.trapIf(suspensions == 0, "Over-resume of an object")
        suspensions -= 1
        _ = startBacklogAndUnlock(of: queue, takingNext: false)
    }

    private func startBacklogAndUnlock(of queue: DispatchQueue, takingNext: Bool) -> Entry? {
        var (taken, others, hasCalled): (Entry?, [Entry], Bool) = (nil, [], false)
        while let isBarrier = backlog.first?.isBarrier, tryToStart(isBarrier: isBarrier), let entry = backlog.popFirst() {
            if entry.work == nil {
                (calledTickets, hasCalled) = (calledTickets + 1, true)
            } else if takingNext && taken == nil {
                taken = entry
            } else {
                others.append(entry)
            }
        }
        let dispatch = self.dispatch
        monitor.unlock()
        if hasCalled { monitor.broadcast() }
        for entry in others { dispatch?(queue, entry) }
        return taken
    }
}
