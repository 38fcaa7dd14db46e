// The operators that choose elements by their position.

extension AsyncSequence {
    public func prefix(_ count: Int) -> AsyncPrefixSequence<Self> {
        Builtin.trapIf(count < 0, "Can't prefix a negative number of elements from an async sequence")
        return AsyncPrefixSequence<Self>(_base: self, _count: count)
    }

    public func dropFirst(_ count: Int = 1) -> AsyncDropFirstSequence<Self> {
        AsyncDropFirstSequence<Self>(_base: self, _count: 0).dropFirst(count)
    }
}

public struct AsyncPrefixSequence<Base: AsyncSequence>: AsyncSequence {
    public typealias Element = Base.Element
    public typealias Failure = Base.Failure
    public typealias AsyncIterator = Iterator

    let _base: Base
    let _count: Int

    public struct Iterator: AsyncIteratorProtocol {
        public typealias Element = Base.Element
        public typealias Failure = Base.Failure

        var _base: Base.AsyncIterator
        var _remaining: Int

        public mutating func next(isolation actor: isolated (any Actor)?) async throws(Failure) -> Element? {
            if _remaining == 0 { return nil }
            _remaining -= 1
            return try await _base.next(isolation: actor)
        }
    }

    public func makeAsyncIterator() -> Iterator { Iterator(_base: _base.makeAsyncIterator(), _remaining: _count) }
}

extension AsyncPrefixSequence: Sendable where Base: Sendable, Base.Element: Sendable {}

public struct AsyncDropFirstSequence<Base: AsyncSequence>: AsyncSequence {
    public typealias Element = Base.Element
    public typealias Failure = Base.Failure
    public typealias AsyncIterator = Iterator

    let _base: Base
    let _count: Int

    public struct Iterator: AsyncIteratorProtocol {
        public typealias Element = Base.Element
        public typealias Failure = Base.Failure

        var _base: Base.AsyncIterator
        var _remaining: Int

        public mutating func next(isolation actor: isolated (any Actor)?) async throws(Failure) -> Element? {
            while _remaining > 0 {
                let isExhausted = try await _base.next(isolation: actor) == nil
                _remaining = isExhausted ? 0 : _remaining - 1
                if isExhausted { return nil }
            }
            return try await _base.next(isolation: actor)
        }
    }

    public func makeAsyncIterator() -> Iterator { Iterator(_base: _base.makeAsyncIterator(), _remaining: _count) }

    public func dropFirst(_ count: Int = 1) -> AsyncDropFirstSequence<Base> {
        Builtin.trapIf(count < 0, "Can't drop a negative number of elements from an async sequence")
        return AsyncDropFirstSequence<Base>(_base: _base, _count: _count + count)
    }
}

extension AsyncDropFirstSequence: Sendable where Base: Sendable, Base.Element: Sendable {}
