// Run loops and their timers.

open class RunLoop: NSObject, @unchecked Sendable {
    public struct Mode: RawRepresentable, Hashable, Sendable {
        public let rawValue: String

        public init(_ rawValue: String) { self.rawValue = rawValue }
        public init(rawValue: String) { self.rawValue = rawValue }

        public static var `default`: Mode { Mode("kCFRunLoopDefaultMode") }
        /// The default mode is the only common one.
        public static var common: Mode { Mode("kCFRunLoopCommonModes") }

        fileprivate func includes(_ mode: Mode) -> Bool { self == mode || (self == .common && mode == .default) }
    }

    /// Guards the four properties after it.
    private let monitor = _Monitor.make()
    private var timers: [(timer: Timer, mode: Mode)] = []
    private var blocks: [(run: () -> Void, modes: [Mode])] = []
    /// Whether something has changed since the loop last looked.
    private var isWoken = false
    private var hasServedMainQueue = false
    private let isMain: Bool
    open private(set) var currentMode: Mode? = nil

    private init(isMain: Bool) { self.isMain = isMain }

    open class var main: RunLoop { Thread.mainThread.runLoop { RunLoop(isMain: true) } }
    open class var current: RunLoop { Thread.isMainThread ? main : Thread.current.runLoop { RunLoop(isMain: false) } }

    fileprivate func wake(after change: () -> Void = {}) {
        monitor.locked {
            change()
            isWoken = true
        }
        monitor.broadcast()
    }

    open func add(_ timer: Timer, forMode mode: Mode) {
        timer.attach(to: self)
        wake { timers.append((timer, mode)) }
    }

    public func perform(_ block: @escaping @Sendable () -> Void) { perform(inModes: [.default], block: block) }

    public func perform(inModes modes: [Mode], block: @escaping @Sendable () -> Void) {
        wake { blocks.append((block, modes)) }
    }

    open func limitDate(forMode mode: Mode) -> Date? {
        runWhatIsDue(in: mode)
        return timers(in: mode).map(\.fireDate).min() ?? (isMain ? Date.distantFuture : nil)
    }

    open func acceptInput(forMode mode: Mode, before limitDate: Date) { _ = run(mode: mode, before: limitDate) }
    public func run() { run(until: .distantFuture) }

    public func run(until limitDate: Date) {
        let deadline = limitDate.deadline
        while run(.default, until: deadline) && _uptime() < deadline {}
    }

    /// Nothing tells a run loop that a task has used the main actor, which its caller may be waiting for. So where
    /// it would wait for good it returns soon, as though it had handled an input.
    public func run(mode: Mode, before limitDate: Date) -> Bool {
        let isEndless = isMain && limitDate.timeIntervalSinceNow > 86_400
        return run(mode, until: isEndless ? _uptime() + 5_000_000 : limitDate.deadline)
    }

    /// Runs until the deadline, until the main queue has done some work, or until nothing is left to wait for.
    /// False if that is so from the start.
    private func run(_ mode: Mode, until deadline: UInt64) -> Bool {
        guard isMain || hasWork(in: mode) else { return false }
        let outerMode = exchange(&currentMode, with: mode)
        defer { currentMode = outerMode }
        repeat {
            runWhatIsDue(in: mode)
            guard isMain || hasWork(in: mode) else { break }
            let next = min(deadline, timers(in: mode).map(\.fireDate).min()?.deadline ?? UInt64.max)
            let wait = { self.monitor.locked { _ = self.monitor.wait(until: next) { exchange(&self.isWoken, with: false) } } }
            if isMain && _holdsMainActor {
                _afterMainQueueWork = { self.wake { self.hasServedMainQueue = true } }
                _drainMain(during: wait)
            } else {
                wait()
            }
            if monitor.locked({ exchange(&hasServedMainQueue, with: false) }) { break }
        } while _uptime() < deadline
        runWhatIsDue(in: mode)
        return true
    }

    private func timers(in mode: Mode) -> [Timer] {
        let all = monitor.locked { timers }
        if all.contains(where: { !$0.timer.isValid }) { monitor.locked { timers.removeAll { !$0.timer.isValid } } }
        return all.filter { $0.mode.includes(mode) && $0.timer.isValid }.map(\.timer)
    }

    private func hasWork(in mode: Mode) -> Bool {
        !timers(in: mode).isEmpty || monitor.locked { blocks.contains { $0.modes.contains { $0.includes(mode) } } }
    }

    private func runWhatIsDue(in mode: Mode) {
        let due = monitor.locked {
            let all = exchange(&blocks, with: [])
            blocks = all.filter { !$0.modes.contains { $0.includes(mode) } }
            return all.filter { $0.modes.contains { $0.includes(mode) } }
        }
        for block in due { block.run() }
        let now = Date()
        for timer in timers(in: mode).filter({ $0.fireDate <= now }).sorted(by: { $0.fireDate < $1.fireDate }) {
            timer.fireIfDue(at: now)
        }
    }
}

open class Timer: NSObject {
    private let monitor = _Monitor.make()
    /// `nil` once the timer is invalid.
    private var block: ((Timer) -> Void)?
    private var date: Date
    private weak var loop: RunLoop? = nil

    /// Zero unless it repeats.
    public let timeInterval: TimeInterval
    open var tolerance: TimeInterval = 0

    public init(fire date: Date, interval: TimeInterval, repeats: Bool, block: @escaping @Sendable (Timer) -> Void) {
        (self.date, self.block, timeInterval) = (date, block, repeats ? max(interval, 0.0001) : 0)
    }

    public convenience init(timeInterval interval: TimeInterval, repeats: Bool, block: @escaping @Sendable (Timer) -> Void) {
        self.init(fire: Date(timeIntervalSinceNow: interval), interval: interval, repeats: repeats, block: block)
    }

    @discardableResult open class func scheduledTimer(
        withTimeInterval interval: TimeInterval, repeats: Bool, block: @escaping @Sendable (Timer) -> Void
    ) -> Timer {
        let timer = Timer(timeInterval: interval, repeats: repeats, block: block)
        RunLoop.current.add(timer, forMode: .default)
        return timer
    }

    open var isValid: Bool { monitor.locked { block != nil } }
    open var userInfo: Any? { nil }

    open var fireDate: Date {
        get { monitor.locked { date } }
        set { monitor.locked { date = newValue; return loop }?.wake() }
    }

    open func invalidate() {
        let (old, loop) = monitor.locked { (block.take(), loop) }
        loop?.wake()
        Builtin.keepAlive(old)
    }

    open func fire() {
        monitor.locked { block }?(self)
        if timeInterval == 0 { invalidate() }
    }

    fileprivate func attach(to loop: RunLoop) { monitor.locked { self.loop = loop } }

    /// A repeating timer skips the times that it has missed.
    fileprivate func fireIfDue(at now: Date) {
        let due = fireDate
        guard due <= now else { return }
        monitor.locked { date = timeInterval > 0 ? due + timeInterval * (floor(now.timeIntervalSince(due) / timeInterval) + 1) : .distantFuture }
        fire()
    }
}
