// Sequences whose elements have indices and can be visited many times.

public protocol Collection<Element>: Sequence {
    associatedtype Element
    associatedtype Index: Comparable
    associatedtype Iterator = IndexingIterator<Self>
    associatedtype SubSequence: Collection = Slice<Self>
    where SubSequence.Index == Index, SubSequence.Element == Element, SubSequence.SubSequence == SubSequence
    associatedtype Indices: Collection = DefaultIndices<Self>
    where Indices.Element == Index, Indices.Index == Index, Indices.SubSequence == Indices

    var startIndex: Index { get }
    var endIndex: Index { get }
    var indices: Indices { get }
    var isEmpty: Bool { get }
    var count: Int { get }

    subscript(position: Index) -> Element { get }
    subscript(bounds: Range<Index>) -> SubSequence { get }

    func index(after i: Index) -> Index
    func formIndex(after i: inout Index)
    func index(_ i: Index, offsetBy distance: Int) -> Index
    func index(_ i: Index, offsetBy distance: Int, limitedBy limit: Index) -> Index?
    func distance(from start: Index, to end: Index) -> Int

    /// One step of a loop: the element at `position`, which then moves on, or `nil` at the end.
    func _next(_ position: inout Index) -> Element?
    /// The answer to `firstIndex(of:)`, or `nil` if only a search can tell.
    func _customIndexOfEquatableElement(_ element: Element) -> Index??
    /// The same for `lastIndex(of:)`.
    func _customLastIndexOfEquatableElement(_ element: Element) -> Index??
    /// The first run of elements from `start` on that matches `pattern`. `areEqual` is always `==`.
    func _firstRange<Pattern: Collection>(
        of pattern: Pattern, from start: Index, _ areEqual: (Element, Element) -> Bool
    ) -> Range<Index>? where Pattern.Element == Element
}

extension Collection {
    public var isEmpty: Bool { startIndex == endIndex }
    public var count: Int { distance(from: startIndex, to: endIndex) }
    public var underestimatedCount: Int { count }

    public var first: Element? {
        let start = startIndex
        if start == endIndex { return nil }
        return self[start]
    }

    public func formIndex(after i: inout Index) { i = index(after: i) }

    public func index(_ i: Index, offsetBy distance: Int) -> Index { _advance(i, by: distance, limitedBy: nil)! }

    public func index(_ i: Index, offsetBy distance: Int, limitedBy limit: Index) -> Index? {
        _advance(i, by: distance, limitedBy: limit)
    }

    public func formIndex(_ i: inout Index, offsetBy distance: Int) { i = index(i, offsetBy: distance) }

    public func formIndex(_ i: inout Index, offsetBy distance: Int, limitedBy limit: Index) -> Bool {
        guard let moved = index(i, offsetBy: distance, limitedBy: limit) else {
            i = limit
            return false
        }
        i = moved
        return true
    }

    public func distance(from start: Index, to end: Index) -> Int {
        Builtin.trapIf(end < start, "Only BidirectionalCollections can have end come before start")
        return _countSteps(from: start, to: end)
    }

    public func _next(_ position: inout Index) -> Element? {
        if position == endIndex { return nil }
        let element = self[position]
        formIndex(after: &position)
        return element
    }

    public func _customIndexOfEquatableElement(_ element: Element) -> Index?? { nil }
    public func _customLastIndexOfEquatableElement(_ element: Element) -> Index?? { nil }

    func _countSteps(from start: Index, to end: Index) -> Int {
        var position = start
        var steps = 0
        while position != end {
            formIndex(after: &position)
            steps &+= 1
        }
        return steps
    }

    func _signedSteps(from start: Index, to end: Index) -> Int {
        end < start ? -_countSteps(from: end, to: start) : _countSteps(from: start, to: end)
    }

    /// Moves one element at a time, calling `back` for a negative distance.
    func _walk(_ i: Index, by distance: Int, limitedBy limit: Index?, back: (Index) -> Index) -> Index? {
        var position = i
        var remaining = distance
        while remaining != 0 {
            if let stop = limit, position == stop { return nil }
            position = distance < 0 ? back(position) : index(after: position)
            remaining &-= distance.signum()
        }
        return position
    }

    func _advance(_ i: Index, by distance: Int, limitedBy limit: Index?) -> Index? {
        Builtin.trapIf(distance < 0, "Only BidirectionalCollections can be advanced by a negative amount")
        return _walk(i, by: distance, limitedBy: limit) { (_: Index) -> Index in Builtin.unreachable() }
    }

    func _checkBounds(_ bounds: Range<Index>) { _failEarlyRangeCheck(bounds, bounds: _allIndices) }

    public subscript<R: RangeExpression>(range: R) -> SubSequence where R.Bound == Index {
        self[range.relative(to: self)]
    }

    public subscript(_: UnboundedRange) -> SubSequence { self[_allIndices] }

    var _allIndices: Range<Index> { Range<Index>(_unchecked: startIndex, endIndex) }
}

// Packages call these checks, though they are not public API.
extension Collection {
    public func _failEarlyRangeCheck(_ index: Index, bounds: Range<Index>) {
        Builtin.trapIf(!bounds.contains(index), "Index out of bounds")
    }

    public func _failEarlyRangeCheck(_ index: Index, bounds: ClosedRange<Index>) {
        Builtin.trapIf(!bounds.contains(index), "Index out of bounds")
    }

    public func _failEarlyRangeCheck(_ range: Range<Index>, bounds: Range<Index>) {
        Builtin.trapIf(
            range.lowerBound < bounds.lowerBound || bounds.upperBound < range.upperBound, "Range out of bounds")
    }
}

extension Collection where Iterator == IndexingIterator<Self> {
    @_transparent
    public func makeIterator() -> IndexingIterator<Self> {
        IndexingIterator<Self>(_elements: self, _position: startIndex)
    }
}

extension Collection where SubSequence == Slice<Self> {
    public subscript(bounds: Range<Index>) -> Slice<Self> {
        _checkBounds(bounds)
        return Slice<Self>(base: self, bounds: bounds)
    }
}

extension Collection where Indices == DefaultIndices<Self> {
    public var indices: DefaultIndices<Self> {
        DefaultIndices<Self>(_elements: self, startIndex: startIndex, endIndex: endIndex)
    }
}

/// Walks a collection by its indices.
public struct IndexingIterator<Elements: Collection>: IteratorProtocol, Sequence {
    public typealias Element = Elements.Element
    public typealias Iterator = IndexingIterator<Elements>

    let _elements: Elements
    var _position: Elements.Index

    @_transparent
    public init(_elements: Elements, _position: Elements.Index) {
        self._elements = _elements
        self._position = _position
    }

    public init(_elements: Elements) {
        self._elements = _elements
        _position = _elements.startIndex
    }

    @_transparent
    public mutating func next() -> Elements.Element? { _elements._next(&_position) }
}
