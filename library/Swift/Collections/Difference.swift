// The edits that turn one collection into another.

/// Its elements are the removals from the last to the first, and then the insertions in order, so that each
/// offset is right when they are applied one by one.
public struct CollectionDifference<ChangeElement> {
    public enum Change {
        case insert(offset: Int, element: ChangeElement, associatedWith: Int?)
        case remove(offset: Int, element: ChangeElement, associatedWith: Int?)

        var _details: (offset: Int, element: ChangeElement, partner: Int?) {
            switch self {
            case .insert(let offset, let element, let partner): return (offset, element, partner)
            case .remove(let offset, let element, let partner): return (offset, element, partner)
            }
        }

        var _isInsertion: Bool { Builtin.caseIndex(self) == 0 }

        func _with(isInsertion: Bool, partner: Int?) -> Change {
            let details = _details
            if isInsertion {
                return Change.insert(offset: details.offset, element: details.element, associatedWith: partner)
            }
            return Change.remove(offset: details.offset, element: details.element, associatedWith: partner)
        }
    }

    /// Both are in order of offset.
    public let insertions: [Change]
    public let removals: [Change]

    public func inverse() -> CollectionDifference<ChangeElement> {
        let flip = { (change: Change) -> Change in
            change._with(isInsertion: !change._isInsertion, partner: change._details.partner)
        }
        return CollectionDifference<ChangeElement>(insertions: removals.map(flip), removals: insertions.map(flip))
    }
}

extension CollectionDifference {
    /// Fails if an offset is negative or repeated, or if a change's partner does not point back at it.
    public init?<Changes: Collection>(_ changes: Changes) where Changes.Element == Change {
        let ordered = changes.sorted { (a: Change, b: Change) -> Bool in a._details.offset < b._details.offset }
        insertions = ordered.filter { (change: Change) -> Bool in change._isInsertion }
        removals = ordered.filter { (change: Change) -> Bool in !change._isInsertion }
        guard let forward = Self._partners(insertions), let backward = Self._partners(removals),
            forward.count == backward.count
        else { return nil }
        for pair in forward where backward[pair.value] != pair.key { return nil }
    }

    private static func _partners(_ changes: [Change]) -> [Int: Int]? {
        var partners = Dictionary<Int, Int>()
        var previous = -1
        for change in changes {
            if change._details.offset <= previous { return nil }
            previous = change._details.offset
            partners[previous] = change._details.partner
        }
        return partners
    }
}

extension CollectionDifference: RandomAccessCollection {
    public typealias Element = Change
    public typealias Index = Int
    public typealias Indices = Range<Int>
    public typealias Iterator = IndexingIterator<CollectionDifference<ChangeElement>>
    public typealias SubSequence = Slice<CollectionDifference<ChangeElement>>

    public var startIndex: Int { 0 }
    public var endIndex: Int { removals.count + insertions.count }

    public subscript(position: Int) -> Change {
        position < removals.count ? removals[removals.count - 1 - position] : insertions[position - removals.count]
    }
}

extension CollectionDifference.Change: Equatable where ChangeElement: Equatable {}
extension CollectionDifference.Change: Hashable where ChangeElement: Hashable {}
extension CollectionDifference: Equatable where ChangeElement: Equatable {}

extension CollectionDifference: Hashable where ChangeElement: Hashable {
    /// Pairs the removal and the insertion of each element that has exactly one of both.
    public func inferringMoves() -> CollectionDifference<ChangeElement> {
        let inserted = Dictionary<ChangeElement, [Change]>(grouping: insertions) { (change: Change) in
            change._details.element
        }
        let removed = Dictionary<ChangeElement, [Change]>(grouping: removals) { (change: Change) in
            change._details.element
        }
        let pair = { (change: Change) -> Change in
            guard let arrivals = inserted[change._details.element], arrivals.count == 1,
                let departures = removed[change._details.element], departures.count == 1
            else { return change }
            let partner = change._isInsertion ? departures[0] : arrivals[0]
            return change._with(isInsertion: change._isInsertion, partner: partner._details.offset)
        }
        return CollectionDifference<ChangeElement>(insertions: insertions.map(pair), removals: removals.map(pair))
    }
}

extension BidirectionalCollection {
    /// A shortest edit script, by Myers's algorithm ("An O(ND) Difference Algorithm and Its Variations", 1986).
    public func difference<C: BidirectionalCollection>(
        from other: C, by areEquivalent: (C.Element, Element) -> Bool
    ) -> CollectionDifference<Element> where C.Element == Element {
        let old = other._copyToArray()
        let new = _copyToArray()
        let rounds = _editRounds(old.count, new.count) { (x: Int, y: Int) -> Bool in areEquivalent(old[x], new[y]) }

        var insertions = Array<CollectionDifference<Element>.Change>()
        var removals = Array<CollectionDifference<Element>.Change>()
        var path = (old.count - new.count + rounds.count) / 2
        for edits in (0..<rounds.count).reversed() {
            if _extendsByInsertion(rounds[edits], path) {
                let y = rounds[edits][path] - (2 * path - edits)
                insertions.append(.insert(offset: y, element: new[y], associatedWith: nil))
            } else {
                path -= 1
                let x = rounds[edits][path]
                removals.append(.remove(offset: x, element: old[x], associatedWith: nil))
            }
        }
        insertions.reverse()
        removals.reverse()
        return CollectionDifference<Element>(insertions: insertions, removals: removals)
    }
}

extension BidirectionalCollection where Element: Equatable {
    public func difference<C: BidirectionalCollection>(from other: C) -> CollectionDifference<Element>
    where C.Element == Element {
        difference(from: other) { (a: Element, b: Element) -> Bool in a == b }
    }
}

/// Entry `r` of round `d` is how far into the old collection a script of `r` removals and `d - r` insertions gets.
/// The round that reaches both ends is left out.
private func _editRounds(_ oldCount: Int, _ newCount: Int, _ matches: (Int, Int) -> Bool) -> [[Int]] {
    var rounds = Array<[Int]>()
    while true {
        var round = Array<Int>()
        for path in 0...rounds.count {
            var x = 0
            if let previous = rounds.last {
                x = _extendsByInsertion(previous, path) ? previous[path] : previous[path - 1] + 1
            }
            var y = x - (2 * path - rounds.count)
            while x < oldCount && y < newCount && matches(x, y) {
                x += 1
                y += 1
            }
            if x >= oldCount && y >= newCount { return rounds }
            round.append(x)
        }
        rounds.append(round)
    }
}

private func _extendsByInsertion(_ previous: [Int], _ path: Int) -> Bool {
    path == 0 || (path < previous.count && previous[path - 1] < previous[path])
}

extension RangeReplaceableCollection {
    /// Gives `nil` if an offset is beyond the collection.
    public func applying(_ difference: CollectionDifference<Element>) -> Self? {
        var kept = Array<Element>()
        var removals = ArraySlice<CollectionDifference<Element>.Change>(difference.removals)
        for pair in enumerated() {
            if removals.first?._details.offset == pair.offset {
                removals.removeFirst(1)
            } else {
                kept.append(pair.element)
            }
        }
        guard removals.isEmpty else { return nil }

        var result = Self()
        var taken = 0
        for pair in difference.insertions.enumerated() {
            let end = pair.element._details.offset - pair.offset
            if end > kept.count { return nil }
            result.append(contentsOf: kept._slice(taken, end))
            result.append(pair.element._details.element)
            taken = end
        }
        result.append(contentsOf: kept.suffix(from: taken))
        return result
    }
}
