// Counting how often something happens.

import _TestSupport

public struct Confirmation: Sendable {
    fileprivate let total = _Guarded<Int>(0)

    public func confirm(count: Int = 1) {
        precondition(count > 0)
        total.withLock { $0 += count }
    }

    public func callAsFunction(count: Int = 1) { confirm(count: count) }
}

public func confirmation<R>(
    _ comment: Comment? = nil, expectedCount: Int = 1, isolation: isolated (any Actor)? = #isolation,
    sourceLocation: SourceLocation = #_sourceLocation, _ body: (Confirmation) async throws -> R
) async rethrows -> R {
    try await confirmation(
        comment, expectedCount: expectedCount...expectedCount, isolation: isolation, sourceLocation: sourceLocation, body)
}

public func confirmation<R>(
    _ comment: Comment? = nil, expectedCount: some RangeExpression<Int> & Sendable,
    isolation: isolated (any Actor)? = #isolation, sourceLocation: SourceLocation = #_sourceLocation,
    _ body: (Confirmation) async throws -> R
) async rethrows -> R {
    let counter = Confirmation()
    defer {
        let count = counter.total.value
        if !expectedCount.contains(count) {
            Issue.record(kind: .confirmationMiscounted(actual: count, expected: expectedCount), comment, at: sourceLocation)
        }
    }
    return try await body(counter)
}
