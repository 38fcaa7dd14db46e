// Operation queues, run loops, timers, and Foundation's locks.
import Foundation

final class Log: @unchecked Sendable {
    private let lock = NSRecursiveLock()
    private var lines: [String] = []
    func add(_ line: String) { lock.withLock { lock.withLock { lines.append(line) } } }
    func show() { lock.withLock { print(lines); lines = [] } }
}

final class Deferred: Operation, @unchecked Sendable {
    private let lock = NSLock()
    private var isOver = false
    override var isAsynchronous: Bool { true }
    override var isFinished: Bool { lock.withLock { isOver } }
    override func start() {
        DispatchQueue.global().asyncAfter(deadline: .now() + 0.003) {
            self.willChangeValue(forKey: "isFinished")
            self.lock.withLock { self.isOver = true }
            self.didChangeValue(forKey: "isFinished")
        }
    }
}

func operations(_ log: Log) {
    let queue = OperationQueue()
    queue.maxConcurrentOperationCount = 1
    queue.isSuspended = true
    let steps = ["a", "b", "c", "d", "e"].map { name in BlockOperation { log.add(name) } }
    steps[0].addDependency(steps[1])
    steps[3].queuePriority = .veryHigh
    steps[4].cancel()
    queue.addOperations(steps, waitUntilFinished: false)
    print(steps.map(\.isReady))
    queue.isSuspended = false
    queue.waitUntilAllOperationsAreFinished()
    log.show()
    print(steps.map(\.isFinished))

    let wide = OperationQueue(), deferred = Deferred()
    wide.name = "wide"
    let after = BlockOperation { log.add("after \(deferred.isFinished) on \(OperationQueue.current?.name ?? "none")") }
    after.addDependency(deferred)
    wide.addOperations([after, deferred], waitUntilFinished: true)
    for _ in 0..<3 { wide.addOperation { log.add("before") } }
    wide.addBarrierBlock { log.add("barrier") }
    wide.addOperation { log.add("behind") }
    wide.waitUntilAllOperationsAreFinished()
    log.show()
}

func locks(_ log: Log) {
    let turn = NSConditionLock(condition: 0), lock = NSLock()
    for number in (0..<4).reversed() {
        Thread.detachNewThread {
            _ = turn.lock(whenCondition: number, before: Date(timeIntervalSinceNow: 60))
            log.add("turn \(number) \(Thread.isMainThread)")
            turn.unlock(withCondition: number + 1)
        }
    }
    _ = turn.lock(whenCondition: 4, before: Date(timeIntervalSinceNow: 60))
    turn.unlock()
    log.show()
    let condition = NSCondition()
    print(lock.try(), lock.try(), condition.withLock { condition.wait(until: Date(timeIntervalSinceNow: 0.002)) })
    lock.unlock()
}

func runLoops(_ log: Log) {
    let done = DispatchSemaphore(value: 0)
    Thread {
        log.add("idle \(RunLoop.current.run(mode: .default, before: .distantFuture))")
        nonisolated(unsafe) var count = 0
        Timer.scheduledTimer(withTimeInterval: 0.001, repeats: true) { timer in
            count += 1
            log.add("tick \(count)")
            if count == 3 { timer.invalidate() }
        }
        RunLoop.current.run()
        done.signal()
    }.start()
    done.wait()
    log.show()

    nonisolated(unsafe) var isOver = false
    let timer = Timer(timeInterval: 0.002, repeats: false) { _ in
        log.add("timer \(Thread.isMainThread)")
        DispatchQueue.global().async {
            OperationQueue.main.addOperation { log.add("main \(Thread.isMainThread)"); isOver = true }
        }
    }
    RunLoop.main.add(timer, forMode: .common)
    RunLoop.main.perform { log.add("performed") }
    while !isOver { _ = RunLoop.main.run(mode: .default, before: Date(timeIntervalSinceNow: 0.05)) }
    log.show()
    print(timer.isValid, RunLoop.current === RunLoop.main)
}

let log = Log()
operations(log)
locks(log)
runLoops(log)
