// Operations: units of work with dependencies. Overridable members are never called under a lock.

open class Operation: NSObject, @unchecked Sendable {
    public enum QueuePriority: Int, Sendable {
        case veryLow = -8
        case low = -4
        case normal = 0
        case high = 4
        case veryHigh = 8
    }

    private enum Stage { case waiting, executing, finished, announced }

    let monitor = _Monitor.make()
    private var stage = Stage.waiting
    private var wasCancelled = false
    private var prerequisites: [Operation] = []
    /// Each is told when this one has finished.
    private var dependents: [() -> Void] = []
    private var completion: (@Sendable () -> Void)? = nil
    /// From when it is added until it has finished.
    private var place: (queue: OperationQueue, number: Int)? = nil

    open var name: String?
    open var queuePriority = QueuePriority.normal
    open var qualityOfService = QualityOfService.default

    public override init() {}

    open var isCancelled: Bool { monitor.locked { wasCancelled } }
    open var isExecuting: Bool { monitor.locked { stage == .executing } }
    open var isFinished: Bool { monitor.locked { stage == .finished || stage == .announced } }
    open var isReady: Bool { isCancelled || dependencies.reversed().allSatisfy(\.isFinished) }
    open var isAsynchronous: Bool { false }
    open var isConcurrent: Bool { isAsynchronous }
    open var dependencies: [Operation] { monitor.locked { prerequisites } }

    open var completionBlock: (@Sendable () -> Void)? {
        get { monitor.locked { completion } }
        set { monitor.locked { completion = newValue } }
    }

    open func main() {}

    open func start() {
        guard !isFinished else { return }
        if !isCancelled {
            Builtin.trapIf(!isReady, "The operation is not yet ready to execute")
            Builtin.trapIf(monitor.locked { exchange(&stage, with: .executing) } != .waiting, "The operation is already executing")
            main()
        }
        finish()
    }

    open func cancel() {
        monitor.locked { wasCancelled = true }
        reconsider()
    }

    open func addDependency(_ op: Operation) {
        monitor.locked { prerequisites.append(op) }
        op.monitor.locked { op.dependents.append { [weak self] in self?.reconsider() } }
    }

    open func removeDependency(_ op: Operation) {
        monitor.locked { prerequisites.removeAll { $0 === op } }
        reconsider()
    }

    open func waitUntilFinished() { monitor.locked { _ = monitor.wait { stage == .announced } } }

    /// A subclass that keeps its own state reports changes through these.
    public func willChangeValue(forKey key: String) {}
    public func willChangeValue<Value>(for keyPath: KeyPath<Operation, Value>) {}

    public func didChangeValue(forKey key: String) {
        if key == "isFinished" || key == "finished" {
            if isFinished { finish() }
        } else if key == "isReady" || key == "ready" {
            reconsider()
        }
    }

    public func didChangeValue<Value>(for keyPath: KeyPath<Operation, Value>) {
        didChangeValue(forKey: keyPath == \Operation.isFinished ? "isFinished" : "isReady")
    }

    func join(_ queue: OperationQueue, number: Int) {
        monitor.locked {
            Builtin.trapIf(place != nil || stage != .waiting, "The operation is already enqueued, executing or finished")
            place = (queue, number)
        }
    }

    func reconsider() {
        guard let (queue, number) = monitor.locked({ place }), isReady else { return }
        queue.markReady(number, priority: queuePriority)
    }

    func finish() {
        monitor.lock()
        guard stage == .waiting || stage == .executing else { return monitor.unlock() }
        stage = .finished
        let (place, dependents, completion) = (place.take(), exchange(&dependents, with: []), completion.take())
        monitor.unlock()
        completion?()
        for tell in dependents { tell() }
        if let (queue, number) = place { queue.remove(number) }
        monitor.locked { stage = .announced }
        monitor.broadcast()
    }
}

open class BlockOperation: Operation, @unchecked Sendable {
    private var blocks: [@Sendable () -> Void] = []

    public override init() {}

    public convenience init(block: @escaping @Sendable () -> Void) {
        self.init()
        blocks = [block]
    }

    open var executionBlocks: [@Sendable () -> Void] { monitor.locked { blocks } }

    open func addExecutionBlock(_ block: @escaping @Sendable () -> Void) { monitor.locked { blocks.append(block) } }

    open override func main() {
        for block in executionBlocks { block() }
    }
}
