// A sequence that callbacks or other tasks feed.

public struct AsyncStream<Element>: AsyncSequence {
    public typealias Failure = Never
    public typealias AsyncIterator = Iterator

    let _source: _StreamSource<Element, Continuation.Termination>

    public struct Continuation: _StreamContinuation {
        public enum Termination: Hashable, Sendable {
            case finished
            case cancelled
        }

        public typealias BufferingPolicy = _BufferingPolicy
        public typealias YieldResult = _YieldResult<Element>

        public let _buffer: _StreamBuffer<Element, Termination>

        public func finish() { _buffer.finish(.finished) }

        @discardableResult
        public func yield(with result: __owned Result<Element, Never>) -> YieldResult { _buffer.yield(result.get()) }
    }

    public struct Iterator: AsyncIteratorProtocol {
        let _source: _StreamSource<Element, Continuation.Termination>

        @inline(__always)
        public mutating func next(isolation actor: isolated (any Actor)?) async -> Element? {
            switch _source {
            case .buffered(let reader): return await reader.next()
            case .unfolding(let unfolding):
                do { return try await unfolding.next() } catch { return nil }
            }
        }
    }

    public func makeAsyncIterator() -> Iterator { Iterator(_source: _source) }
}

extension AsyncStream {
    public init(
        _ elementType: Element.Type = Element.self, bufferingPolicy limit: Continuation.BufferingPolicy = .unbounded,
        _ build: (Continuation) -> Void
    ) {
        let (stream, continuation) = Self.makeStream(bufferingPolicy: limit)
        self = stream
        build(continuation)
    }

    public init(unfolding produce: @escaping () async -> Element?, onCancel: (@Sendable () -> Void)? = nil) {
        self.init(_source: .unfolding(_Unfolding<Element>(produce, onCancel: onCancel)))
    }

    public static func makeStream(
        of elementType: Element.Type = Element.self,
        bufferingPolicy limit: Continuation.BufferingPolicy = .unbounded
    ) -> (stream: AsyncStream<Element>, continuation: Continuation) {
        let buffer = _StreamBuffer<Element, Continuation.Termination>(policy: limit, cancelled: .cancelled)
        return (Self(_source: .buffered(.init(buffer))), Continuation(_buffer: buffer))
    }
}

extension AsyncStream: @unchecked Sendable where Element: Sendable {}
