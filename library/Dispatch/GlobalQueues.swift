// The queues that the process has from its start.

private final class GlobalQueue: DispatchQueue, @unchecked Sendable {
    static let all: [GlobalQueue] = [
        GlobalQueue("background", .background), GlobalQueue("utility", .utility), GlobalQueue("default", .unspecified),
        GlobalQueue("user-initiated", .userInitiated), GlobalQueue("user-interactive", .userInteractive),
    ]

    private init(_ name: String, _ qos: DispatchQoS) {
        super.init(label: "com.apple.root." + name + "-qos", qos: qos, attributes: .concurrent)
    }

    override func submit(isBarrier: Bool, _ work: @escaping () -> Void) { Pool.shared.submit { self.whileCurrent(work) } }
    override func perform(isBarrier: Bool, _ work: () -> Void) { whileCurrent(work) }
    override func suspend() {}
    override func resume() {}
    override func setTarget(queue: DispatchQueue?) {}
}

extension DispatchQueue {
    public enum GlobalQueuePriority: Sendable { case high, `default`, low, background }

    public static func global(qos: DispatchQoS.QoSClass = .default) -> DispatchQueue {
        switch qos {
        case .background: GlobalQueue.all[0]
        case .utility: GlobalQueue.all[1]
        case .default, .unspecified: GlobalQueue.all[2]
        case .userInitiated: GlobalQueue.all[3]
        case .userInteractive: GlobalQueue.all[4]
        }
    }

    public static func global(priority: GlobalQueuePriority) -> DispatchQueue {
        switch priority {
        case .high: global(qos: .userInitiated)
        case .default: global(qos: .default)
        case .low: global(qos: .utility)
        case .background: global(qos: .background)
        }
    }
}
