// Sources, which run a handler on a queue when something has happened: timers, and data that the program merges in.

public protocol DispatchSourceProtocol: AnyObject, Sendable {
    typealias DispatchSourceHandler = () -> Void

    var _source: DispatchSource { get }
    var data: UInt { get }
    var handle: UInt { get }
    var isCancelled: Bool { get }

    func activate()
    func cancel()
    func resume()
    func suspend()
}

extension DispatchSourceProtocol {
    public func setEventHandler(qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], handler: (() -> Void)?) {
        _source.set(handler, for: .event)
    }

    public func setCancelHandler(qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], handler: (() -> Void)?) {
        _source.set(handler, for: .cancellation)
    }

    public func setRegistrationHandler(qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], handler: (() -> Void)?) {
        _source.set(handler, for: .registration)
    }

    public func setEventHandler(handler: DispatchWorkItem) { setEventHandler { handler.perform() } }
    public func setCancelHandler(handler: DispatchWorkItem) { setCancelHandler { handler.perform() } }
    public func setRegistrationHandler(handler: DispatchWorkItem) { setRegistrationHandler { handler.perform() } }
}

public class DispatchSource: DispatchObject, DispatchSourceProtocol, @unchecked Sendable {
    enum Occasion: Int { case registration, event, cancellation }

    /// The descriptor or signal that it watches.
    public let handle: UInt
    private let monitor = _Monitor.make()
    private var queue: DispatchQueue
    private var handlers: [(() -> Void)?] = [nil, nil, nil]
    /// What has happened since the event handler last began, and what that run was told.
    private var pendingData: UInt = 0
    private var deliveredData: UInt = 0
    private var isActive = false
    private var suspensions = 0
    private var wasCancelled = false
    /// Whether a handler is queued or running. There is one at a time.
    private var isDelivering = false

    init(handle: UInt = 0, queue: DispatchQueue?) { (self.handle, self.queue) = (handle, queue ?? .global()) }

    /// Each is called once at most.
    func didActivate() {}
    func didCancel() {}

    public var _source: DispatchSource { self }
    public var data: UInt { monitor.locked { deliveredData } }
    public var isCancelled: Bool { monitor.locked { wasCancelled } }

    public override func suspend() { change { suspensions += 1 } }
    public override func setTarget(queue: DispatchQueue?) { change { self.queue = queue ?? .global() } }

    public override func activate() {
        if !change({ exchange(&isActive, with: true) }) { didActivate() }
    }

    public func cancel() {
        if !change({ exchange(&wasCancelled, with: true) }) { didCancel() }
    }

    public override func resume() {
        let wasSuspended = change {
            Builtin.trapIf(isActive && suspensions == 0, "Over-resume of an object")
            return exchange(&suspensions, with: max(0, suspensions - 1)) > 0
        }
        if !wasSuspended { activate() }
    }

    /// Waits until the event handler has dealt with all that has happened. False once the source is cancelled.
    final func waitUntilHandled() -> Bool {
        monitor.locked {
            monitor.wait { wasCancelled || (isActive && pendingData == 0 && !isDelivering) }
            return !wasCancelled
        }
    }

    final func set(_ handler: (() -> Void)?, for occasion: Occasion) {
        var old = handler
        change { swap(&handlers[occasion.rawValue], &old) }
    }

    final func merge(_ combine: (UInt) -> UInt) { change { pendingData = combine(pendingData) } }

    private var due: Occasion? {
        guard isActive && suspensions == 0 else { return nil }
        if wasCancelled { return handlers.contains { $0 != nil } ? .cancellation : nil }
        if handlers[Occasion.registration.rawValue] != nil { return .registration }
        return pendingData != 0 && handlers[Occasion.event.rawValue] != nil ? .event : nil
    }

    /// Runs `body` under the lock, and then queues any handler that is due.
    private func change<Result>(_ body: () -> Result) -> Result {
        monitor.lock()
        let result = body()
        let (starts, queue) = (!isDelivering && due != nil, queue)
        isDelivering = isDelivering || starts
        monitor.unlock()
        monitor.signal()
        if starts { queue.submit(isBarrier: false) { self.deliver() } }
        return result
    }

    private func deliver() {
        monitor.lock()
        let (occasion, taken) = (due, handlers)
        switch occasion {
        case .registration: handlers[Occasion.registration.rawValue] = nil
        case .event: deliveredData = exchange(&pendingData, with: 0)
        case .cancellation: handlers = [nil, nil, nil]
        case nil: break
        }
        monitor.unlock()
        if let occasion { taken[occasion.rawValue]?() }
        change { isDelivering = false }
    }
}

// MARK: Data

public protocol DispatchSourceUserDataAdd: DispatchSourceProtocol {}
public protocol DispatchSourceUserDataOr: DispatchSourceProtocol {}
public protocol DispatchSourceUserDataReplace: DispatchSourceProtocol {}

extension DispatchSourceUserDataAdd {
    public func add(data: UInt) { _source.merge { $0 &+ data } }
}

extension DispatchSourceUserDataOr {
    public func or(data: UInt) { _source.merge { $0 | data } }
}

extension DispatchSourceUserDataReplace {
    public func replace(data: UInt) { _source.merge { _ in data } }
}

extension DispatchSource: DispatchSourceUserDataAdd, DispatchSourceUserDataOr, DispatchSourceUserDataReplace {
    public static func makeUserDataAddSource(queue: DispatchQueue? = nil) -> any DispatchSourceUserDataAdd { DispatchSource(queue: queue) }
    public static func makeUserDataOrSource(queue: DispatchQueue? = nil) -> any DispatchSourceUserDataOr { DispatchSource(queue: queue) }

    public static func makeUserDataReplaceSource(queue: DispatchQueue? = nil) -> any DispatchSourceUserDataReplace {
        DispatchSource(queue: queue)
    }
}

// MARK: Timers

public protocol DispatchSourceTimer: DispatchSourceProtocol {
    func _schedule(_ deadline: DispatchTime, _ interval: DispatchTimeInterval)
}

extension DispatchSourceTimer {
    public func schedule(
        deadline: DispatchTime, repeating interval: DispatchTimeInterval = .never, leeway: DispatchTimeInterval = .nanoseconds(0)
    ) {
        _schedule(deadline, interval)
    }

    public func schedule(deadline: DispatchTime, repeating interval: Double, leeway: DispatchTimeInterval = .nanoseconds(0)) {
        _schedule(deadline, DispatchTimeInterval(interval))
    }

    public func schedule(
        wallDeadline: DispatchWallTime, repeating interval: DispatchTimeInterval = .never,
        leeway: DispatchTimeInterval = .nanoseconds(0)
    ) {
        _schedule(wallDeadline.uptime, interval)
    }

    public func schedule(wallDeadline: DispatchWallTime, repeating interval: Double, leeway: DispatchTimeInterval = .nanoseconds(0)) {
        _schedule(wallDeadline.uptime, DispatchTimeInterval(interval))
    }
}

private final class TimerSource: DispatchSource, DispatchSourceTimer, @unchecked Sendable {
    private var alarm: Alarm? = nil
    /// Changes with each schedule, so that an alarm of an earlier one is ignored.
    private var version = 0

    deinit { alarm.map(Alarms.shared.cancel) }

    override func didCancel() { _schedule(.distantFuture, .never) }

    func _schedule(_ deadline: DispatchTime, _ interval: DispatchTimeInterval) {
        merge { _ in
            version += 1
            alarm.take().map(Alarms.shared.cancel)
            setAlarm(deadline, interval)
            return 0
        }
    }

    /// The lock is held.
    private func setAlarm(_ deadline: DispatchTime, _ interval: DispatchTimeInterval) {
        guard deadline != .distantFuture else { return }
        let version = version
        let next = Alarm(at: deadline.uptimeNanoseconds) { [weak self] in
            guard let self else { return }
            merge { firings in
                guard version == self.version else { return firings }
                guard interval != .never else { return firings &+ 1 }
                let period = UInt64(max(1, interval.totalNanoseconds))
                let passed = (_uptime() - deadline.uptimeNanoseconds) / period + 1
                self.setAlarm(deadline + .nanoseconds(Int(clamping: passed * period)), interval)
                return firings &+ UInt(passed)
            }
        }
        alarm = next
        Alarms.shared.set(next)
    }
}

extension DispatchSource {
    public struct TimerFlags: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var strict: TimerFlags { TimerFlags(rawValue: 1) }
    }

    public static func makeTimerSource(flags: TimerFlags = [], queue: DispatchQueue? = nil) -> any DispatchSourceTimer {
        TimerSource(queue: queue)
    }
}
