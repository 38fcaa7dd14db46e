// Serial, concurrent and targeted queues, barriers, groups, semaphores, work items, sources and specific keys.
import Dispatch
import Glibc
import Synchronization

final class Box<Value>: @unchecked Sendable {
    var value: Value
    init(_ value: Value) { self.value = value }
}
struct Refusal: Error {}

func ordering() {
    let serial = DispatchQueue(label: "serial"), seen = Box<[Int]>([])
    for index in 0..<2000 { serial.async { seen.value.append(index) } }
    print(serial.label, serial.sync { seen.value == Array(0..<2000) })
    do { try serial.sync { throw Refusal() } } catch { print("rethrown", error) }
    print(serial.sync { nil as Int? } as Any)

    let shared = DispatchQueue(label: "shared", attributes: .concurrent), table = Box<[Int: String]>([:])
    let wrong = Atomic(0), group = DispatchGroup()
    for round in 0..<200 {
        shared.async(group: group, flags: .barrier) { table.value[round] = String(repeating: "x", count: round) }
        for _ in 0..<5 {
            shared.async(group: group) { if table.value.count != round + 1 { wrong.add(1, ordering: .relaxed) } }
        }
    }
    print(shared.sync(flags: .barrier) { table.value.count }, group.wait(timeout: .now() + 60), wrong.load(ordering: .relaxed))

    let total = Box(0)
    let feeders = (0..<3).map { DispatchQueue(label: "feeder \($0)", attributes: .concurrent, target: serial) }
    DispatchQueue.concurrentPerform(iterations: 3000) { index in
        if index % 2 == 0 { feeders[index % 3].sync { total.value += index } } else { feeders[index % 3].async(group: group) { total.value += index } }
    }
    group.wait()
    print(total.value)

    let inactive = DispatchQueue(label: "inactive", attributes: .initiallyInactive)
    inactive.async(group: group) { print("activated") }
    print(group.wait(timeout: .now() + .milliseconds(5)))
    inactive.activate()
    group.wait()
    inactive.suspend()
    inactive.async(group: group) { print("resumed") }
    print(group.wait(wallTimeout: .now() + 0.005))
    inactive.resume()
    group.wait()
}

func blockedWorkersStarveNothing() {
    let gate = DispatchSemaphore(value: 0), group = DispatchGroup()
    for _ in 0..<4 { DispatchQueue(label: "blocked").async(group: group) { gate.wait() } }
    DispatchQueue(label: "opener").async(group: group) { for _ in 0..<4 { gate.signal() } }
    group.wait()
    print(gate.wait(timeout: .now()), gate.signal(), gate.wait(timeout: .now()))
}

func workItems() {
    let queue = DispatchQueue(label: "items"), done = DispatchSemaphore(value: 0)
    let cancelled = DispatchWorkItem { print("never") }, item = DispatchWorkItem { print("item") }
    cancelled.cancel()
    item.notify(queue: queue) { print("notified"); done.signal() }
    queue.async(execute: cancelled)
    queue.asyncAfter(deadline: .now() + .milliseconds(2), execute: item)
    done.wait()
    print(cancelled.isCancelled, item.isCancelled, item.wait(timeout: .now()))
    let group = DispatchGroup()
    group.enter()
    group.notify(queue: queue) { print("empty"); done.signal() }
    group.leave()
    done.wait()
}

func sources() {
    let queue = DispatchQueue(label: "sources"), done = DispatchSemaphore(value: 0), ticks = Box(0)
    let timer = DispatchSource.makeTimerSource(queue: queue)
    timer.schedule(deadline: .now(), repeating: .milliseconds(1))
    timer.setEventHandler { ticks.value += 1; if ticks.value == 3 { timer.cancel() } }
    timer.setCancelHandler { done.signal() }
    timer.resume()
    done.wait()
    print(ticks.value, timer.isCancelled)

    let adder = DispatchSource.makeUserDataAddSource(queue: queue), sum = Box<UInt>(0)
    adder.setEventHandler { sum.value += adder.data; if sum.value == 5050 { adder.cancel() } }
    adder.setCancelHandler { done.signal() }
    adder.activate()
    DispatchQueue.concurrentPerform(iterations: 100) { adder.add(data: UInt($0 + 1)) }
    done.wait()
    print(sum.value)
}

func systemSources() {
    let queue = DispatchQueue(label: "system"), done = DispatchSemaphore(value: 0), received = Box(DispatchData.empty)
    var ends: [Int32] = [0, 0]
    pipe(&ends)
    let reader = DispatchSource.makeReadSource(fileDescriptor: ends[0], queue: queue)
    reader.setEventHandler {
        var byte: UInt8 = 0
        _ = read(Int32(reader.handle), &byte, 1)
        withUnsafeBytes(of: byte) { received.value.append($0) }
        if received.value.count == 3 { reader.cancel() }
    }
    reader.setCancelHandler { done.signal() }
    reader.resume()
    "abc".withCString { _ = write(ends[1], $0, 3) }
    done.wait()
    print(Array(received.value), Array(received.value.subdata(in: 1..<2)))
}

func specifics() {
    let key = DispatchSpecificKey<String>(), outer = DispatchQueue(label: "outer")
    let inner = DispatchQueue(label: "inner", target: outer)
    outer.setSpecific(key: key, value: "outer's")
    print(DispatchQueue.getSpecific(key: key) as Any, inner.sync { DispatchQueue.getSpecific(key: key) } as Any, inner.getSpecific(key: key) as Any)
    inner.sync { dispatchPrecondition(condition: .onQueue(outer)) }
    dispatchPrecondition(condition: .notOnQueue(outer))
    print(DispatchQueue.global().label, DispatchQueue.global(qos: .utility).label, DispatchQueue.main.label, DispatchQueue.global(qos: .background).qos.qosClass)
}

ordering()
blockedWorkersStarveNothing()
workItems()
sources()
systemSources()
specifics()
DispatchQueue.global().async {
    print(DispatchQueue.main.sync { dispatchPrecondition(condition: .onQueue(.main)); return "from the main queue" })
    DispatchQueue.main.asyncAfter(deadline: .now() + 0.002) { print("last"); exit(0) }
}
dispatchMain()
