// Dispatch queues. A private queue orders its work in a `Lane`, and has its target run it.

public class DispatchObject: @unchecked Sendable {
    init() {}

    public func activate() {}
    public func suspend() {}
    public func resume() {}
    public func setTarget(queue: DispatchQueue?) {}
}

public class DispatchQueue: DispatchObject, @unchecked Sendable {
    public struct Attributes: OptionSet, Sendable {
        public let rawValue: UInt64

        public init(rawValue: UInt64) { self.rawValue = rawValue }

        public static var concurrent: Attributes { Attributes(rawValue: 1 << 1) }
        public static var initiallyInactive: Attributes { Attributes(rawValue: 1 << 2) }
    }

    public enum AutoreleaseFrequency: Sendable { case inherit, workItem, never }

    public let label: String
    public let qos: DispatchQoS
    let isSerial: Bool
    let lane = Lane()
    /// `nil` for a global queue.
    private(set) var target: DispatchQueue?
    /// Guards the two properties after it.
    let monitor = _Monitor.make()
    var specifics: [ObjectIdentifier: _Attachment] = [:]
    private var isActive: Bool

    public init(
        label: String, qos: DispatchQoS = .unspecified, attributes: Attributes = [],
        autoreleaseFrequency: AutoreleaseFrequency = .inherit, target: DispatchQueue? = nil
    ) {
        (self.label, self.qos, self.target) = (label, qos, target)
        isSerial = !attributes.contains(.concurrent)
        isActive = !attributes.contains(.initiallyInactive)
        if !isActive { lane.suspend() }
    }

    public override func activate() {
        if !monitor.locked({ exchange(&isActive, with: true) }) { resume() }
    }

    public override func suspend() { lane.suspend() }
    public override func resume() { lane.resume(self) }
    public override func setTarget(queue: DispatchQueue?) { target = queue }

    func submit(isBarrier: Bool, _ work: @escaping () -> Void) {
        lane.submit(Lane.Entry(isBarrier: isBarrier || isSerial, work: work), of: self)
    }

    /// Returns once `work` has run as a piece of this queue's work.
    func perform(isBarrier: Bool, _ work: () -> Void) {
        lane.enter(isBarrier: isBarrier || isSerial, of: self)
        if let target { target.perform(isBarrier: false) { whileCurrent(work) } } else { whileCurrent(work) }
        lane.leave(self, takingNext: false)
    }
}

// MARK: Waiting for work

extension DispatchQueue {
    public func sync(execute block: () -> Void) { perform(isBarrier: false, block) }
    public func sync<T>(execute work: () throws -> T) rethrows -> T { try sync(flags: [], execute: work) }

    public func sync(execute workItem: DispatchWorkItem) {
        perform(isBarrier: workItem.flags.contains(.barrier)) { workItem.perform() }
    }

    public func sync<T>(flags: DispatchWorkItemFlags, execute work: () throws -> T) rethrows -> T {
        try result(of: work, isBarrier: flags.contains(.barrier)) { throw $0 }
    }

    private func result<T>(of work: () throws -> T, isBarrier: Bool, rethrow: (any Error) throws -> T) rethrows -> T {
        var (result, thrown): (T?, (any Error)?) = (nil, nil)
        withoutActuallyEscaping(work) { work in
            perform(isBarrier: isBarrier) {
                do { result = try work() } catch { thrown = error }
            }
        }
        return try result ?? rethrow(thrown!)
    }

    public func asyncAndWait(execute block: () -> Void) { sync(execute: block) }
    public func asyncAndWait(execute workItem: DispatchWorkItem) { sync(execute: workItem) }
    public func asyncAndWait<T>(execute work: () throws -> T) rethrows -> T { try sync(execute: work) }
}

// MARK: Submitting work

extension DispatchQueue {
    public func async(
        group: DispatchGroup? = nil, qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [],
        execute work: @escaping @Sendable () -> Void
    ) {
        guard let group else { return submit(isBarrier: flags.contains(.barrier), work) }
        group.enter()
        // What the work has captured is released before the group's waiters go on.
        var pending: (() -> Void)? = work
        submit(isBarrier: flags.contains(.barrier)) {
            pending.take()?()
            group.leave()
        }
    }

    public func async(execute workItem: DispatchWorkItem) { async(flags: workItem.flags) { workItem.perform() } }

    public func async(group: DispatchGroup, execute workItem: DispatchWorkItem) {
        async(group: group, flags: workItem.flags) { workItem.perform() }
    }

    public func asyncAfter(
        deadline: DispatchTime, qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [],
        execute work: @escaping @Sendable () -> Void
    ) {
        Alarms.shared.set(Alarm(at: deadline.uptimeNanoseconds) { self.submit(isBarrier: flags.contains(.barrier), work) })
    }

    public func asyncAfter(
        wallDeadline: DispatchWallTime, qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [],
        execute work: @escaping @Sendable () -> Void
    ) {
        asyncAfter(deadline: wallDeadline.uptime, flags: flags, execute: work)
    }

    public func asyncAfter(deadline: DispatchTime, execute: DispatchWorkItem) {
        asyncAfter(deadline: deadline, flags: execute.flags) { execute.perform() }
    }

    public func asyncAfter(wallDeadline: DispatchWallTime, execute: DispatchWorkItem) {
        asyncAfter(deadline: wallDeadline.uptime, execute: execute)
    }
}
