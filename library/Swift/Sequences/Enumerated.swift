// Sequences of pairs: `enumerated()` and `zip`.

public struct EnumeratedSequence<Base: Sequence>: Sequence {
    public typealias Element = (offset: Int, element: Base.Element)

    let _base: Base

    public struct Iterator: IteratorProtocol, Sequence {
        public typealias Element = (offset: Int, element: Base.Element)

        var _base: Base.Iterator
        var _offset: Int

        @inline(__always)
        public mutating func next() -> (offset: Int, element: Base.Element)? {
            guard let element = _base.next() else { return nil }
            let offset = _offset
            _offset = offset &+ 1
            return (offset: offset, element: element)
        }
    }

    public func makeIterator() -> Iterator { Iterator(_base: _base.makeIterator(), _offset: 0) }

    public var underestimatedCount: Int { _base.underestimatedCount }
}

extension EnumeratedSequence: Collection where Base: Collection {
    public typealias SubSequence = Slice<EnumeratedSequence<Base>>
    public typealias Indices = DefaultIndices<EnumeratedSequence<Base>>

    public struct Index: Comparable {
        public let base: Base.Index
        /// Negative where it has not been counted, as for `endIndex`.
        let _offset: Int

        public static func == (a: Index, b: Index) -> Bool { a.base == b.base }
        public static func < (a: Index, b: Index) -> Bool { a.base < b.base }
    }

    public var startIndex: Index { Index(base: _base.startIndex, _offset: 0) }
    public var endIndex: Index { Index(base: _base.endIndex, _offset: -1) }
    public var count: Int { _base.count }

    public subscript(position: Index) -> (offset: Int, element: Base.Element) {
        (offset: position._offset, element: _base[position.base])
    }

    public func index(after i: Index) -> Index { Index(base: _base.index(after: i.base), _offset: i._offset + 1) }

    public func index(_ i: Index, offsetBy distance: Int) -> Index {
        let offset = i._offset < 0 ? _base.count : i._offset
        return Index(base: _base.index(i.base, offsetBy: distance), _offset: offset + distance)
    }

    public func distance(from start: Index, to end: Index) -> Int { _base.distance(from: start.base, to: end.base) }
}

extension EnumeratedSequence: BidirectionalCollection where Base: RandomAccessCollection {
    public func index(before i: Index) -> Index { index(i, offsetBy: -1) }
}

extension EnumeratedSequence: RandomAccessCollection where Base: RandomAccessCollection {}

extension Sequence {
    public func enumerated() -> EnumeratedSequence<Self> { EnumeratedSequence<Self>(_base: self) }
}

public struct Zip2Sequence<Sequence1: Sequence, Sequence2: Sequence>: Sequence {
    public typealias Element = (Sequence1.Element, Sequence2.Element)

    let _sequence1: Sequence1
    let _sequence2: Sequence2

    public struct Iterator: IteratorProtocol {
        public typealias Element = (Sequence1.Element, Sequence2.Element)

        var _first: Sequence1.Iterator
        var _second: Sequence2.Iterator
        /// Keeps later calls from draining the longer sequence.
        var _isDone: Bool

        @inline(__always)
        public mutating func next() -> (Sequence1.Element, Sequence2.Element)? {
            if !_isDone, let first = _first.next(), let second = _second.next() { return (first, second) }
            _isDone = true
            return nil
        }
    }

    public func makeIterator() -> Iterator {
        Iterator(_first: _sequence1.makeIterator(), _second: _sequence2.makeIterator(), _isDone: false)
    }

    public var underestimatedCount: Int { Swift.min(_sequence1.underestimatedCount, _sequence2.underestimatedCount) }
}

public func zip<Sequence1: Sequence, Sequence2: Sequence>(
    _ sequence1: Sequence1, _ sequence2: Sequence2
) -> Zip2Sequence<Sequence1, Sequence2> {
    Zip2Sequence<Sequence1, Sequence2>(_sequence1: sequence1, _sequence2: sequence2)
}
