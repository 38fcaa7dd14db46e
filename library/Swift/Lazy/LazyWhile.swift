// Sequences that end, or begin, where a predicate first fails.

public struct LazyPrefixWhileSequence<Base: Sequence>: LazySequenceProtocol {
    public typealias Element = Base.Element
    public typealias Elements = LazyPrefixWhileSequence<Base>

    let _base: Base
    let _predicate: (Base.Element) -> Bool

    public struct Iterator: IteratorProtocol, Sequence {
        public typealias Element = Base.Element

        var _base: Base.Iterator
        let _predicate: (Base.Element) -> Bool
        var _isDone: Bool

        public mutating func next() -> Base.Element? {
            if !_isDone, let element = _base.next(), _predicate(element) { return element }
            _isDone = true
            return nil
        }
    }

    public func makeIterator() -> Iterator {
        Iterator(_base: _base.makeIterator(), _predicate: _predicate, _isDone: false)
    }

    public var underestimatedCount: Int { 0 }
}

public typealias LazyPrefixWhileCollection<T: Collection> = LazyPrefixWhileSequence<T>

extension LazyPrefixWhileSequence: Collection, LazyCollectionProtocol where Base: Collection {
    public typealias Indices = DefaultIndices<LazyPrefixWhileSequence<Base>>
    public typealias SubSequence = Slice<LazyPrefixWhileSequence<Base>>

    public struct Index: Comparable {
        /// Absent at the end, whose place in the base is not known.
        let _position: Base.Index?

        public static func == (a: Index, b: Index) -> Bool { a._position == b._position }

        public static func < (a: Index, b: Index) -> Bool {
            guard let left = a._position else { return false }
            guard let right = b._position else { return true }
            return left < right
        }
    }

    public var startIndex: Index { _index(at: _base.startIndex) }
    public var endIndex: Index { Index(_position: nil) }

    public subscript(position: Index) -> Base.Element {
        Builtin.trapIf(position._position == nil, "Index out of range")
        return _base[position._position!]
    }

    public func index(after i: Index) -> Index {
        Builtin.trapIf(i._position == nil, "Can't advance past endIndex")
        return _index(at: _base.index(after: i._position!))
    }

    func _index(at position: Base.Index) -> Index {
        position != _base.endIndex && _predicate(_base[position]) ? Index(_position: position) : endIndex
    }
}

extension LazyPrefixWhileSequence: BidirectionalCollection where Base: BidirectionalCollection {
    public func index(before i: Index) -> Index {
        let position = i._position ?? _base._endOfPrefix(while: _predicate)
        Builtin.trapIf(position == _base.startIndex, "Can't move before startIndex")
        return Index(_position: _base.index(before: position))
    }
}

extension LazyPrefixWhileSequence.Index: Hashable where Base: Collection, Base.Index: Hashable {
    public func hash(into hasher: inout Hasher) { hasher.combine(_position) }
}

public struct LazyDropWhileSequence<Base: Sequence>: LazySequenceProtocol {
    public typealias Element = Base.Element
    public typealias Elements = LazyDropWhileSequence<Base>

    let _base: Base
    let _predicate: (Base.Element) -> Bool

    public struct Iterator: IteratorProtocol, Sequence {
        public typealias Element = Base.Element

        var _base: Base.Iterator
        let _predicate: (Base.Element) -> Bool
        var _isDropping: Bool

        public mutating func next() -> Base.Element? {
            while let element = _base.next() {
                if _isDropping && _predicate(element) { continue }
                _isDropping = false
                return element
            }
            return nil
        }
    }

    public func makeIterator() -> Iterator {
        Iterator(_base: _base.makeIterator(), _predicate: _predicate, _isDropping: true)
    }

    public var underestimatedCount: Int { 0 }
}

public typealias LazyDropWhileCollection<T: Collection> = LazyDropWhileSequence<T>

extension LazyDropWhileSequence: Collection, LazyCollectionProtocol where Base: Collection {
    public typealias Index = Base.Index
    public typealias Indices = DefaultIndices<LazyDropWhileSequence<Base>>
    public typealias SubSequence = Slice<LazyDropWhileSequence<Base>>

    public var startIndex: Base.Index { _base._endOfPrefix(while: _predicate) }
    public var endIndex: Base.Index { _base.endIndex }

    public subscript(position: Base.Index) -> Base.Element { _base[position] }

    public func index(after i: Base.Index) -> Base.Index { _base.index(after: i) }
    public func index(_ i: Base.Index, offsetBy distance: Int) -> Base.Index { _base.index(i, offsetBy: distance) }

    public func index(_ i: Base.Index, offsetBy distance: Int, limitedBy limit: Base.Index) -> Base.Index? {
        _base.index(i, offsetBy: distance, limitedBy: limit)
    }

    public func distance(from start: Base.Index, to end: Base.Index) -> Int { _base.distance(from: start, to: end) }
}

extension LazyDropWhileSequence: BidirectionalCollection where Base: BidirectionalCollection {
    public func index(before i: Base.Index) -> Base.Index { _base.index(before: i) }
}
