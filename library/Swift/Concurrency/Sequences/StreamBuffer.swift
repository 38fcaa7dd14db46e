// What the producers and the consumers of a stream share.

/// A first-in, first-out list in an array that is reused.
struct _Backlog<Element> {
    private var slots: [Element?] = []
    private var head = 0

    var count: Int { slots.count &- head }

    @inline(__always)
    mutating func append(_ element: __owned Element) { slots.append(element) }

    @inline(__always)
    mutating func popFirst() -> Element? {
        if head == slots.count { return nil }
        let element = slots[head].take()
        head &+= 1
        // Each element is moved at most once for each that left before it.
        if head == slots.count || (head >= 1024 && head >= count) {
            slots.removeSubrange(0..<head)
            head = 0
        }
        return element
    }
}

/// `Termination` is how the stream tells its handler why it ended.
public final class _StreamBuffer<Element, Termination>: @unchecked Sendable {
    typealias Handler = @Sendable (Termination) -> Void
    typealias Waiter = UnsafeContinuation<Element?, Never>

    /// Consumers of an unbounded stream move all that has arrived here at once, and so seldom contend with producers.
    /// Its lock is taken before the buffer's.
    private final class Outbox {
        var lock = _Lock()
        var elements = _Backlog<Element>()
        /// Keeps the next object off this one's cache line.
        private let padding: (Int, Int, Int, Int, Int, Int) = (0, 0, 0, 0, 0, 0)
    }

    private var lock = _Lock()
    private var inbox = _Backlog<Element>()
    /// Consumers wait only while there is no element.
    private var waiters = _Backlog<Waiter>()
    private var isFinished = false
    private var failure: (any Error)? = nil
    private var handler: Handler? = nil
    private let policy: _BufferingPolicy
    private let cancelled: Termination

    init(policy: _BufferingPolicy, cancelled: Termination) {
        self.policy = policy
        self.cancelled = cancelled
    }

    deinit { handler?(cancelled) }

    var onTermination: Handler? {
        get {
            lock.lock()
            defer { lock.unlock() }
            return handler
        }
        set { _ = replaceHandler(with: newValue) }
    }

    /// What the old handler captured must be released outside the lock.
    private func replaceHandler(with replacement: Handler?) -> Handler? {
        lock.lock()
        defer { lock.unlock() }
        return exchange(&handler, with: replacement)
    }

    @inline(__always)
    func yield(_ element: __owned Element) -> _YieldResult<Element> {
        lock.lock()
        if let waiter = waiters.popFirst() {
            lock.unlock()
            waiter.resume(returning: element)
            return .enqueued(remaining: policy.limit ?? .max)
        }
        let result: _YieldResult<Element> = isFinished ? .terminated : store(element)
        lock.unlock()
        return result
    }

    @inline(__always)
    private func store(_ element: __owned Element) -> _YieldResult<Element> {
        guard let limit = policy.limit else {
            inbox.append(element)
            return .enqueued(remaining: .max)
        }
        if inbox.count < limit {
            inbox.append(element)
            return .enqueued(remaining: limit - inbox.count)
        }
        guard case .bufferingNewest = policy, let oldest = inbox.popFirst() else { return .dropped(element) }
        inbox.append(element)
        return .dropped(oldest)
    }

    func finish(_ reason: Termination, throwing error: (any Error)? = nil) {
        lock.lock()
        if !isFinished { failure = error }
        isFinished = true
        let handler = self.handler.take()
        var woken = exchange(&waiters, with: _Backlog<Waiter>())
        lock.unlock()
        handler?(reason)
        while let waiter = woken.popFirst() { waiter.resume(returning: nil) }
    }

    /// The handler runs first, since it may still yield, or finish with an error.
    @inline(never)
    func cancel() {
        replaceHandler(with: nil)?(cancelled)
        finish(cancelled)
    }

    /// The error that ended the stream, which only one consumer gets.
    func takeFailure() -> (any Error)? {
        lock.lock()
        defer { lock.unlock() }
        return failure.take()
    }

    private final class Canceller: _CancellationHandler {
        private let buffer: _StreamBuffer

        init(_ buffer: _StreamBuffer) { self.buffer = buffer }
        override func run() { buffer.cancel() }
    }

    /// The consumers' end. A stream that nobody can read any more is cancelled.
    final class Reader: @unchecked Sendable {
        let buffer: _StreamBuffer
        private let outbox = Outbox()

        init(_ buffer: _StreamBuffer) { self.buffer = buffer }

        deinit { buffer.cancel() }

        @_unsafeInheritExecutor @inline(__always)
        func next() async -> Element? {
            if Task.isCancelled { buffer.cancel() }
            if let element = poll(orEnqueue: nil) { return .some(element) }
            return await wait()
        }

        @_unsafeInheritExecutor @inline(never)
        private func wait() async -> Element? {
            let (scope, canceller) = (_Job.running.cancellation, Canceller(buffer))
            scope.add(canceller)
            defer { scope.remove(canceller) }
            return await withUnsafeContinuation { (waiter: Waiter) -> Void in
                if let element = poll(orEnqueue: waiter) { waiter.resume(returning: element) }
            }
        }

        /// If there is no element, `waiter` gets the next one or the end.
        @inline(__always)
        private func poll(orEnqueue waiter: Waiter?) -> Element? {
            outbox.lock.lock()
            let element = outbox.elements.count > 0 ? outbox.elements.popFirst() : refill(orEnqueue: waiter)
            outbox.lock.unlock()
            return element
        }

        @inline(never)
        private func refill(orEnqueue waiter: Waiter?) -> Element? {
            buffer.lock.lock()
            let (element, isFinished) = (buffer.inbox.popFirst(), buffer.isFinished)
            if buffer.policy.limit == nil && buffer.inbox.count > 0 { swap(&buffer.inbox, &outbox.elements) }
            if element == nil && !isFinished, let waiter { buffer.waiters.append(waiter) }
            buffer.lock.unlock()
            if element == nil && isFinished { waiter?.resume(returning: nil) }
            return element
        }
    }
}

/// A stream whose elements come from a closure, until that gives `nil` or the consumer is cancelled.
final class _Unfolding<Element>: @unchecked Sendable {
    private var lock = _Lock()
    private var produce: (() async throws -> Element?)?
    private let onCancel: (@Sendable () -> Void)?

    init(_ produce: @escaping () async throws -> Element?, onCancel: (@Sendable () -> Void)?) {
        self.produce = produce
        self.onCancel = onCancel
    }

    func next() async throws -> Element? {
        try await withTaskCancellationHandler { () async throws -> Element? in
            if let element = try await self.producer(keeping: true)?() { return .some(element) }
            _ = self.producer(keeping: false)
            return nil
        } onCancel: {
            _ = self.producer(keeping: false)
            self.onCancel?()
        }
    }

    private func producer(keeping: Bool) -> (() async throws -> Element?)? {
        lock.lock()
        defer { lock.unlock() }
        return keeping ? produce : produce.take()
    }
}

/// Where a stream's elements come from.
enum _StreamSource<Element, Termination> {
    case buffered(_StreamBuffer<Element, Termination>.Reader)
    case unfolding(_Unfolding<Element>)
}
