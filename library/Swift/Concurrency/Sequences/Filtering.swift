// The operators that choose elements with a predicate.

extension AsyncSequence {
    public func filter(
        _ isIncluded: @escaping (Element) async -> Bool
    ) -> AsyncFilterSequence<Self> {
        AsyncFilterSequence<Self>(_base: self, _isIncluded: isIncluded)
    }

    public func filter(
        _ isIncluded: @escaping (Element) async throws -> Bool
    ) -> AsyncThrowingFilterSequence<Self> {
        AsyncThrowingFilterSequence<Self>(_base: self, _isIncluded: isIncluded)
    }

    public func prefix(
        while predicate: @escaping (Element) async -> Bool
    ) -> AsyncPrefixWhileSequence<Self> {
        AsyncPrefixWhileSequence<Self>(_base: self, _predicate: predicate)
    }

    public func prefix(
        while predicate: @escaping (Element) async throws -> Bool
    ) -> AsyncThrowingPrefixWhileSequence<Self> {
        AsyncThrowingPrefixWhileSequence<Self>(_base: self, _predicate: predicate)
    }

    public func drop(
        while predicate: @escaping (Element) async -> Bool
    ) -> AsyncDropWhileSequence<Self> {
        AsyncDropWhileSequence<Self>(_base: self, _predicate: predicate)
    }

    public func drop(
        while predicate: @escaping (Element) async throws -> Bool
    ) -> AsyncThrowingDropWhileSequence<Self> {
        AsyncThrowingDropWhileSequence<Self>(_base: self, _predicate: predicate)
    }
}

public struct AsyncFilterSequence<Base: AsyncSequence>: AsyncSequence {
    public typealias Element = Base.Element
    public typealias Failure = Base.Failure
    public typealias AsyncIterator = _AsyncFilterIterator<Base.AsyncIterator, Failure>
    public typealias Iterator = AsyncIterator

    let _base: Base
    let _isIncluded: (Base.Element) async -> Bool

    public func makeAsyncIterator() -> AsyncIterator {
        AsyncIterator(_source: _AsyncSource(_base.makeAsyncIterator()), _isIncluded: _isIncluded)
    }
}

extension AsyncFilterSequence: @unchecked Sendable where Base: Sendable, Base.Element: Sendable {}

public struct AsyncThrowingFilterSequence<Base: AsyncSequence>: AsyncSequence {
    public typealias Element = Base.Element
    public typealias Failure = any Error
    public typealias AsyncIterator = _AsyncFilterIterator<Base.AsyncIterator, Failure>
    public typealias Iterator = AsyncIterator

    let _base: Base
    let _isIncluded: (Base.Element) async throws -> Bool

    public func makeAsyncIterator() -> AsyncIterator {
        AsyncIterator(_source: _AsyncSource(_base.makeAsyncIterator()), _isIncluded: _isIncluded)
    }
}

extension AsyncThrowingFilterSequence: @unchecked Sendable where Base: Sendable, Base.Element: Sendable {}

public struct _AsyncFilterIterator<Base: AsyncIteratorProtocol, Failure: Error>: AsyncIteratorProtocol {
    public typealias Element = Base.Element

    var _source: _AsyncSource<Base, Failure>
    let _isIncluded: (Base.Element) async throws -> Bool

    public mutating func next(isolation actor: isolated (any Actor)?) async throws(Failure) -> Element? {
        while let element = try await _source.next(isolation: actor) {
            if try await _source.apply(_isIncluded, to: element, isolation: actor) { return .some(element) }
        }
        return nil
    }
}

public struct AsyncPrefixWhileSequence<Base: AsyncSequence>: AsyncSequence {
    public typealias Element = Base.Element
    public typealias Failure = Base.Failure
    public typealias AsyncIterator = _AsyncPrefixWhileIterator<Base.AsyncIterator, Failure>
    public typealias Iterator = AsyncIterator

    let _base: Base
    let _predicate: (Base.Element) async -> Bool

    public func makeAsyncIterator() -> AsyncIterator {
        AsyncIterator(_source: _AsyncSource(_base.makeAsyncIterator()), _predicate: _predicate)
    }
}

extension AsyncPrefixWhileSequence: @unchecked Sendable where Base: Sendable, Base.Element: Sendable {}

public struct AsyncThrowingPrefixWhileSequence<Base: AsyncSequence>: AsyncSequence {
    public typealias Element = Base.Element
    public typealias Failure = any Error
    public typealias AsyncIterator = _AsyncPrefixWhileIterator<Base.AsyncIterator, Failure>
    public typealias Iterator = AsyncIterator

    let _base: Base
    let _predicate: (Base.Element) async throws -> Bool

    public func makeAsyncIterator() -> AsyncIterator {
        AsyncIterator(_source: _AsyncSource(_base.makeAsyncIterator()), _predicate: _predicate)
    }
}

extension AsyncThrowingPrefixWhileSequence: @unchecked Sendable where Base: Sendable, Base.Element: Sendable {}

public struct _AsyncPrefixWhileIterator<Base: AsyncIteratorProtocol, Failure: Error>: AsyncIteratorProtocol {
    public typealias Element = Base.Element

    var _source: _AsyncSource<Base, Failure>
    let _predicate: (Base.Element) async throws -> Bool

    public mutating func next(isolation actor: isolated (any Actor)?) async throws(Failure) -> Element? {
        guard let element = try await _source.next(isolation: actor) else { return nil }
        if try await _source.apply(_predicate, to: element, isolation: actor) { return .some(element) }
        _source.isFinished = true
        return nil
    }
}

public struct AsyncDropWhileSequence<Base: AsyncSequence>: AsyncSequence {
    public typealias Element = Base.Element
    public typealias Failure = Base.Failure
    public typealias AsyncIterator = _AsyncDropWhileIterator<Base.AsyncIterator, Failure>
    public typealias Iterator = AsyncIterator

    let _base: Base
    let _predicate: (Base.Element) async -> Bool

    public func makeAsyncIterator() -> AsyncIterator {
        AsyncIterator(_source: _AsyncSource(_base.makeAsyncIterator()), _predicate: _predicate)
    }
}

extension AsyncDropWhileSequence: @unchecked Sendable where Base: Sendable, Base.Element: Sendable {}

public struct AsyncThrowingDropWhileSequence<Base: AsyncSequence>: AsyncSequence {
    public typealias Element = Base.Element
    public typealias Failure = any Error
    public typealias AsyncIterator = _AsyncDropWhileIterator<Base.AsyncIterator, Failure>
    public typealias Iterator = AsyncIterator

    let _base: Base
    let _predicate: (Base.Element) async throws -> Bool

    public func makeAsyncIterator() -> AsyncIterator {
        AsyncIterator(_source: _AsyncSource(_base.makeAsyncIterator()), _predicate: _predicate)
    }
}

extension AsyncThrowingDropWhileSequence: @unchecked Sendable where Base: Sendable, Base.Element: Sendable {}

public struct _AsyncDropWhileIterator<Base: AsyncIteratorProtocol, Failure: Error>: AsyncIteratorProtocol {
    public typealias Element = Base.Element

    var _source: _AsyncSource<Base, Failure>
    let _predicate: (Base.Element) async throws -> Bool
    var _isDropping = true

    public mutating func next(isolation actor: isolated (any Actor)?) async throws(Failure) -> Element? {
        while let element = try await _source.next(isolation: actor) {
            if _isDropping { _isDropping = try await _source.apply(_predicate, to: element, isolation: actor) }
            if !_isDropping { return .some(element) }
        }
        return nil
    }
}
