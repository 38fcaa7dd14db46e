// Searching, slicing and mapping by index.

extension Collection {
    public func map<T, E: Error>(_ transform: (Element) throws(E) -> T) throws(E) -> [T] {
        let total = count
        if total <= 0 { return Array<T>() }
        var result = Array<T>(_capacity: total)
        let slots = result._elements
        var filled = 0
        do {
            // Also on a throw, so that the array destroys what was made.
            defer { result._setCount(filled) }
            var iterator = makeIterator()
            while filled < total, let element = iterator.next() {
                Builtin.initialize(slots + filled, try transform(element))
                filled &+= 1
            }
        }
        return result
    }

    public func _copyToArray() -> [Element] { map { (element: Element) -> Element in element } }

    public func firstIndex(where predicate: (Element) throws -> Bool) rethrows -> Index? {
        var position = startIndex
        while position != endIndex {
            if try predicate(self[position]) { return position }
            formIndex(after: &position)
        }
        return nil
    }

    /// The older name of `firstIndex(where:)`.
    public func index(where predicate: (Element) throws -> Bool) rethrows -> Index? { try firstIndex(where: predicate) }

    public func dropFirst(_ k: Int = 1) -> SubSequence {
        Builtin.trapIf(k < 0, "Can't drop a negative number of elements from a collection")
        return suffix(from: _clampedIndex(at: k))
    }

    public func dropLast(_ k: Int = 1) -> SubSequence {
        Builtin.trapIf(k < 0, "Can't drop a negative number of elements from a collection")
        return prefix(upTo: _clampedIndex(at: Swift.max(0, count - k)))
    }

    public func prefix(_ maxLength: Int) -> SubSequence {
        Builtin.trapIf(maxLength < 0, "Can't take a prefix of negative length from a collection")
        return prefix(upTo: _clampedIndex(at: maxLength))
    }

    public func suffix(_ maxLength: Int) -> SubSequence {
        Builtin.trapIf(maxLength < 0, "Can't take a suffix of negative length from a collection")
        return suffix(from: _clampedIndex(at: Swift.max(0, count - maxLength)))
    }

    public func drop(while predicate: (Element) throws -> Bool) rethrows -> SubSequence {
        suffix(from: try _endOfPrefix(while: predicate))
    }

    public func prefix(while predicate: (Element) throws -> Bool) rethrows -> SubSequence {
        prefix(upTo: try _endOfPrefix(while: predicate))
    }

    public func prefix(upTo end: Index) -> SubSequence { _slice(startIndex, end) }
    public func prefix(through position: Index) -> SubSequence { _slice(startIndex, index(after: position)) }
    public func suffix(from start: Index) -> SubSequence { _slice(start, endIndex) }

    public func split(
        maxSplits: Int = Int.max, omittingEmptySubsequences: Bool = true,
        whereSeparator isSeparator: (Element) throws -> Bool
    ) rethrows -> [SubSequence] {
        try _split(maxSplits, omittingEmptySubsequences, isSeparator)
    }

    func _split(_ maxSplits: Int, _ omitsEmpty: Bool, _ isSeparator: (Element) throws -> Bool) rethrows -> [SubSequence]
    {
        Builtin.trapIf(maxSplits < 0, "Must take zero or more splits")
        var pieces = Array<SubSequence>()
        var pieceStart = startIndex
        var position = pieceStart
        while pieces.count < maxSplits {
            let pieceEnd = position
            guard let element = _next(&position) else { break }
            if try isSeparator(element) {
                if !omitsEmpty || pieceStart != pieceEnd { pieces.append(_slice(pieceStart, pieceEnd)) }
                pieceStart = position
            }
        }
        if !omitsEmpty || pieceStart != endIndex { pieces.append(suffix(from: pieceStart)) }
        return pieces
    }

    func _slice(_ start: Index, _ end: Index) -> SubSequence {
        let bounds: Range<Index> = start..<end
        return self[bounds]
    }

    func _clampedIndex(at offset: Int) -> Index {
        let end = endIndex
        guard let position = index(startIndex, offsetBy: offset, limitedBy: end) else { return end }
        return position
    }

    func _endOfPrefix(while predicate: (Element) throws -> Bool) rethrows -> Index {
        var position = startIndex
        while position != endIndex, try predicate(self[position]) { formIndex(after: &position) }
        return position
    }
}

extension Collection where Element: Equatable {
    public func firstIndex(of element: Element) -> Index? {
        if let answer = _customIndexOfEquatableElement(element) { return answer }
        return firstIndex(where: { (candidate: Element) -> Bool in candidate == element })
    }

    /// The older name of `firstIndex(of:)`.
    public func index(of element: Element) -> Index? { firstIndex(of: element) }

    public func split(
        separator: Element, maxSplits: Int = Int.max, omittingEmptySubsequences: Bool = true
    ) -> [SubSequence] {
        _split(maxSplits, omittingEmptySubsequences) { (element: Element) -> Bool in element == separator }
    }
}

extension Collection where SubSequence == Self {
    public mutating func popFirst() -> Element? {
        if isEmpty { return nil }
        return _sliceOffFirst()
    }

    @discardableResult
    public mutating func removeFirst() -> Element {
        Builtin.trapIf(isEmpty, "Can't remove items from an empty collection")
        return _sliceOffFirst()
    }

    public mutating func removeFirst(_ k: Int) { self = suffix(from: _indexAfterRemoving(first: k)) }

    mutating func _sliceOffFirst() -> Element {
        let element = self[startIndex]
        self = suffix(from: index(after: startIndex))
        return element
    }
}

extension Collection {
    func _indexAfterRemoving(first k: Int) -> Index {
        Builtin.trapIf(k < 0, "Number of elements to remove should be non-negative")
        let position = index(startIndex, offsetBy: k, limitedBy: endIndex)
        if Builtin.isSameType(SubSequence.self, Self.self) {
            Builtin.trapIf(position == nil, "Can't remove more items from a collection than it contains")
        } else {
            Builtin.trapIf(position == nil, "Can't remove more items from a collection than it has")
        }
        return position!
    }
}
