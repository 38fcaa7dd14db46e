// The thread that waits for deadlines.

final class Alarm {
    let deadline: UInt64
    /// Runs on the alarms' thread, so it must not block.
    let ring: () -> Void
    /// Orders alarms with one deadline.
    fileprivate var serialNumber = 0
    /// Its position in the heap, while it is set.
    fileprivate var position: Int? = nil

    init(at deadline: UInt64, _ ring: @escaping () -> Void) { (self.deadline, self.ring) = (deadline, ring) }
}

final class Alarms: @unchecked Sendable {
    static let shared = Alarms()

    private let monitor = _Monitor.make()
    /// A binary heap with the earliest first.
    private var heap: [Alarm] = []
    private var setCount = 0

    func set(_ alarm: Alarm) {
        monitor.lock()
        setCount += 1
        alarm.serialNumber = setCount
        heap.append(alarm)
        settle(heap.count - 1)
        let (isFirstEver, isEarliest) = (setCount == 1, alarm.position == 0)
        monitor.unlock()
        if isFirstEver {
            _startThread { while true { self.next().ring() } }
        } else if isEarliest {
            monitor.signal()
        }
    }

    func cancel(_ alarm: Alarm) { monitor.locked { remove(alarm) } }

    private func next() -> Alarm {
        monitor.lock()
        defer { monitor.unlock() }
        while true {
            let deadline = heap.first?.deadline ?? UInt64.max
            if deadline <= _uptime() { break }
            monitor.wait(until: deadline)
        }
        let earliest = heap[0]
        remove(earliest)
        return earliest
    }

    private func remove(_ alarm: Alarm) {
        guard let position = alarm.position else { return }
        exchange(position, heap.count - 1)
        heap.removeLast().position = nil
        if position < heap.count { settle(position) }
    }

    private func isEarlier(_ first: Int, _ second: Int) -> Bool {
        (heap[first].deadline, heap[first].serialNumber) < (heap[second].deadline, heap[second].serialNumber)
    }

    private func exchange(_ first: Int, _ second: Int) {
        heap.swapAt(first, second)
        (heap[first].position, heap[second].position) = (first, second)
    }

    /// Moves the alarm at `start` up or down to where it belongs.
    private func settle(_ start: Int) {
        var position = start
        heap[position].position = position
        while position > 0 && isEarlier(position, (position - 1) / 2) {
            exchange(position, (position - 1) / 2)
            position = (position - 1) / 2
        }
        while 2 * position + 1 < heap.count {
            var child = 2 * position + 1
            if child + 1 < heap.count && isEarlier(child + 1, child) { child += 1 }
            guard isEarlier(child, position) else { return }
            exchange(position, child)
            position = child
        }
    }
}
