// `map` and `compactMap`.

extension AsyncSequence {
    public func map<Transformed>(
        _ transform: @escaping (Element) async -> Transformed
    ) -> AsyncMapSequence<Self, Transformed> {
        AsyncMapSequence<Self, Transformed>(_base: self, _transform: transform)
    }

    public func map<Transformed>(
        _ transform: @escaping (Element) async throws -> Transformed
    ) -> AsyncThrowingMapSequence<Self, Transformed> {
        AsyncThrowingMapSequence<Self, Transformed>(_base: self, _transform: transform)
    }

    public func compactMap<ElementOfResult>(
        _ transform: @escaping (Element) async -> ElementOfResult?
    ) -> AsyncCompactMapSequence<Self, ElementOfResult> {
        AsyncCompactMapSequence<Self, ElementOfResult>(_base: self, _transform: transform)
    }

    public func compactMap<ElementOfResult>(
        _ transform: @escaping (Element) async throws -> ElementOfResult?
    ) -> AsyncThrowingCompactMapSequence<Self, ElementOfResult> {
        AsyncThrowingCompactMapSequence<Self, ElementOfResult>(_base: self, _transform: transform)
    }
}

public struct AsyncMapSequence<Base: AsyncSequence, Transformed>: AsyncSequence {
    public typealias Element = Transformed
    public typealias Failure = Base.Failure
    public typealias AsyncIterator = _AsyncMapIterator<Base.AsyncIterator, Transformed, Failure>
    public typealias Iterator = AsyncIterator

    let _base: Base
    let _transform: (Base.Element) async -> Transformed

    public func makeAsyncIterator() -> AsyncIterator {
        AsyncIterator(_source: _AsyncSource(_base.makeAsyncIterator()), _transform: _transform)
    }
}

extension AsyncMapSequence: @unchecked Sendable where Base: Sendable, Base.Element: Sendable, Transformed: Sendable {}

public struct AsyncThrowingMapSequence<Base: AsyncSequence, Transformed>: AsyncSequence {
    public typealias Element = Transformed
    public typealias Failure = any Error
    public typealias AsyncIterator = _AsyncMapIterator<Base.AsyncIterator, Transformed, Failure>
    public typealias Iterator = AsyncIterator

    let _base: Base
    let _transform: (Base.Element) async throws -> Transformed

    public func makeAsyncIterator() -> AsyncIterator {
        AsyncIterator(_source: _AsyncSource(_base.makeAsyncIterator()), _transform: _transform)
    }
}

extension AsyncThrowingMapSequence: @unchecked Sendable where Base: Sendable, Base.Element: Sendable, Transformed: Sendable {}

public struct _AsyncMapIterator<Base: AsyncIteratorProtocol, Element, Failure: Error>: AsyncIteratorProtocol {
    var _source: _AsyncSource<Base, Failure>
    let _transform: (Base.Element) async throws -> Element

    public mutating func next(isolation actor: isolated (any Actor)?) async throws(Failure) -> Element? {
        guard let element = try await _source.next(isolation: actor) else { return nil }
        return .some(try await _source.apply(_transform, to: element, isolation: actor))
    }
}

public struct AsyncCompactMapSequence<Base: AsyncSequence, ElementOfResult>: AsyncSequence {
    public typealias Element = ElementOfResult
    public typealias Failure = Base.Failure
    public typealias AsyncIterator = _AsyncCompactMapIterator<Base.AsyncIterator, ElementOfResult, Failure>
    public typealias Iterator = AsyncIterator

    let _base: Base
    let _transform: (Base.Element) async -> ElementOfResult?

    public func makeAsyncIterator() -> AsyncIterator {
        AsyncIterator(_source: _AsyncSource(_base.makeAsyncIterator()), _transform: _transform)
    }
}

extension AsyncCompactMapSequence: @unchecked Sendable where Base: Sendable, Base.Element: Sendable, ElementOfResult: Sendable {}

public struct AsyncThrowingCompactMapSequence<Base: AsyncSequence, ElementOfResult>: AsyncSequence {
    public typealias Element = ElementOfResult
    public typealias Failure = any Error
    public typealias AsyncIterator = _AsyncCompactMapIterator<Base.AsyncIterator, ElementOfResult, Failure>
    public typealias Iterator = AsyncIterator

    let _base: Base
    let _transform: (Base.Element) async throws -> ElementOfResult?

    public func makeAsyncIterator() -> AsyncIterator {
        AsyncIterator(_source: _AsyncSource(_base.makeAsyncIterator()), _transform: _transform)
    }
}

extension AsyncThrowingCompactMapSequence: @unchecked Sendable where Base: Sendable, Base.Element: Sendable, ElementOfResult: Sendable {}

public struct _AsyncCompactMapIterator<Base: AsyncIteratorProtocol, Element, Failure: Error>: AsyncIteratorProtocol {
    var _source: _AsyncSource<Base, Failure>
    let _transform: (Base.Element) async throws -> Element?

    public mutating func next(isolation actor: isolated (any Actor)?) async throws(Failure) -> Element? {
        while let element = try await _source.next(isolation: actor) {
            if let result = try await _source.apply(_transform, to: element, isolation: actor) { return .some(result) }
        }
        return nil
    }
}
