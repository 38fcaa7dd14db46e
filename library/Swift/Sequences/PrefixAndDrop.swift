// Sequences that leave out the start or the end of another.

public struct PrefixSequence<Base: Sequence>: Sequence {
    public typealias Element = Base.Element

    let _base: Base
    let _maxLength: Int

    public init(_ base: Base, maxLength: Int) {
        Builtin.trapIf(maxLength < 0, "Can't take a prefix of negative length")
        _base = base
        _maxLength = maxLength
    }

    public struct Iterator: IteratorProtocol {
        public typealias Element = Base.Element

        var _base: Base.Iterator
        var _remaining: Int

        public mutating func next() -> Base.Element? {
            if _remaining == 0 { return nil }
            _remaining &-= 1
            return _base.next()
        }
    }

    public func makeIterator() -> Iterator { Iterator(_base: _base.makeIterator(), _remaining: _maxLength) }

    public func prefix(_ maxLength: Int) -> PrefixSequence<Base> {
        PrefixSequence<Base>(_base, maxLength: Swift.min(maxLength, _maxLength))
    }
}

public struct DropFirstSequence<Base: Sequence>: Sequence {
    public typealias Element = Base.Element
    public typealias Iterator = Base.Iterator

    let _base: Base
    let _limit: Int

    public init(_ base: Base, dropping limit: Int) {
        Builtin.trapIf(limit < 0, "Can't drop a negative number of elements from a sequence")
        _base = base
        _limit = limit
    }

    public func makeIterator() -> Base.Iterator {
        var iterator = _base.makeIterator()
        var dropped = 0
        while dropped < _limit, iterator.next() != nil { dropped &+= 1 }
        return iterator
    }

    public func dropFirst(_ k: Int) -> DropFirstSequence<Base> { DropFirstSequence<Base>(_base, dropping: _limit + k) }
}

public struct DropWhileSequence<Base: Sequence>: Sequence {
    public typealias Element = Base.Element

    let _start: Iterator

    public struct Iterator: IteratorProtocol {
        public typealias Element = Base.Element

        var _pending: Base.Element?
        var _rest: Base.Iterator

        public mutating func next() -> Base.Element? {
            guard let element = _pending else { return nil }
            _pending = _rest.next()
            return element
        }
    }

    public func makeIterator() -> Iterator { _start }
}

extension Sequence {
    public func prefix(_ maxLength: Int) -> PrefixSequence<Self> { PrefixSequence<Self>(self, maxLength: maxLength) }

    public func dropFirst(_ k: Int = 1) -> DropFirstSequence<Self> { DropFirstSequence<Self>(self, dropping: k) }

    public func drop(while predicate: (Element) throws -> Bool) rethrows -> DropWhileSequence<Self> {
        var rest = makeIterator()
        var pending = rest.next()
        while let element = pending, try predicate(element) { pending = rest.next() }
        return DropWhileSequence<Self>(_start: DropWhileSequence<Self>.Iterator(_pending: pending, _rest: rest))
    }
}
