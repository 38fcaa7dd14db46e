// Queues that run operations once they are ready, by priority and then in the order in which they were added.

open class OperationQueue: NSObject, @unchecked Sendable {
    public static let defaultMaxConcurrentOperationCount = -1

    private static let mainQueue: OperationQueue = {
        let queue = OperationQueue()
        (queue.name, queue.underlyingQueue, queue.maxConcurrentOperationCount) = ("NSOperationQueue Main Queue", .main, 1)
        return queue
    }()

    private enum Stage { case waiting, ready, started }

    private let monitor = _Monitor.make()
    /// The operations that have not finished, by number.
    private var members: [Int: (operation: Operation, stage: Stage)] = [:]
    private var addedCount = 0
    /// Sorted, with the priority negated.
    private var ready: ArraySlice<(rank: Int, number: Int)> = []
    private var startedCount = 0
    /// How many calls are adding operations.
    private var addingCount = 0
    private var limit = OperationQueue.defaultMaxConcurrentOperationCount
    private var wasSuspended = false
    private weak var lastBarrier: Operation? = nil

    open var name: String?
    open var qualityOfService = QualityOfService.default
    open var underlyingQueue: DispatchQueue?

    public override init() {}

    open class var main: OperationQueue { mainQueue }

    open class var current: OperationQueue? {
        Builtin.threadWords()[7].map { Unmanaged<OperationQueue>.fromOpaque($0).takeUnretainedValue() } ?? (Thread.isMainThread ? main : nil)
    }

    open var maxConcurrentOperationCount: Int {
        get { monitor.locked { limit } }
        set { change { limit = newValue } }
    }

    open var isSuspended: Bool {
        get { monitor.locked { wasSuspended } }
        set { change { wasSuspended = newValue } }
    }

    public var operations: [Operation] { monitor.locked { members }.sorted { $0.key < $1.key }.map(\.value.operation) }
    public var operationCount: Int { monitor.locked { members.count } }

    open func addOperation(_ op: Operation) { addOperations([op], waitUntilFinished: false) }
    open func addOperation(_ block: @escaping @Sendable () -> Void) { addOperation(BlockOperation(block: block)) }

    open func addOperations(_ ops: [Operation], waitUntilFinished wait: Bool) {
        // None starts before all are there to choose from.
        let barrier = monitor.locked {
            for operation in ops {
                addedCount += 1
                operation.join(self, number: addedCount)
                members[addedCount] = (operation, .waiting)
            }
            addingCount += 1
            return lastBarrier
        }
        for operation in ops {
            barrier.map(operation.addDependency)
            operation.reconsider()
        }
        change { addingCount -= 1 }
        if wait { ops.forEach { $0.waitUntilFinished() } }
    }

    open func addBarrierBlock(_ barrier: @escaping @Sendable () -> Void) {
        let operation = BlockOperation(block: barrier)
        operations.forEach(operation.addDependency)
        addOperation(operation)
        monitor.locked { lastBarrier = operation }
    }

    open func cancelAllOperations() { operations.forEach { $0.cancel() } }
    open func waitUntilAllOperationsAreFinished() { monitor.locked { _ = monitor.wait { members.isEmpty } } }

    func markReady(_ number: Int, priority: Operation.QueuePriority) {
        change {
            guard members[number]?.stage == .waiting else { return }
            members[number]?.stage = .ready
            let entry = (rank: -priority.rawValue, number: number)
            ready.insert(entry, at: ready.lastIndex { $0 < entry }.map { $0 + 1 } ?? ready.startIndex)
        }
    }

    func remove(_ number: Int) {
        var isEmpty = false
        change {
            if members.removeValue(forKey: number)?.stage == .started { startedCount -= 1 }
            isEmpty = members.isEmpty
        }
        if isEmpty { monitor.broadcast() }
    }

    /// Runs `body` under the lock, and then starts what may start.
    private func change(_ body: () -> Void) {
        var starting: [Operation] = []
        monitor.locked {
            body()
            while !wasSuspended && addingCount == 0 && (limit < 0 || startedCount < limit), let (_, number) = ready.popFirst() {
                guard let operation = members[number]?.operation else { continue }
                members[number]?.stage = .started
                startedCount += 1
                starting.append(operation)
            }
        }
        for operation in starting { (underlyingQueue ?? .global()).async { self.run(operation) } }
    }

    private func run(_ operation: Operation) {
        let outer = exchange(&Builtin.threadWords()[7], with: Unmanaged.passUnretained(self).toOpaque())
        operation.start()
        Builtin.threadWords()[7] = outer
        if operation.isFinished { operation.finish() }
    }
}
