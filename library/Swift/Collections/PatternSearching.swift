// Finding and replacing runs of elements.
//
// Where a one-element form has the same name, these are disfavored, so that a literal like "," is a `Character`.

extension Collection {
    public func _firstRange<Pattern: Collection>(
        of pattern: Pattern, from start: Index, _ areEqual: (Element, Element) -> Bool
    ) -> Range<Index>? where Pattern.Element == Element {
        _scan(for: pattern, from: start, areEqual)
    }

    func _scan<Pattern: Collection>(
        for pattern: Pattern, from start: Index, _ areEqual: (Element, Element) -> Bool
    ) -> Range<Index>? where Pattern.Element == Element {
        var candidate = start
        while true {
            if let end = _endOfMatch(pattern, at: candidate, areEqual) {
                return Range<Index>(_unchecked: candidate, end)
            }
            if candidate == endIndex { return nil }
            formIndex(after: &candidate)
        }
    }

    func _endOfMatch<Pattern: Sequence>(
        _ pattern: Pattern, at start: Index, _ areEqual: (Element, Element) -> Bool
    ) -> Index?
    where Pattern.Element == Element {
        var position = start
        for wanted in pattern {
            guard let element = _next(&position), areEqual(element, wanted) else { return nil }
        }
        return position
    }

    func _split(around separators: [Range<Index>], _ maxSplits: Int, _ omitsEmpty: Bool) -> [SubSequence] {
        var pieces = Array<SubSequence>()
        var pieceStart = startIndex
        for range in separators {
            if pieces.count >= maxSplits { break }
            if !omitsEmpty || pieceStart != range.lowerBound { pieces.append(_slice(pieceStart, range.lowerBound)) }
            pieceStart = range.upperBound
        }
        if !omitsEmpty || pieceStart != endIndex { pieces.append(suffix(from: pieceStart)) }
        return pieces
    }

    public func trimmingPrefix(while predicate: (Element) throws -> Bool) rethrows -> SubSequence {
        suffix(from: try _endOfPrefix(while: predicate))
    }
}

extension Collection where Element: Equatable {
    public func firstRange<C: Collection>(of other: C) -> Range<Index>? where C.Element == Element {
        _firstRange(of: other, from: startIndex) { (a: Element, b: Element) -> Bool in a == b }
    }

    @_disfavoredOverload
    public func contains<C: Collection>(_ other: C) -> Bool where C.Element == Element { firstRange(of: other) != nil }

    public func ranges<C: Collection>(of other: C) -> [Range<Index>] where C.Element == Element {
        _ranges(of: other, limit: Int.max)
    }

    func _ranges<C: Collection>(of other: C, limit: Int) -> [Range<Index>] where C.Element == Element {
        var found = Array<Range<Index>>()
        var position = startIndex
        while found.count < limit,
            let range = _firstRange(of: other, from: position, { (a: Element, b: Element) -> Bool in a == b })
        {
            found.append(range)
            position = range.upperBound
            if range.isEmpty {
                if position == endIndex { break }
                formIndex(after: &position)
            }
        }
        return found
    }

    @_disfavoredOverload
    public func split<C: Collection>(
        separator: C, maxSplits: Int = Int.max, omittingEmptySubsequences: Bool = true
    ) -> [SubSequence] where C.Element == Element {
        _split(around: ranges(of: separator), maxSplits, omittingEmptySubsequences)
    }

    public func trimmingPrefix<Prefix: Sequence>(_ prefix: Prefix) -> SubSequence where Prefix.Element == Element {
        suffix(from: _indexAfter(prefix: prefix))
    }

    func _indexAfter<Prefix: Sequence>(prefix: Prefix) -> Index where Prefix.Element == Element {
        _endOfMatch(prefix, at: startIndex, { (a: Element, b: Element) -> Bool in a == b }) ?? startIndex
    }
}

extension RangeReplaceableCollection {
    public mutating func trimPrefix(while predicate: (Element) throws -> Bool) rethrows {
        removeSubrange(Range<Index>(_unchecked: startIndex, try _endOfPrefix(while: predicate)))
    }
}

extension RangeReplaceableCollection where Element: Equatable {
    public mutating func trimPrefix<Prefix: Sequence>(_ prefix: Prefix) where Prefix.Element == Element {
        removeSubrange(Range<Index>(_unchecked: startIndex, _indexAfter(prefix: prefix)))
    }

    public func replacing<C: Collection, Replacement: Collection>(
        _ other: C, with replacement: Replacement, subrange: Range<Index>, maxReplacements: Int = Int.max
    ) -> Self where C.Element == Element, Replacement.Element == Element {
        var result = Self()
        var position = startIndex
        for range in self[subrange]._ranges(of: other, limit: maxReplacements) {
            result.append(contentsOf: _slice(position, range.lowerBound))
            result.append(contentsOf: replacement)
            position = range.upperBound
        }
        result.append(contentsOf: suffix(from: position))
        return result
    }

    public func replacing<C: Collection, Replacement: Collection>(
        _ other: C, with replacement: Replacement, maxReplacements: Int = Int.max
    ) -> Self where C.Element == Element, Replacement.Element == Element {
        replacing(other, with: replacement, subrange: _allIndices, maxReplacements: maxReplacements)
    }

    public mutating func replace<C: Collection, Replacement: Collection>(
        _ other: C, with replacement: Replacement, maxReplacements: Int = Int.max
    ) where C.Element == Element, Replacement.Element == Element {
        self = replacing(other, with: replacement, maxReplacements: maxReplacements)
    }
}
