// Sequences of sequences, read as one.

public struct FlattenSequence<Base: Sequence>: Sequence where Base.Element: Sequence {
    public typealias Element = Base.Element.Element

    let _base: Base

    public struct Iterator: IteratorProtocol, Sequence {
        public typealias Element = Base.Element.Element

        var _outer: Base.Iterator
        var _inner: Base.Element.Iterator?

        public mutating func next() -> Base.Element.Element? {
            while true {
                if let element = _inner?.next() { return element }
                guard let segment = _outer.next() else { return nil }
                _inner = segment.makeIterator()
            }
        }
    }

    public func makeIterator() -> Iterator { Iterator(_outer: _base.makeIterator(), _inner: nil) }

    public var underestimatedCount: Int { 0 }

    public func _appendElements(to array: inout [Base.Element.Element]) {
        for segment in _base { segment._appendElements(to: &array) }
    }
}

public typealias FlattenCollection<T: Collection> = FlattenSequence<T> where T.Element: Collection

extension FlattenSequence: Collection where Base: Collection, Base.Element: Collection {
    public typealias SubSequence = Slice<FlattenSequence<Base>>
    public typealias Indices = DefaultIndices<FlattenSequence<Base>>

    public struct Index: Comparable {
        let _outer: Base.Index
        /// Absent only at the end.
        let _inner: Base.Element.Index?

        public static func == (a: Index, b: Index) -> Bool { a._outer == b._outer && a._inner == b._inner }

        public static func < (a: Index, b: Index) -> Bool {
            if a._outer == b._outer, let left = a._inner, let right = b._inner { return left < right }
            return a._outer < b._outer
        }
    }

    public var startIndex: Index { _firstIndex(from: _base.startIndex) }
    public var endIndex: Index { Index(_outer: _base.endIndex, _inner: nil) }

    public subscript(position: Index) -> Base.Element.Element { _base[position._outer][position._inner!] }

    public func index(after i: Index) -> Index {
        let segment = _base[i._outer]
        let inner = segment.index(after: i._inner!)
        if inner != segment.endIndex { return Index(_outer: i._outer, _inner: inner) }
        return _firstIndex(from: _base.index(after: i._outer))
    }

    func _firstIndex(from start: Base.Index) -> Index {
        var outer = start
        while outer != _base.endIndex {
            let segment = _base[outer]
            if !segment.isEmpty { return Index(_outer: outer, _inner: segment.startIndex) }
            _base.formIndex(after: &outer)
        }
        return endIndex
    }

    // Slices and other wrappers call these three through the `Collection` conformance, even to go backward.

    public func index(_ i: Index, offsetBy distance: Int) -> Index {
        _walk(i, by: distance, limitedBy: nil, back: _index(before:))!
    }

    public func index(_ i: Index, offsetBy distance: Int, limitedBy limit: Index) -> Index? {
        _walk(i, by: distance, limitedBy: limit, back: _index(before:))
    }

    public func distance(from start: Index, to end: Index) -> Int { _signedSteps(from: start, to: end) }

    func _index(before i: Index) -> Index {
        var outer = i._outer
        if outer == _base.endIndex { outer = _base.index(outer, offsetBy: -1) }
        var segment = _base[outer]
        var inner = i._inner ?? segment.endIndex
        while inner == segment.startIndex {
            outer = _base.index(outer, offsetBy: -1)
            segment = _base[outer]
            inner = segment.endIndex
        }
        return Index(_outer: outer, _inner: segment.index(inner, offsetBy: -1))
    }
}

extension FlattenSequence: BidirectionalCollection
where Base: BidirectionalCollection, Base.Element: BidirectionalCollection {
    public func index(before i: Index) -> Index { _index(before: i) }
}

extension FlattenSequence.Index: Hashable
where Base: Collection, Base.Element: Collection, Base.Index: Hashable, Base.Element.Index: Hashable {
    public func hash(into hasher: inout Hasher) {
        hasher.combine(_outer)
        hasher.combine(_inner)
    }
}

public struct JoinedSequence<Base: Sequence>: Sequence where Base.Element: Sequence {
    public typealias Element = Base.Element.Element

    let _base: Base
    let _separator: [Base.Element.Element]

    public init<Separator: Sequence>(base: Base, separator: Separator) where Separator.Element == Base.Element.Element {
        _base = base
        _separator = separator._copyToArray()
    }

    public struct Iterator: IteratorProtocol {
        public typealias Element = Base.Element.Element

        var _outer: Base.Iterator
        var _inner: Base.Element.Iterator?
        let _separator: [Base.Element.Element]
        /// How much of the separator before `_inner` has been given out.
        var _separatorPosition: Int

        public mutating func next() -> Base.Element.Element? {
            while true {
                if let element = _separator._next(&_separatorPosition) { return element }
                if let element = _inner?.next() { return element }
                guard let segment = _outer.next() else { return nil }
                if _inner != nil { _separatorPosition = 0 }
                _inner = segment.makeIterator()
            }
        }
    }

    public func makeIterator() -> Iterator {
        Iterator(
            _outer: _base.makeIterator(), _inner: nil, _separator: _separator, _separatorPosition: _separator.count)
    }
}

extension Sequence where Element: Sequence {
    public func joined() -> FlattenSequence<Self> { FlattenSequence<Self>(_base: self) }

    public func joined<Separator: Sequence>(separator: Separator) -> JoinedSequence<Self>
    where Separator.Element == Element.Element {
        JoinedSequence<Self>(base: self, separator: separator)
    }
}
