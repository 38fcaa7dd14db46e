// A sequence that callbacks or other tasks feed, and may end with an error.

public struct AsyncThrowingStream<Element, Failure: Error>: AsyncSequence {
    public typealias AsyncIterator = Iterator

    let _source: _StreamSource<Element, Continuation.Termination>

    public struct Continuation: _StreamContinuation {
        public enum Termination: Sendable {
            case finished(Failure?)
            case cancelled
        }

        public typealias BufferingPolicy = _BufferingPolicy
        public typealias YieldResult = _YieldResult<Element>

        public let _buffer: _StreamBuffer<Element, Termination>

        public func finish(throwing error: __owned Failure? = nil) { _buffer.finish(.finished(error), throwing: error) }

        @discardableResult
        public func yield(with result: __owned Result<Element, Failure>) -> YieldResult {
            switch result {
            case .success(let element): return _buffer.yield(element)
            case .failure(let error):
                finish(throwing: error)
                return .terminated
            }
        }
    }

    public struct Iterator: AsyncIteratorProtocol {
        let _source: _StreamSource<Element, Continuation.Termination>

        @inline(__always)
        public mutating func next(isolation actor: isolated (any Actor)?) async throws(Failure) -> Element? {
            switch _source {
            case .buffered(let reader):
                if let element = await reader.next() { return .some(element) }
                if let error = reader.buffer.takeFailure() { throw _knownError(error) as Failure }
                return nil
            case .unfolding(let unfolding):
                do { return try await unfolding.next() } catch { throw _knownError(error) as Failure }
            }
        }
    }

    public func makeAsyncIterator() -> Iterator { Iterator(_source: _source) }
}

extension AsyncThrowingStream where Failure == any Error {
    public init(
        _ elementType: Element.Type = Element.self, bufferingPolicy limit: Continuation.BufferingPolicy = .unbounded,
        _ build: (Continuation) -> Void
    ) {
        let (stream, continuation) = Self.makeStream(bufferingPolicy: limit)
        self = stream
        build(continuation)
    }

    public init(unfolding produce: @escaping () async throws -> Element?) {
        self.init(_source: .unfolding(_Unfolding<Element>(produce, onCancel: nil)))
    }

    public static func makeStream(
        of elementType: Element.Type = Element.self, throwing failureType: Failure.Type = Failure.self,
        bufferingPolicy limit: Continuation.BufferingPolicy = .unbounded
    ) -> (stream: AsyncThrowingStream<Element, Failure>, continuation: Continuation) {
        let buffer = _StreamBuffer<Element, Continuation.Termination>(policy: limit, cancelled: .cancelled)
        return (Self(_source: .buffered(.init(buffer))), Continuation(_buffer: buffer))
    }
}

extension AsyncThrowingStream: @unchecked Sendable where Element: Sendable {}
