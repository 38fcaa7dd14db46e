// Collections that can grow and shrink.

public protocol RangeReplaceableCollection<Element>: Collection where SubSequence: RangeReplaceableCollection {
    init()
    init(repeating repeatedValue: Element, count: Int)
    init<S: Sequence>(_ elements: S) where S.Element == Element

    mutating func replaceSubrange<C: Collection>(_ subrange: Range<Index>, with newElements: C)
    where C.Element == Element
    mutating func reserveCapacity(_ n: Int)
    mutating func append(_ newElement: __owned Element)
    mutating func append<S: Sequence>(contentsOf newElements: S) where S.Element == Element
    mutating func insert(_ newElement: __owned Element, at i: Index)
    mutating func insert<C: Collection>(contentsOf newElements: C, at i: Index) where C.Element == Element
    @discardableResult mutating func remove(at i: Index) -> Element
    mutating func removeSubrange(_ bounds: Range<Index>)
    @discardableResult mutating func removeFirst() -> Element
    mutating func removeFirst(_ k: Int)
    mutating func removeAll(keepingCapacity keepCapacity: Bool)
    mutating func removeAll(where shouldBeRemoved: (Element) throws -> Bool) rethrows

    /// Removes the last element in a faster way than by its index, or gives `nil` if there is no such way.
    mutating func _customRemoveLast() -> Element?
    mutating func _customRemoveLast(_ k: Int) -> Bool
}

extension RangeReplaceableCollection {
    public init(repeating repeatedValue: Element, count: Int) {
        self.init()
        if count != 0 { append(contentsOf: repeatElement(repeatedValue, count: count)) }
    }

    public init<S: Sequence>(_ elements: S) where S.Element == Element {
        self.init()
        append(contentsOf: elements)
    }

    public mutating func reserveCapacity(_ n: Int) {}
    @_transparent public mutating func _customRemoveLast() -> Element? { nil }
    @_transparent public mutating func _customRemoveLast(_ k: Int) -> Bool { false }

    public mutating func append(_ newElement: __owned Element) { insert(newElement, at: endIndex) }

    public mutating func append<S: Sequence>(contentsOf newElements: S) where S.Element == Element {
        for element in newElements { append(element) }
    }

    public mutating func insert(_ newElement: __owned Element, at i: Index) {
        replaceSubrange(Range<Index>(_unchecked: i, i), with: CollectionOfOne<Element>(newElement))
    }

    public mutating func insert<C: Collection>(contentsOf newElements: C, at i: Index) where C.Element == Element {
        replaceSubrange(Range<Index>(_unchecked: i, i), with: newElements)
    }

    @discardableResult
    public mutating func remove(at i: Index) -> Element {
        Builtin.trapIf(isEmpty, "Can't remove from an empty collection")
        let element = self[i]
        replaceSubrange(Range<Index>(_unchecked: i, index(after: i)), with: EmptyCollection<Element>())
        return element
    }

    public mutating func removeSubrange(_ bounds: Range<Index>) {
        replaceSubrange(bounds, with: EmptyCollection<Element>())
    }

    @discardableResult
    public mutating func removeFirst() -> Element {
        Builtin.trapIf(isEmpty, "Can't remove first element from an empty collection")
        let element = self[startIndex]
        removeFirst(1)
        return element
    }

    public mutating func removeFirst(_ k: Int) {
        if k != 0 { removeSubrange(Range<Index>(_unchecked: startIndex, _indexAfterRemoving(first: k))) }
    }

    public mutating func removeAll(keepingCapacity keepCapacity: Bool = false) {
        if keepCapacity {
            replaceSubrange(_allIndices, with: EmptyCollection<Element>())
        } else {
            self = Self()
        }
    }

    public mutating func removeAll(where shouldBeRemoved: (Element) throws -> Bool) rethrows {
        self = try _filterToSelf { (element: Element) throws -> Bool in try !shouldBeRemoved(element) }
    }

    public mutating func replaceSubrange<C: Collection, R: RangeExpression>(_ subrange: R, with newElements: C)
    where C.Element == Element, R.Bound == Index {
        replaceSubrange(subrange.relative(to: self), with: newElements)
    }

    public mutating func removeSubrange<R: RangeExpression>(_ bounds: R) where R.Bound == Index {
        removeSubrange(bounds.relative(to: self))
    }

    public func filter(_ isIncluded: (Element) throws -> Bool) rethrows -> Self { try _filterToSelf(isIncluded) }

    func _filterToSelf(_ isIncluded: (Element) throws -> Bool) rethrows -> Self {
        var result = Self()
        for element in self {
            if try isIncluded(element) { result.append(element) }
        }
        return result
    }

    public static func + <Other: Sequence>(left: Self, right: Other) -> Self where Other.Element == Element {
        var result = left
        result.append(contentsOf: right)
        return result
    }

    public static func + <Other: Sequence>(left: Other, right: Self) -> Self where Other.Element == Element {
        var result = Self()
        result.append(contentsOf: left)
        result.append(contentsOf: right)
        return result
    }

    public static func + <Other: RangeReplaceableCollection>(left: Self, right: Other) -> Self
    where Other.Element == Element {
        var result = left
        result.append(contentsOf: right)
        return result
    }

    public static func += <Other: Sequence>(left: inout Self, right: Other) where Other.Element == Element {
        left.append(contentsOf: right)
    }
}

extension RangeReplaceableCollection where Self: MutableCollection {
    public mutating func removeAll(where shouldBeRemoved: (Element) throws -> Bool) rethrows {
        let boundary = try _partitionKeepingOrderOfFirst(shouldBeRemoved)
        removeSubrange(Range<Index>(_unchecked: boundary, endIndex))
    }
}

extension RangeReplaceableCollection where Self: BidirectionalCollection {
    public mutating func popLast() -> Element? {
        if isEmpty { return nil }
        return _customRemoveLast() ?? remove(at: index(before: endIndex))
    }

    @discardableResult
    public mutating func removeLast() -> Element {
        Builtin.trapIf(isEmpty, "Can't remove last element from an empty collection")
        return _customRemoveLast() ?? remove(at: index(before: endIndex))
    }

    public mutating func removeLast(_ k: Int) {
        if k != 0 && !_customRemoveLast(k) { removeSubrange(Range<Index>(_unchecked: _indexAfterRemoving(last: k), endIndex)) }
    }
}

// A slice shrinks at either end by narrowing its bounds, in constant time.

extension RangeReplaceableCollection where SubSequence == Self {
    @discardableResult
    public mutating func removeFirst() -> Element {
        Builtin.trapIf(isEmpty, "Can't remove items from an empty collection")
        return _sliceOffFirst()
    }

    public mutating func removeFirst(_ k: Int) { self = suffix(from: _indexAfterRemoving(first: k)) }
}

extension RangeReplaceableCollection where Self: BidirectionalCollection, SubSequence == Self {
    public mutating func popLast() -> Element? {
        if isEmpty { return nil }
        return _sliceOffLast()
    }

    @discardableResult
    public mutating func removeLast() -> Element { _sliceOffLast() }

    public mutating func removeLast(_ k: Int) { self = prefix(upTo: _indexAfterRemoving(last: k)) }
}
