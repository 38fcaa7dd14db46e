// `flatMap`. Segments that fail otherwise than the base does need the throwing form.

extension AsyncSequence {
    public func flatMap<SegmentOfResult: AsyncSequence>(
        _ transform: @escaping (Element) async -> SegmentOfResult
    ) -> AsyncFlatMapSequence<Self, SegmentOfResult> where SegmentOfResult.Failure == Failure {
        AsyncFlatMapSequence<Self, SegmentOfResult>(_base: self, _transform: transform)
    }

    public func flatMap<SegmentOfResult: AsyncSequence>(
        _ transform: @escaping (Element) async -> SegmentOfResult
    ) -> AsyncFlatMapSequence<Self, SegmentOfResult> where SegmentOfResult.Failure == Never {
        AsyncFlatMapSequence<Self, SegmentOfResult>(_base: self, _transform: transform)
    }

    public func flatMap<SegmentOfResult: AsyncSequence>(
        _ transform: @escaping (Element) async -> SegmentOfResult
    ) -> AsyncFlatMapSequence<Self, SegmentOfResult> where SegmentOfResult.Failure == Never, Failure == Never {
        AsyncFlatMapSequence<Self, SegmentOfResult>(_base: self, _transform: transform)
    }

    @_disfavoredOverload
    public func flatMap<SegmentOfResult: AsyncSequence>(
        _ transform: @escaping (Element) async throws -> SegmentOfResult
    ) -> AsyncThrowingFlatMapSequence<Self, SegmentOfResult> {
        AsyncThrowingFlatMapSequence<Self, SegmentOfResult>(_base: self, _transform: transform)
    }
}

public struct AsyncFlatMapSequence<Base: AsyncSequence, SegmentOfResult: AsyncSequence>: AsyncSequence {
    public typealias Element = SegmentOfResult.Element
    public typealias Failure = Base.Failure
    public typealias AsyncIterator = _AsyncFlatMapIterator<Base.AsyncIterator, SegmentOfResult, Failure>
    public typealias Iterator = AsyncIterator

    let _base: Base
    let _transform: (Base.Element) async -> SegmentOfResult

    public func makeAsyncIterator() -> AsyncIterator {
        AsyncIterator(_source: _AsyncSource(_base.makeAsyncIterator()), _transform: _transform)
    }
}

extension AsyncFlatMapSequence: @unchecked Sendable
where Base: Sendable, Base.Element: Sendable, SegmentOfResult: Sendable {}

public struct AsyncThrowingFlatMapSequence<Base: AsyncSequence, SegmentOfResult: AsyncSequence>: AsyncSequence {
    public typealias Element = SegmentOfResult.Element
    public typealias Failure = any Error
    public typealias AsyncIterator = _AsyncFlatMapIterator<Base.AsyncIterator, SegmentOfResult, Failure>
    public typealias Iterator = AsyncIterator

    let _base: Base
    let _transform: (Base.Element) async throws -> SegmentOfResult

    public func makeAsyncIterator() -> AsyncIterator {
        AsyncIterator(_source: _AsyncSource(_base.makeAsyncIterator()), _transform: _transform)
    }
}

extension AsyncThrowingFlatMapSequence: @unchecked Sendable
where Base: Sendable, Base.Element: Sendable, SegmentOfResult: Sendable {}

public struct _AsyncFlatMapIterator<Base: AsyncIteratorProtocol, Segment: AsyncSequence, Failure: Error>:
    AsyncIteratorProtocol
{
    public typealias Element = Segment.Element

    var _source: _AsyncSource<Base, Failure>
    let _transform: (Base.Element) async throws -> Segment
    var _segment: Segment.AsyncIterator? = nil

    public mutating func next(isolation actor: isolated (any Actor)?) async throws(Failure) -> Element? {
        while true {
            if var segment = _segment.take() {
                do {
                    if let element = try await segment.next(isolation: actor) {
                        _segment = segment
                        return .some(element)
                    }
                } catch {
                    throw _source.finish(with: error)
                }
            }
            guard let element = try await _source.next(isolation: actor) else { return nil }
            _segment = try await _source.apply(_transform, to: element, isolation: actor).makeAsyncIterator()
        }
    }
}
