// Qualities of service. They are kept and reported, and all work has the same priority.

public struct DispatchQoS: Equatable, Sendable {
    public enum QoSClass: Sendable { case background, utility, `default`, userInitiated, userInteractive, unspecified }

    public let qosClass: QoSClass
    public let relativePriority: Int

    public init(qosClass: QoSClass, relativePriority: Int) {
        (self.qosClass, self.relativePriority) = (qosClass, relativePriority)
    }

    public static var background: Self { Self(qosClass: .background, relativePriority: 0) }
    public static var utility: Self { Self(qosClass: .utility, relativePriority: 0) }
    public static var `default`: Self { Self(qosClass: .default, relativePriority: 0) }
    public static var userInitiated: Self { Self(qosClass: .userInitiated, relativePriority: 0) }
    public static var userInteractive: Self { Self(qosClass: .userInteractive, relativePriority: 0) }
    public static var unspecified: Self { Self(qosClass: .unspecified, relativePriority: 0) }
}
