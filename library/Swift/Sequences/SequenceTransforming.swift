// The algorithms that make an array from a sequence.

extension Sequence {
    public func map<T, E: Error>(_ transform: (Element) throws(E) -> T) throws(E) -> [T] {
        var result = Array<T>(_capacity: underestimatedCount)
        for element in self { result.append(try transform(element)) }
        return result
    }

    public func filter(_ isIncluded: (Element) throws -> Bool) rethrows -> [Element] {
        try _filterToArray(isIncluded)
    }

    func _filterToArray(_ isIncluded: (Element) throws -> Bool) rethrows -> [Element] {
        var result = Array<Element>()
        for element in self {
            if try isIncluded(element) { result.append(element) }
        }
        return result
    }

    public func compactMap<T>(_ transform: (Element) throws -> T?) rethrows -> [T] {
        var result = Array<T>()
        for element in self {
            if let value = try transform(element) { result.append(value) }
        }
        return result
    }

    public func flatMap<Segment: Sequence>(_ transform: (Element) throws -> Segment) rethrows -> [Segment.Element] {
        var result = Array<Segment.Element>()
        for element in self { try transform(element)._appendElements(to: &result) }
        return result
    }

    /// The older name of `compactMap`.
    @_disfavoredOverload
    public func flatMap<T>(_ transform: (Element) throws -> T?) rethrows -> [T] {
        try compactMap(transform)
    }

    public func reversed() -> [Element] {
        var result = _copyToArray()
        result.reverse()
        return result
    }

    public func prefix(while predicate: (Element) throws -> Bool) rethrows -> [Element] {
        var result = Array<Element>()
        for element in self {
            guard try predicate(element) else { break }
            result.append(element)
        }
        return result
    }

    public func suffix(_ maxLength: Int) -> [Element] {
        Builtin.trapIf(maxLength < 0, "Can't take a suffix of negative length from a sequence")
        var kept = ArraySlice<Element>()
        if maxLength == 0 { return kept._copyToArray() }
        for element in self {
            if kept.count == maxLength { kept.removeFirst(1) }
            kept.append(element)
        }
        return kept._copyToArray()
    }

    public func dropLast(_ k: Int = 1) -> [Element] {
        Builtin.trapIf(k < 0, "Can't drop a negative number of elements from a sequence")
        var result = _copyToArray()
        result.removeLast(Swift.min(k, result.count))
        return result
    }

    public func split(
        maxSplits: Int = Int.max, omittingEmptySubsequences: Bool = true,
        whereSeparator isSeparator: (Element) throws -> Bool
    ) rethrows -> [ArraySlice<Element>] {
        try _copyToArray()._split(maxSplits, omittingEmptySubsequences, isSeparator)
    }
}

extension Sequence where Element: Equatable {
    public func split(
        separator: Element, maxSplits: Int = Int.max, omittingEmptySubsequences: Bool = true
    ) -> [ArraySlice<Element>] {
        _copyToArray()._split(maxSplits, omittingEmptySubsequences) { (element: Element) -> Bool in element == separator
        }
    }
}
