// A sequence whose elements are transformed each time they are read.

public struct LazyMapSequence<Base: Sequence, Element>: LazySequenceProtocol {
    public typealias Elements = LazyMapSequence<Base, Element>

    let _base: Base
    let _transform: (Base.Element) -> Element

    public struct Iterator: IteratorProtocol, Sequence {
        var _base: Base.Iterator
        let _transform: (Base.Element) -> Element

        public var base: Base.Iterator { _base }

        @inline(__always)
        public mutating func next() -> Element? {
            guard let element = _base.next() else { return nil }
            return Optional<Element>.some(_transform(element))
        }
    }

    @inline(__always)
    public func makeIterator() -> Iterator { Iterator(_base: _base.makeIterator(), _transform: _transform) }

    public var underestimatedCount: Int { _base.underestimatedCount }

    public func map<U>(_ transform: @escaping (Element) -> U) -> LazyMapSequence<Base, U> {
        let earlier = _transform
        return LazyMapSequence<Base, U>(
            _base: _base, _transform: { (element: Base.Element) -> U in transform(earlier(element)) })
    }
}

public typealias LazyMapCollection<T: Collection, U> = LazyMapSequence<T, U>

extension LazyMapSequence: Collection, LazyCollectionProtocol where Base: Collection {
    public typealias Index = Base.Index
    public typealias Indices = Base.Indices
    public typealias SubSequence = LazyMapSequence<Base.SubSequence, Element>

    public var startIndex: Base.Index { _base.startIndex }
    public var endIndex: Base.Index { _base.endIndex }
    public var indices: Base.Indices { _base.indices }
    public var isEmpty: Bool { _base.isEmpty }
    public var count: Int { _base.count }

    public subscript(position: Base.Index) -> Element { _transform(_base[position]) }

    public subscript(bounds: Range<Base.Index>) -> LazyMapSequence<Base.SubSequence, Element> {
        LazyMapSequence<Base.SubSequence, Element>(_base: _base[bounds], _transform: _transform)
    }

    public func index(after i: Base.Index) -> Base.Index { _base.index(after: i) }
    public func index(_ i: Base.Index, offsetBy distance: Int) -> Base.Index { _base.index(i, offsetBy: distance) }

    public func index(_ i: Base.Index, offsetBy distance: Int, limitedBy limit: Base.Index) -> Base.Index? {
        _base.index(i, offsetBy: distance, limitedBy: limit)
    }

    public func distance(from start: Base.Index, to end: Base.Index) -> Int { _base.distance(from: start, to: end) }
}

extension LazyMapSequence: BidirectionalCollection where Base: BidirectionalCollection {
    public func index(before i: Base.Index) -> Base.Index { _base.index(before: i) }
}

extension LazyMapSequence: RandomAccessCollection where Base: RandomAccessCollection {}
