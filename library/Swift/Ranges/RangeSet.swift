// Sets of values kept as ranges, and the operations of collections that take them.

public struct RangeSet<Bound: Comparable>: Equatable, CustomStringConvertible {
    public typealias Ranges = [Range<Bound>]

    /// In order. None is empty, and no two touch.
    public private(set) var ranges: [Range<Bound>]

    public init() { ranges = [] }

    public init(_ range: Range<Bound>) { ranges = range.isEmpty ? [] : [range] }

    public init<S: Sequence>(_ ranges: S) where S.Element == Range<Bound> {
        self.init()
        let ordered = ranges.sorted { (a: Range<Bound>, b: Range<Bound>) -> Bool in a.lowerBound < b.lowerBound }
        for range in ordered { insert(contentsOf: range) }
    }

    public init<S: Sequence, C: Collection>(_ indices: S, within collection: C)
    where S.Element == Bound, C.Index == Bound {
        self.init(indices.map { (index: Bound) -> Range<Bound> in index..<collection.index(after: index) })
    }

    public var isEmpty: Bool { ranges.isEmpty }

    public func contains(_ value: Bound) -> Bool {
        let position = _firstRange { (range: Range<Bound>) -> Bool in value < range.upperBound }
        return position < ranges.count && ranges[position].lowerBound <= value
    }

    public mutating func insert(contentsOf added: Range<Bound>) {
        if added.isEmpty { return }
        let first = _firstRange { (range: Range<Bound>) -> Bool in added.lowerBound <= range.upperBound }
        let end = _firstRange { (range: Range<Bound>) -> Bool in added.upperBound < range.lowerBound }
        if first == end { return ranges.insert(added, at: first) }
        let lower = Swift.min(added.lowerBound, ranges[first].lowerBound)
        ranges[first] = lower..<Swift.max(added.upperBound, ranges[end - 1].upperBound)
        ranges.removeSubrange(first + 1..<end)
    }

    public mutating func remove(contentsOf removed: Range<Bound>) {
        let first = _firstRange { (range: Range<Bound>) -> Bool in removed.lowerBound < range.upperBound }
        let end = _firstRange { (range: Range<Bound>) -> Bool in removed.upperBound <= range.lowerBound }
        if removed.isEmpty || first == end { return }
        var remains = Array<Range<Bound>>()
        if ranges[first].lowerBound < removed.lowerBound {
            remains.append(ranges[first].lowerBound..<removed.lowerBound)
        }
        if removed.upperBound < ranges[end - 1].upperBound {
            remains.append(removed.upperBound..<ranges[end - 1].upperBound)
        }
        ranges.replaceSubrange(first..<end, with: remains)
    }

    @discardableResult
    public mutating func insert<C: Collection>(_ index: Bound, within collection: C) -> Bool where C.Index == Bound {
        if contains(index) { return false }
        insert(contentsOf: index..<collection.index(after: index))
        return true
    }

    public mutating func remove<C: Collection>(_ index: Bound, within collection: C) where C.Index == Bound {
        remove(contentsOf: index..<collection.index(after: index))
    }

    /// The position of the first range that passes a test which all later ones pass too.
    private func _firstRange(where isPast: (Range<Bound>) -> Bool) -> Int {
        var low = 0
        var high = ranges.count
        while low < high {
            let middle = (low + high) / 2
            if isPast(ranges[middle]) { high = middle } else { low = middle + 1 }
        }
        return low
    }

    public func union(_ other: RangeSet<Bound>) -> RangeSet<Bound> { RangeSet<Bound>(ranges + other.ranges) }
    public func intersection(_ other: RangeSet<Bound>) -> RangeSet<Bound> { subtracting(subtracting(other)) }
    public func symmetricDifference(_ other: RangeSet<Bound>) -> RangeSet<Bound> {
        subtracting(other).union(other.subtracting(self))
    }

    public func subtracting(_ other: RangeSet<Bound>) -> RangeSet<Bound> {
        var result = self
        result.subtract(other)
        return result
    }

    public mutating func formUnion(_ other: RangeSet<Bound>) { self = union(other) }
    public mutating func formIntersection(_ other: RangeSet<Bound>) { self = intersection(other) }
    public mutating func formSymmetricDifference(_ other: RangeSet<Bound>) { self = symmetricDifference(other) }

    public mutating func subtract(_ other: RangeSet<Bound>) {
        for range in other.ranges { remove(contentsOf: range) }
    }

    public func isSubset(of other: RangeSet<Bound>) -> Bool { subtracting(other).isEmpty }
    public func isSuperset(of other: RangeSet<Bound>) -> Bool { other.isSubset(of: self) }
    public func isStrictSubset(of other: RangeSet<Bound>) -> Bool { self != other && isSubset(of: other) }
    public func isStrictSuperset(of other: RangeSet<Bound>) -> Bool { other.isStrictSubset(of: self) }
    public func isDisjoint(_ other: RangeSet<Bound>) -> Bool { intersection(other).isEmpty }

    public var description: String { ranges.description }
}

extension RangeSet: Hashable where Bound: Hashable {}

/// The elements of a collection at a set of its indices.
public struct DiscontiguousSlice<Base: Collection>: Collection {
    public typealias Element = Base.Element
    public typealias Iterator = IndexingIterator<DiscontiguousSlice<Base>>
    public typealias Indices = DefaultIndices<DiscontiguousSlice<Base>>
    public typealias SubSequence = Slice<DiscontiguousSlice<Base>>

    public let base: Base
    public let subranges: RangeSet<Base.Index>

    public struct Index: Comparable {
        let _range: Int
        public let base: Base.Index

        public static func < (a: Index, b: Index) -> Bool { a.base < b.base }
    }

    public var startIndex: Index { _start(ofRange: 0) }
    public var endIndex: Index { _start(ofRange: subranges.ranges.count) }

    public subscript(position: Index) -> Base.Element { base[position.base] }

    public func index(after i: Index) -> Index {
        let next = base.index(after: i.base)
        return next < subranges.ranges[i._range].upperBound
            ? Index(_range: i._range, base: next) : _start(ofRange: i._range + 1)
    }

    func _start(ofRange range: Int) -> Index {
        Index(_range: range, base: range < subranges.ranges.count ? subranges.ranges[range].lowerBound : base.endIndex)
    }
}

extension DiscontiguousSlice: BidirectionalCollection where Base: BidirectionalCollection {
    public func index(before i: Index) -> Index {
        if i != _start(ofRange: i._range) { return Index(_range: i._range, base: base.index(before: i.base)) }
        return Index(_range: i._range - 1, base: base.index(before: subranges.ranges[i._range - 1].upperBound))
    }
}

extension DiscontiguousSlice: Equatable where Base.Element: Equatable {
    public static func == (a: DiscontiguousSlice<Base>, b: DiscontiguousSlice<Base>) -> Bool { a.elementsEqual(b) }
}

extension DiscontiguousSlice: Hashable where Base.Element: Hashable {
    public func hash(into hasher: inout Hasher) { hasher.combine(_copyToArray()) }
}

extension DiscontiguousSlice: CustomStringConvertible {
    public var description: String { _describeElements() }
}

extension Collection {
    public subscript(subranges: RangeSet<Index>) -> DiscontiguousSlice<Self> {
        DiscontiguousSlice<Self>(base: self, subranges: subranges)
    }

    public func indices(where predicate: (Element) throws -> Bool) rethrows -> RangeSet<Index> {
        var result = RangeSet<Index>()
        for position in indices {
            if try predicate(self[position]) { result.insert(contentsOf: position..<index(after: position)) }
        }
        return result
    }

    public func removingSubranges(_ subranges: RangeSet<Index>) -> DiscontiguousSlice<Self> {
        DiscontiguousSlice<Self>(base: self, subranges: RangeSet<Index>(_allIndices).subtracting(subranges))
    }
}

extension Collection where Element: Equatable {
    public func indices(of element: Element) -> RangeSet<Index> {
        indices(where: { (candidate: Element) -> Bool in candidate == element })
    }
}

extension RangeReplaceableCollection {
    public mutating func removeSubranges(_ subranges: RangeSet<Index>) { self = Self(removingSubranges(subranges)) }
}

extension MutableCollection {
    /// Gathers the elements before `insertionPoint`, in order, and returns where they now are.
    @discardableResult
    public mutating func moveSubranges(_ subranges: RangeSet<Index>, to insertionPoint: Index) -> Range<Index> {
        var others = RangeSet<Index>(_allIndices).subtracting(subranges)
        let earlier = others.intersection(RangeSet<Index>(startIndex..<insertionPoint))
        others.subtract(earlier)
        var elements = self[earlier]._copyToArray()
        let start = index(startIndex, offsetBy: elements.count)
        elements.append(contentsOf: self[subranges])
        let end = index(startIndex, offsetBy: elements.count)
        elements.append(contentsOf: self[others])
        _overwrite(_allIndices, with: elements)
        return start..<end
    }
}
