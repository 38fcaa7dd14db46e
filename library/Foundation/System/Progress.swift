// How much of some work is done.

open class Progress: NSObject, @unchecked Sendable {
    private struct State {
        var total: Int64
        var completed: Int64 = 0
        var isCancelled = false
        /// Each with the units of this work that it stands for.
        var children: [(progress: Progress, units: Int64)] = []
    }

    private let monitor = _Monitor.make()
    private var state: State
    private var current: State { monitor.locked { state } }

    open var cancellationHandler: (@Sendable () -> Void)?

    public init(totalUnitCount: Int64) { state = State(total: totalUnitCount) }
    public override convenience init() { self.init(totalUnitCount: 0) }

    public convenience init(totalUnitCount: Int64, parent: Progress, pendingUnitCount: Int64) {
        self.init(totalUnitCount: totalUnitCount)
        parent.addChild(self, withPendingUnitCount: pendingUnitCount)
    }

    open func addChild(_ child: Progress, withPendingUnitCount units: Int64) {
        monitor.locked { state.children.append((child, units)) }
    }

    open var totalUnitCount: Int64 {
        get { current.total }
        set { monitor.locked { state.total = newValue } }
    }

    /// A child's units count once it has finished.
    open var completedUnitCount: Int64 {
        get { current.children.reduce(current.completed) { $0 + ($1.progress.isFinished ? $1.units : 0) } }
        set {
            let change = newValue - completedUnitCount
            monitor.locked { state.completed += change }
        }
    }

    open var fractionCompleted: Double {
        let now = current
        return now.total <= 0
            ? 0
            : now.children.reduce(Double(now.completed)) { $0 + $1.progress.fractionCompleted * Double($1.units) }
                / Double(now.total)
    }

    open var isIndeterminate: Bool { totalUnitCount < 0 || (totalUnitCount == 0 && completedUnitCount == 0) }
    open var isFinished: Bool { !isIndeterminate && completedUnitCount >= totalUnitCount }
    open var isCancelled: Bool { current.isCancelled }

    open func cancel() {
        monitor.locked { state.isCancelled = true }
        cancellationHandler?()
        for child in current.children { child.progress.cancel() }
    }
}
