// The default `SubSequence` and `Indices` of a collection.

/// Part of a collection, under the same indices.
public struct Slice<Base: Collection>: Collection {
    public typealias Element = Base.Element
    public typealias Index = Base.Index
    public typealias Iterator = IndexingIterator<Slice<Base>>
    public typealias SubSequence = Slice<Base>
    public typealias Indices = Base.Indices

    var _startIndex: Base.Index
    var _endIndex: Base.Index
    var _base: Base

    public init(base: Base, bounds: Range<Base.Index>) {
        _startIndex = bounds.lowerBound
        _endIndex = bounds.upperBound
        _base = base
    }

    public var base: Base { _base }
    public var startIndex: Base.Index { _startIndex }
    public var endIndex: Base.Index { _endIndex }
    public var indices: Base.Indices { _base.indices[_allIndices] }

    public subscript(position: Base.Index) -> Base.Element {
        _checkIndex(position)
        return _base[position]
    }

    public subscript(bounds: Range<Base.Index>) -> Slice<Base> {
        _checkBounds(bounds)
        return Slice<Base>(base: _base, bounds: bounds)
    }

    public func index(after i: Base.Index) -> Base.Index { _base.index(after: i) }
    public func formIndex(after i: inout Base.Index) { _base.formIndex(after: &i) }
    public func index(_ i: Base.Index, offsetBy distance: Int) -> Base.Index { _base.index(i, offsetBy: distance) }

    public func index(_ i: Base.Index, offsetBy distance: Int, limitedBy limit: Base.Index) -> Base.Index? {
        _base.index(i, offsetBy: distance, limitedBy: limit)
    }

    public func distance(from start: Base.Index, to end: Base.Index) -> Int { _base.distance(from: start, to: end) }

    func _checkIndex(_ position: Base.Index) {
        Builtin.trapIf(position < _startIndex || position >= _endIndex, "Index out of bounds")
    }
}

extension Slice: BidirectionalCollection where Base: BidirectionalCollection {
    public func index(before i: Base.Index) -> Base.Index { _base.index(before: i) }
}

extension Slice: RandomAccessCollection where Base: RandomAccessCollection {}

extension Slice: MutableCollection where Base: MutableCollection {
    public subscript(position: Base.Index) -> Base.Element {
        get {
            _checkIndex(position)
            return _base[position]
        }
        set {
            _checkIndex(position)
            _base[position] = newValue
        }
    }

    public subscript(bounds: Range<Base.Index>) -> Slice<Base> {
        get {
            _checkBounds(bounds)
            return Slice<Base>(base: _base, bounds: bounds)
        }
        set { _overwrite(bounds, with: newValue) }
    }
}

extension Slice: RangeReplaceableCollection where Base: RangeReplaceableCollection {
    public init() {
        let empty = Base()
        self.init(base: empty, bounds: empty._allIndices)
    }

    public mutating func replaceSubrange<C: Collection>(_ subrange: Range<Base.Index>, with newElements: C)
    where C.Element == Base.Element {
        // The change may invalidate every index, so the bounds are carried over as offsets.
        let offset = _base.distance(from: _base.startIndex, to: _startIndex)
        let newCount = count - _base.distance(from: subrange.lowerBound, to: subrange.upperBound) + newElements.count
        _base.replaceSubrange(subrange, with: newElements)
        _startIndex = _base.index(_base.startIndex, offsetBy: offset)
        _endIndex = _base.index(_startIndex, offsetBy: newCount)
    }
}

/// The indices of a collection, in order.
public struct DefaultIndices<Elements: Collection>: Collection {
    public typealias Element = Elements.Index
    public typealias Index = Elements.Index
    public typealias Iterator = IndexingIterator<DefaultIndices<Elements>>
    public typealias SubSequence = DefaultIndices<Elements>
    public typealias Indices = DefaultIndices<Elements>

    let _elements: Elements
    public let startIndex: Elements.Index
    public let endIndex: Elements.Index

    public var indices: DefaultIndices<Elements> { self }

    public subscript(position: Elements.Index) -> Elements.Index { position }

    public subscript(bounds: Range<Elements.Index>) -> DefaultIndices<Elements> {
        DefaultIndices<Elements>(_elements: _elements, startIndex: bounds.lowerBound, endIndex: bounds.upperBound)
    }

    public func index(after i: Elements.Index) -> Elements.Index { _elements.index(after: i) }

    public func index(_ i: Elements.Index, offsetBy distance: Int) -> Elements.Index {
        _elements.index(i, offsetBy: distance)
    }

    public func index(_ i: Elements.Index, offsetBy distance: Int, limitedBy limit: Elements.Index) -> Elements.Index? {
        _elements.index(i, offsetBy: distance, limitedBy: limit)
    }

    public func distance(from start: Elements.Index, to end: Elements.Index) -> Int {
        _elements.distance(from: start, to: end)
    }
}

extension DefaultIndices: BidirectionalCollection where Elements: BidirectionalCollection {
    public func index(before i: Elements.Index) -> Elements.Index { _elements.index(before: i) }
}

extension DefaultIndices: RandomAccessCollection where Elements: RandomAccessCollection {}
