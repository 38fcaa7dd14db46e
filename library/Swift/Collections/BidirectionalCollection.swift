// Collections that can also be walked backward, and those that can jump.

public protocol BidirectionalCollection<Element>: Collection
where SubSequence: BidirectionalCollection, Indices: BidirectionalCollection {
    func index(before i: Index) -> Index
    func formIndex(before i: inout Index)

    // Restated so that a type that is only conditionally bidirectional gets the defaults that go backward.
    func index(_ i: Index, offsetBy distance: Int) -> Index
    func index(_ i: Index, offsetBy distance: Int, limitedBy limit: Index) -> Index?
    func distance(from start: Index, to end: Index) -> Int
}

extension BidirectionalCollection {
    public func formIndex(before i: inout Index) { i = index(before: i) }

    public func index(_ i: Index, offsetBy distance: Int) -> Index { _walk(i, by: distance) }

    public func index(_ i: Index, offsetBy distance: Int, limitedBy limit: Index) -> Index? {
        _walk(i, by: distance, limitedBy: limit, back: index(before:))
    }

    public func distance(from start: Index, to end: Index) -> Int { _signedSteps(from: start, to: end) }

    func _walk(_ i: Index, by distance: Int) -> Index { _walk(i, by: distance, limitedBy: nil, back: index(before:))! }

    public var last: Element? {
        if isEmpty { return nil }
        return self[index(before: endIndex)]
    }

    public func last(where predicate: (Element) throws -> Bool) rethrows -> Element? {
        guard let position = try lastIndex(where: predicate) else { return nil }
        return self[position]
    }

    public func lastIndex(where predicate: (Element) throws -> Bool) rethrows -> Index? {
        var position = endIndex
        while position != startIndex {
            formIndex(before: &position)
            if try predicate(self[position]) { return position }
        }
        return nil
    }

    public func dropLast(_ k: Int = 1) -> SubSequence {
        Builtin.trapIf(k < 0, "Can't drop a negative number of elements from a collection")
        return prefix(upTo: _clampedIndex(fromEnd: k))
    }

    public func suffix(_ maxLength: Int) -> SubSequence {
        Builtin.trapIf(maxLength < 0, "Can't take a suffix of negative length from a collection")
        return suffix(from: _clampedIndex(fromEnd: maxLength))
    }

    func _clampedIndex(fromEnd offset: Int) -> Index {
        let start = startIndex
        guard let position = index(endIndex, offsetBy: -offset, limitedBy: start) else { return start }
        return position
    }

    func _indexAfterRemoving(last k: Int) -> Index {
        Builtin.trapIf(k < 0, "Number of elements to remove should be non-negative")
        let position = index(endIndex, offsetBy: -k, limitedBy: startIndex)
        Builtin.trapIf(position == nil, "Can't remove more items from a collection than it contains")
        return position!
    }
}

extension BidirectionalCollection where Element: Equatable {
    public func lastIndex(of element: Element) -> Index? {
        if let answer = _customLastIndexOfEquatableElement(element) { return answer }
        return lastIndex(where: { (candidate: Element) -> Bool in candidate == element })
    }
}

extension BidirectionalCollection where SubSequence == Self {
    public mutating func popLast() -> Element? {
        if isEmpty { return nil }
        return _sliceOffLast()
    }

    @discardableResult
    public mutating func removeLast() -> Element { _sliceOffLast() }

    public mutating func removeLast(_ k: Int) { self = prefix(upTo: _indexAfterRemoving(last: k)) }

    mutating func _sliceOffLast() -> Element {
        Builtin.trapIf(isEmpty, "Can't remove last element from an empty collection")
        let position = index(before: endIndex)
        let element = self[position]
        self = prefix(upTo: position)
        return element
    }
}

/// A collection that moves an index by any distance in constant time.
public protocol RandomAccessCollection<Element>: BidirectionalCollection
where SubSequence: RandomAccessCollection, Indices: RandomAccessCollection {}

extension RandomAccessCollection {
    public func index(_ i: Index, offsetBy distance: Int, limitedBy limit: Index) -> Index? {
        if _passesLimit(distance, room: self.distance(from: i, to: limit)) { return nil }
        return index(i, offsetBy: distance)
    }
}

/// Whether moving by `distance` goes beyond a limit that is `room` away. A limit behind the start has no effect.
func _passesLimit(_ distance: Int, room: Int) -> Bool {
    distance > 0 ? room >= 0 && room < distance : room <= 0 && distance < room
}

extension RandomAccessCollection where Index: Strideable, Index.Stride == Int, Indices == Range<Index> {
    public var indices: Range<Index> { startIndex..<endIndex }

    public func index(after i: Index) -> Index {
        Builtin.trapIf(i < startIndex || i >= endIndex, "Index out of bounds")
        return i.advanced(by: 1)
    }

    public func index(before i: Index) -> Index {
        Builtin.trapIf(i <= startIndex || i > endIndex, "Index out of bounds")
        return i.advanced(by: -1)
    }

    public func index(_ i: Index, offsetBy distance: Int) -> Index {
        let result = i.advanced(by: distance)
        Builtin.trapIf(result < startIndex || result > endIndex, "Index out of bounds")
        return result
    }

    public func distance(from start: Index, to end: Index) -> Int { start.distance(to: end) }
}
