// The algorithms that run through an asynchronous sequence and give one value.

extension AsyncSequence {
    public func reduce<Result>(
        _ initialResult: Result, _ nextPartialResult: (_ partialResult: Result, Element) async throws -> Result
    ) async rethrows -> Result {
        var result = initialResult
        for try await element in self { result = try await nextPartialResult(result, element) }
        return result
    }

    public func reduce<Result>(
        into initialResult: __owned Result,
        _ updateAccumulatingResult: (_ partialResult: inout Result, Element) async throws -> Void
    ) async rethrows -> Result {
        var result = initialResult
        for try await element in self { try await updateAccumulatingResult(&result, element) }
        return result
    }

    public func first(where predicate: (Element) async throws -> Bool) async rethrows -> Element? {
        for try await element in self {
            if try await predicate(element) { return element }
        }
        return nil
    }

    public func contains(where predicate: (Element) async throws -> Bool) async rethrows -> Bool {
        try await first(where: predicate) != nil
    }

    public func allSatisfy(_ predicate: (Element) async throws -> Bool) async rethrows -> Bool {
        try await !contains { (element: Element) async throws -> Bool in try await !predicate(element) }
    }

    public func min(by areInIncreasingOrder: (Element, Element) async throws -> Bool) async rethrows -> Element? {
        try await reduce(nil) { (least: Element?, element: Element) async throws -> Element? in
            guard let least else { return element }
            return try await areInIncreasingOrder(element, least) ? element : least
        }
    }

    public func max(by areInIncreasingOrder: (Element, Element) async throws -> Bool) async rethrows -> Element? {
        try await self.min { (a: Element, b: Element) async throws -> Bool in try await areInIncreasingOrder(b, a) }
    }
}

extension AsyncSequence where Element: Equatable {
    public func contains(_ search: Element) async rethrows -> Bool {
        try await contains { (element: Element) async -> Bool in element == search }
    }
}

extension AsyncSequence where Element: Comparable {
    public func min() async rethrows -> Element? {
        try await self.min { (a: Element, b: Element) async -> Bool in a < b }
    }

    public func max() async rethrows -> Element? {
        try await self.max { (a: Element, b: Element) async -> Bool in a < b }
    }
}
