// A sequence that skips elements as it meets them.

public struct LazyFilterSequence<Base: Sequence>: LazySequenceProtocol {
    public typealias Element = Base.Element
    public typealias Elements = LazyFilterSequence<Base>

    let _base: Base
    let _predicate: (Base.Element) -> Bool

    public struct Iterator: IteratorProtocol, Sequence {
        public typealias Element = Base.Element

        var _base: Base.Iterator
        let _predicate: (Base.Element) -> Bool

        public var base: Base.Iterator { _base }

        @inline(__always)
        public mutating func next() -> Base.Element? {
            while let element = _base.next() {
                if _predicate(element) { return element }
            }
            return nil
        }
    }

    @inline(__always)
    public func makeIterator() -> Iterator { Iterator(_base: _base.makeIterator(), _predicate: _predicate) }

    /// Counting would call the predicate.
    public var underestimatedCount: Int { 0 }

    public func filter(_ isIncluded: @escaping (Base.Element) -> Bool) -> LazyFilterSequence<Base> {
        let earlier = _predicate
        return LazyFilterSequence<Base>(
            _base: _base, _predicate: { (element: Base.Element) -> Bool in earlier(element) && isIncluded(element) })
    }
}

public typealias LazyFilterCollection<T: Collection> = LazyFilterSequence<T>

extension LazyFilterSequence: Collection, LazyCollectionProtocol where Base: Collection {
    public typealias Index = Base.Index
    public typealias Indices = DefaultIndices<LazyFilterSequence<Base>>
    public typealias SubSequence = LazyFilterSequence<Base.SubSequence>

    public var startIndex: Base.Index { _firstMatch(from: _base.startIndex) }
    public var endIndex: Base.Index { _base.endIndex }

    public subscript(position: Base.Index) -> Base.Element { _base[position] }

    public subscript(bounds: Range<Base.Index>) -> LazyFilterSequence<Base.SubSequence> {
        LazyFilterSequence<Base.SubSequence>(_base: _base[bounds], _predicate: _predicate)
    }

    public func index(after i: Base.Index) -> Base.Index {
        Builtin.trapIf(i == _base.endIndex, "Can't advance past endIndex")
        return _firstMatch(from: _base.index(after: i))
    }

    func _firstMatch(from start: Base.Index) -> Base.Index {
        var position = start
        while position != _base.endIndex && !_predicate(_base[position]) { _base.formIndex(after: &position) }
        return position
    }

    func _index(before i: Base.Index) -> Base.Index {
        var position = i
        repeat {
            Builtin.trapIf(position == _base.startIndex, "Can't retreat before startIndex")
            position = _base.index(position, offsetBy: -1)
        } while !_predicate(_base[position])
        return position
    }

    public func index(_ i: Base.Index, offsetBy distance: Int) -> Base.Index {
        _walk(i, by: distance, limitedBy: nil, back: _index(before:))!
    }

    public func index(_ i: Base.Index, offsetBy distance: Int, limitedBy limit: Base.Index) -> Base.Index? {
        _walk(i, by: distance, limitedBy: limit, back: _index(before:))
    }

    public func distance(from start: Base.Index, to end: Base.Index) -> Int { _signedSteps(from: start, to: end) }
}

extension LazyFilterSequence: BidirectionalCollection where Base: BidirectionalCollection {
    public func index(before i: Base.Index) -> Base.Index { _index(before: i) }
}
