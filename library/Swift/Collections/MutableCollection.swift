// Collections whose elements can be replaced and rearranged.

public protocol MutableCollection<Element>: Collection where SubSequence: MutableCollection {
    subscript(position: Index) -> Element { get set }
    subscript(bounds: Range<Index>) -> SubSequence { get set }

    mutating func swapAt(_ i: Index, _ j: Index)
    mutating func partition(by belongsInSecondPartition: (Element) throws -> Bool) rethrows -> Index
    mutating func withContiguousMutableStorageIfAvailable<R>(
        _ body: (inout UnsafeMutableBufferPointer<Element>) throws -> R
    ) rethrows -> R?
}

extension MutableCollection {
    public mutating func swapAt(_ i: Index, _ j: Index) {
        if i == j { return }
        let held = self[i]
        self[i] = self[j]
        self[j] = held
    }

    public mutating func withContiguousMutableStorageIfAvailable<R>(
        _ body: (inout UnsafeMutableBufferPointer<Element>) throws -> R
    ) rethrows -> R? {
        nil
    }

    public mutating func partition(by belongsInSecondPartition: (Element) throws -> Bool) rethrows -> Index {
        try _partitionKeepingOrderOfFirst(belongsInSecondPartition)
    }

    mutating func _partitionKeepingOrderOfFirst(_ isSecond: (Element) throws -> Bool) rethrows -> Index {
        guard var boundary = try firstIndex(where: isSecond) else { return endIndex }
        var position = index(after: boundary)
        while position != endIndex {
            if try !isSecond(self[position]) {
                swapAt(boundary, position)
                formIndex(after: &boundary)
            }
            formIndex(after: &position)
        }
        return boundary
    }

    public subscript<R: RangeExpression>(range: R) -> SubSequence where R.Bound == Index {
        get { self[range.relative(to: self)] }
        set { self[range.relative(to: self)] = newValue }
    }

    public subscript(_: UnboundedRange) -> SubSequence {
        get { self[_allIndices] }
        set { self[_allIndices] = newValue }
    }

    /// Overwrites the elements within `bounds` with as many others.
    mutating func _overwrite<Source: Collection>(_ bounds: Range<Index>, with source: Source)
    where Source.Element == Element {
        _checkBounds(bounds)
        var position = bounds.lowerBound
        for element in source {
            Builtin.trapIf(
                position == bounds.upperBound,
                "Cannot replace a slice of a MutableCollection with a slice of a larger size")
            self[position] = element
            formIndex(after: &position)
        }
        Builtin.trapIf(
            position != bounds.upperBound,
            "Cannot replace a slice of a MutableCollection with a slice of a smaller size")
    }
}

extension MutableCollection where SubSequence == Slice<Self> {
    public subscript(bounds: Range<Index>) -> Slice<Self> {
        get {
            _checkBounds(bounds)
            return Slice<Self>(base: self, bounds: bounds)
        }
        set { _overwrite(bounds, with: newValue) }
    }
}

extension MutableCollection where Self: BidirectionalCollection {
    public mutating func reverse() {
        var low = startIndex
        var high = endIndex
        while low < high {
            formIndex(before: &high)
            if low == high { return }
            swapAt(low, high)
            formIndex(after: &low)
        }
    }

    public mutating func partition(by belongsInSecondPartition: (Element) throws -> Bool) rethrows -> Index {
        var low = startIndex
        var high = endIndex
        while true {
            while low < high, try !belongsInSecondPartition(self[low]) { formIndex(after: &low) }
            if low == high { return low }
            repeat {
                formIndex(before: &high)
                if low == high { return low }
            } while try belongsInSecondPartition(self[high])
            swapAt(low, high)
            formIndex(after: &low)
        }
    }
}
