// The producers' end of both kinds of stream.

public enum _BufferingPolicy: Sendable {
    case unbounded
    /// Drops what arrives while this many elements are waiting.
    case bufferingOldest(Int)
    /// Keeps the last so many elements.
    case bufferingNewest(Int)

    var limit: Int? {
        switch self {
        case .unbounded: nil
        case .bufferingOldest(let limit), .bufferingNewest(let limit): limit
        }
    }
}

public enum _YieldResult<Element> {
    case enqueued(remaining: Int)
    case dropped(Element)
    case terminated
}

extension _YieldResult: Sendable where Element: Sendable {}

public protocol _StreamContinuation: Hashable, Sendable {
    associatedtype _Element
    associatedtype Termination

    var _buffer: _StreamBuffer<_Element, Termination> { get }
}

extension _StreamContinuation {
    @discardableResult
    @inline(__always)
    public func yield(_ value: __owned _Element) -> _YieldResult<_Element> { _buffer.yield(value) }

    /// Runs once, when the stream finishes or is cancelled.
    public var onTermination: (@Sendable (Termination) -> Void)? {
        get { _buffer.onTermination }
        nonmutating set { _buffer.onTermination = newValue }
    }

    public static func == (lhs: Self, rhs: Self) -> Bool { lhs._buffer === rhs._buffer }
    public func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(_buffer)) }
}

extension _StreamContinuation where _Element == Void {
    @discardableResult
    public func yield() -> _YieldResult<Void> { _buffer.yield(()) }
}
