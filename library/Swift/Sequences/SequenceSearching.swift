// The algorithms that answer a question about a sequence.

extension Sequence {
    public func forEach(_ body: (Element) throws -> Void) rethrows {
        for element in self { try body(element) }
    }

    public func first(where predicate: (Element) throws -> Bool) rethrows -> Element? {
        for element in self {
            if try predicate(element) { return element }
        }
        return nil
    }

    public func contains(where predicate: (Element) throws -> Bool) rethrows -> Bool {
        for element in self {
            if try predicate(element) { return true }
        }
        return false
    }

    public func allSatisfy(_ predicate: (Element) throws -> Bool) rethrows -> Bool {
        for element in self {
            guard try predicate(element) else { return false }
        }
        return true
    }

    public func count<E: Error>(where predicate: (Element) throws(E) -> Bool) throws(E) -> Int {
        var matches = 0
        for element in self {
            if try predicate(element) { matches &+= 1 }
        }
        return matches
    }

    public func reduce<Result>(
        _ initialResult: __owned Result, _ nextPartialResult: (Result, Element) throws -> Result
    ) rethrows -> Result {
        var result = initialResult
        for element in self { result = try nextPartialResult(result, element) }
        return result
    }

    public func reduce<Result>(
        into initialResult: __owned Result, _ updateAccumulatingResult: (inout Result, Element) throws -> Void
    ) rethrows -> Result {
        var result = initialResult
        for element in self { try updateAccumulatingResult(&result, element) }
        return result
    }

    public func min(by areInIncreasingOrder: (Element, Element) throws -> Bool) rethrows -> Element? {
        var iterator = makeIterator()
        guard var least = iterator.next() else { return nil }
        while let element = iterator.next() {
            if try areInIncreasingOrder(element, least) { least = element }
        }
        return least
    }

    public func max(by areInIncreasingOrder: (Element, Element) throws -> Bool) rethrows -> Element? {
        var iterator = makeIterator()
        guard var greatest = iterator.next() else { return nil }
        while let element = iterator.next() {
            if try areInIncreasingOrder(greatest, element) { greatest = element }
        }
        return greatest
    }

    public func starts<Prefix: Sequence>(
        with possiblePrefix: Prefix, by areEquivalent: (Element, Prefix.Element) throws -> Bool
    ) rethrows -> Bool {
        var remaining = possiblePrefix.makeIterator()
        for element in self {
            guard let wanted = remaining.next() else { return true }
            guard try areEquivalent(element, wanted) else { return false }
        }
        return remaining.next() == nil
    }

    public func elementsEqual<Other: Sequence>(
        _ other: Other, by areEquivalent: (Element, Other.Element) throws -> Bool
    ) rethrows -> Bool {
        var mine = makeIterator()
        var theirs = other.makeIterator()
        while let element = mine.next() {
            guard let counterpart = theirs.next(), try areEquivalent(element, counterpart) else { return false }
        }
        return theirs.next() == nil
    }

    public func lexicographicallyPrecedes<Other: Sequence>(
        _ other: Other, by areInIncreasingOrder: (Element, Element) throws -> Bool
    ) rethrows -> Bool where Other.Element == Element {
        var mine = makeIterator()
        var theirs = other.makeIterator()
        while let element = mine.next() {
            guard let counterpart = theirs.next() else { return false }
            if try areInIncreasingOrder(element, counterpart) { return true }
            if try areInIncreasingOrder(counterpart, element) { return false }
        }
        return theirs.next() != nil
    }
}

extension Sequence where Element: Equatable {
    public func contains(_ element: Element) -> Bool {
        if let answer = _customContainsEquatableElement(element) { return answer }
        for candidate in self {
            if candidate == element { return true }
        }
        return false
    }

    public func starts<Prefix: Sequence>(with possiblePrefix: Prefix) -> Bool where Prefix.Element == Element {
        starts(with: possiblePrefix, by: { (a: Element, b: Element) -> Bool in a == b })
    }

    public func elementsEqual<Other: Sequence>(_ other: Other) -> Bool where Other.Element == Element {
        elementsEqual(other, by: { (a: Element, b: Element) -> Bool in a == b })
    }
}

extension Sequence where Element: Comparable {
    public func min() -> Element? {
        self.min(by: { (a: Element, b: Element) -> Bool in a < b })
    }

    public func max() -> Element? {
        self.max(by: { (a: Element, b: Element) -> Bool in a < b })
    }

    public func lexicographicallyPrecedes<Other: Sequence>(_ other: Other) -> Bool where Other.Element == Element {
        lexicographicallyPrecedes(other, by: { (a: Element, b: Element) -> Bool in a < b })
    }
}
