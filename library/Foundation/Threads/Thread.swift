// Threads.

public enum QualityOfService: Int, Sendable {
    case userInteractive = 0x21
    case userInitiated = 0x19
    case utility = 0x11
    case background = 0x09
    case `default` = -1
}

open class Thread: NSObject, @unchecked Sendable {
    private enum Stage { case new, starting, executing, finished }

    /// Its value is the thread's object, which it releases when the thread ends.
    private static let key: pthread_key_t = {
        var key = pthread_key_t()
        pthread_key_create(&key) { Unmanaged<Thread>.fromOpaque($0!).takeRetainedValue().advance(to: .finished) }
        return key
    }()

    public static let mainThread: Thread = Thread(running: nil)

    private let monitor = _Monitor.make()
    private var stage = Stage.new
    private var wasCancelled = false
    private var storedName: String? = nil
    private var body: (() -> Void)? = nil
    /// These two are made on first use, so a program that has neither links none of their code.
    private var runLoop: _Attachment? = nil
    private var dictionary: _Attachment? = nil

    open var stackSize = 8 << 20
    open var qualityOfService = QualityOfService.default

    public override init() {}

    public convenience init(block: @escaping @Sendable () -> Void) {
        self.init()
        body = block
    }

    /// For a thread that something else has started.
    private convenience init(running: Void?) {
        self.init()
        stage = .executing
    }

    open class var current: Thread {
        if Thread.isMainThread { return mainThread }
        if let known = pthread_getspecific(key) { return Unmanaged<Thread>.fromOpaque(known).takeUnretainedValue() }
        let thread = Thread(running: nil)
        thread.becomeCurrent()
        return thread
    }

    private func becomeCurrent() { pthread_setspecific(Thread.key, Unmanaged.passRetained(self).toOpaque()) }
    private func advance(to next: Stage) { monitor.locked { stage = next } }

    /// The main thread is whichever holds the main actor.
    open class var isMainThread: Bool { _holdsMainActor && !_isMainThreadParked }
    open class func isMultiThreaded() -> Bool { true }
    open class func detachNewThread(_ block: @escaping @Sendable () -> Void) { Thread(block: block).start() }
    open class func exit() { pthread_exit(nil) }

    open class func sleep(until date: Date) { sleep(forTimeInterval: date.timeIntervalSinceNow) }

    open class func sleep(forTimeInterval seconds: TimeInterval) {
        guard seconds > 0 else { return }
        let deadline = (DispatchTime.now() + seconds).uptimeNanoseconds
        var word: UInt32 = 0
        while _wait(on: &word, while: 0, until: deadline) {}
        // Programs count on a sleep to show them what other threads have done meanwhile.
        Builtin.atomicFence()
    }

    open var name: String? {
        get { monitor.locked { storedName } }
        set { monitor.locked { storedName = newValue } }
    }

    open var isMainThread: Bool { self === Thread.mainThread }
    open var isExecuting: Bool { monitor.locked { stage == .executing } }
    open var isFinished: Bool { monitor.locked { stage == .finished } }
    open var isCancelled: Bool { monitor.locked { wasCancelled } }

    open func cancel() { monitor.locked { wasCancelled = true } }
    open func main() { body?() }

    open func start() {
        Builtin.trapIf(monitor.locked { exchange(&stage, with: .starting) } != .new, "Attempt to start a thread that has already been started")
        guard !isCancelled else { return advance(to: .finished) }
        _startThread(stackSize: stackSize) {
            self.becomeCurrent()
            self.advance(to: .executing)
            self.main()
            self.advance(to: .finished)
        }
    }

    open var threadDictionary: NSMutableDictionary { monitor.locked { Attached.value(in: &dictionary) { NSMutableDictionary() } } }

    final func runLoop(orMake make: () -> RunLoop) -> RunLoop { monitor.locked { Attached.value(in: &runLoop, orMake: make) } }
}

private final class Attached<Value>: _Attachment {
    private let value: Value

    private init(_ value: Value) { self.value = value }

    static func value(in place: inout _Attachment?, orMake make: () -> Value) -> Value {
        if place == nil { place = Attached(make()) }
        return unsafeDowncast(place!, to: Attached.self).value
    }
}
