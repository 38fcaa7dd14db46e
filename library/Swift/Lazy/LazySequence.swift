// Sequences whose `map`, `filter` and the like do their work only as elements are asked for.

public protocol LazySequenceProtocol: Sequence {
    /// The same elements, without a needless layer of `LazySequence`.
    associatedtype Elements: Sequence = Self where Elements.Element == Element

    var elements: Elements { get }
}

public protocol LazyCollectionProtocol: Collection, LazySequenceProtocol where Elements: Collection {}

extension Sequence {
    public var lazy: LazySequence<Self> { LazySequence<Self>(_base: self) }
}

extension LazySequenceProtocol where Elements == Self {
    public var elements: Self { self }
}

extension LazySequenceProtocol where Elements: LazySequenceProtocol {
    public var lazy: Elements { elements }
}

extension LazySequenceProtocol {
    public var lazy: LazySequence<Elements> { LazySequence<Elements>(_base: elements) }

    public func map<U>(_ transform: @escaping (Element) -> U) -> LazyMapSequence<Elements, U> {
        LazyMapSequence<Elements, U>(_base: elements, _transform: transform)
    }

    public func filter(_ isIncluded: @escaping (Element) -> Bool) -> LazyFilterSequence<Elements> {
        LazyFilterSequence<Elements>(_base: elements, _predicate: isIncluded)
    }

    public func compactMap<U>(
        _ transform: @escaping (Element) -> U?
    ) -> LazyMapSequence<LazyFilterSequence<LazyMapSequence<Elements, U?>>, U> {
        let results = LazyMapSequence<Elements, U?>(_base: elements, _transform: transform)
        let present = LazyFilterSequence<LazyMapSequence<Elements, U?>>(
            _base: results, _predicate: { (result: U?) -> Bool in result != nil })
        return LazyMapSequence<LazyFilterSequence<LazyMapSequence<Elements, U?>>, U>(
            _base: present, _transform: { (result: U?) -> U in result! })
    }

    public func flatMap<Segment: Sequence>(
        _ transform: @escaping (Element) -> Segment
    ) -> LazySequence<FlattenSequence<LazyMapSequence<Elements, Segment>>> {
        let segments = LazyMapSequence<Elements, Segment>(_base: elements, _transform: transform)
        return FlattenSequence<LazyMapSequence<Elements, Segment>>(_base: segments).lazy
    }

    public func prefix(while predicate: @escaping (Element) -> Bool) -> LazyPrefixWhileSequence<Elements> {
        LazyPrefixWhileSequence<Elements>(_base: elements, _predicate: predicate)
    }

    public func drop(while predicate: @escaping (Element) -> Bool) -> LazyDropWhileSequence<Elements> {
        LazyDropWhileSequence<Elements>(_base: elements, _predicate: predicate)
    }
}

extension LazySequenceProtocol where Element: Sequence {
    public func joined() -> LazySequence<FlattenSequence<Elements>> { FlattenSequence<Elements>(_base: elements).lazy }
}

public struct LazySequence<Base: Sequence>: LazySequenceProtocol {
    public typealias Element = Base.Element
    public typealias Iterator = Base.Iterator
    public typealias Elements = Base

    let _base: Base

    public var elements: Base { _base }
    public var underestimatedCount: Int { _base.underestimatedCount }

    public func makeIterator() -> Base.Iterator { _base.makeIterator() }

    public func _customContainsEquatableElement(_ element: Base.Element) -> Bool? {
        _base._customContainsEquatableElement(element)
    }
}

public typealias LazyCollection<T: Collection> = LazySequence<T>

extension LazySequence: Collection, LazyCollectionProtocol where Base: Collection {
    public typealias Index = Base.Index
    public typealias Indices = Base.Indices
    public typealias SubSequence = Slice<LazySequence<Base>>

    public var startIndex: Base.Index { _base.startIndex }
    public var endIndex: Base.Index { _base.endIndex }
    public var indices: Base.Indices { _base.indices }
    public var count: Int { _base.count }

    public subscript(position: Base.Index) -> Base.Element { _base[position] }

    public func index(after i: Base.Index) -> Base.Index { _base.index(after: i) }
    public func index(_ i: Base.Index, offsetBy distance: Int) -> Base.Index { _base.index(i, offsetBy: distance) }

    public func index(_ i: Base.Index, offsetBy distance: Int, limitedBy limit: Base.Index) -> Base.Index? {
        _base.index(i, offsetBy: distance, limitedBy: limit)
    }

    public func distance(from start: Base.Index, to end: Base.Index) -> Int { _base.distance(from: start, to: end) }
}

extension LazySequence: BidirectionalCollection where Base: BidirectionalCollection {
    public func index(before i: Base.Index) -> Base.Index { _base.index(before: i) }
}

extension LazySequence: RandomAccessCollection where Base: RandomAccessCollection {}

extension Slice: LazySequenceProtocol where Base: LazySequenceProtocol {
    public typealias Elements = Slice<Base>
}

extension ReversedCollection: LazySequenceProtocol where Base: LazySequenceProtocol {
    public typealias Elements = ReversedCollection<Base>
}
