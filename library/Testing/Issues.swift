// Failures, and what may catch them before they count.

import _TestSupport

public struct Issue: Sendable, CustomStringConvertible {
    public enum Kind: Sendable, CustomStringConvertible {
        case unconditional
        case expectationFailed(_ expectation: Expectation)
        case confirmationMiscounted(actual: Int, expected: any RangeExpression & Sendable)
        case errorCaught(_ error: any Error)
        case timeLimitExceeded(timeLimitComponents: (seconds: Int64, attoseconds: Int64))
        case knownIssueNotRecorded
        case valueAttachmentFailed(_ error: any Error)
        case apiMisused
        case system

        public var description: String {
            switch self {
            case .unconditional: "an issue was recorded"
            case .expectationFailed(let expectation): expectation.complaint
            case .confirmationMiscounted(let actual, let expected as ClosedRange<Int>) where expected.count == 1:
                "confirmed \(actual) times, and not \(expected.lowerBound)"
            case .confirmationMiscounted(let actual, let expected): "confirmed \(actual) times, and not \(expected)"
            case .errorCaught(let error): "threw \(error)"
            case .timeLimitExceeded: "ran past its time limit"
            case .knownIssueNotRecorded: "the known issue did not occur"
            case .valueAttachmentFailed(let error): "could not attach a value: \(error)"
            case .apiMisused: "the testing library was misused"
            case .system: "the testing library failed"
            }
        }
    }

    public var kind: Kind
    public var comments: [Comment]
    public var sourceLocation: SourceLocation?

    public var error: (any Error)? {
        if case .errorCaught(let error) = kind { error } else { nil }
    }

    public var description: String { ([kind.description] + comments.map { $0.rawValue }).joined(separator: ": ") }

    @discardableResult
    public static func record(_ comment: Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation) -> Issue {
        record(kind: .unconditional, comment, at: sourceLocation)
    }

    @discardableResult
    public static func record(
        _ error: any Error, _ comment: Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation
    ) -> Issue {
        record(kind: .errorCaught(error), comment, at: sourceLocation)
    }

    /// An error from `#require` has been recorded already.
    static func recordCaught(_ error: any Error, at location: SourceLocation) {
        if !(error is ExpectationFailedError) { record(kind: .errorCaught(error), nil, at: location) }
    }

    @discardableResult
    static func record(kind: Kind, _ comment: Comment?, at location: SourceLocation) -> Issue {
        let issue = Issue(kind: kind, comments: comment.map { [$0] } ?? [], sourceLocation: location)
        if let uncaught = Interception.pass(issue) {
            let place = uncaught.sourceLocation ?? location
            let arguments = Test.Case.current?.arguments.map { " [with \($0())]" } ?? ""
            _recordFailure(uncaught.description + arguments, file: place._filePath, line: place.line)
        }
        return issue
    }
}

/// Until it ends, sees each issue before those that began earlier, and may change it or keep it from them.
final class Interception {
    private static let active = _Guarded<[Interception]>([])

    private let handler: (Issue) -> Issue?

    init(_ handler: @escaping (Issue) -> Issue?) {
        self.handler = handler
        Interception.active.withLock { $0.append(self) }
    }

    func end() { Interception.active.withLock { $0.removeAll { $0 === self } } }

    static func pass(_ issue: Issue) -> Issue? {
        active.value.reversed().reduce(issue) { (issue: Issue?, next: Interception) -> Issue? in issue.flatMap(next.handler) }
    }
}

// MARK: Known issues

public typealias KnownIssueMatcher = @Sendable (_ issue: Issue) -> Bool

private struct KnownIssue {
    private let hasOccurred = _Guarded<Bool>(false)
    private let interception: Interception

    init(matching matches: @escaping KnownIssueMatcher) {
        interception = Interception { [hasOccurred] (issue: Issue) -> Issue? in
            if !matches(issue) { return issue }
            hasOccurred.replace(with: true)
            return nil
        }
    }

    /// Whether an error is the known issue, or comes from a `#require` that has been dealt with.
    func covers(_ error: any Error, _ matches: KnownIssueMatcher, at location: SourceLocation) -> Bool {
        if error is ExpectationFailedError { return true }
        let isKnown = matches(Issue(kind: .errorCaught(error), comments: [], sourceLocation: location))
        if isKnown { hasOccurred.replace(with: true) }
        return isKnown
    }

    func end(_ comment: Comment?, isIntermittent: Bool, at location: SourceLocation) {
        interception.end()
        if !hasOccurred.value && !isIntermittent { Issue.record(kind: .knownIssueNotRecorded, comment, at: location) }
    }
}

/// Expects `body` to fail or throw. Unless `isIntermittent`, it is a failure if it does neither.
public func withKnownIssue(
    _ comment: Comment? = nil, isIntermittent: Bool = false, sourceLocation: SourceLocation = #_sourceLocation,
    _ body: () throws -> Void
) {
    try? withKnownIssue(comment, isIntermittent: isIntermittent, sourceLocation: sourceLocation, body, matching: { _ in true })
}

public func withKnownIssue(
    _ comment: Comment? = nil, isIntermittent: Bool = false, sourceLocation: SourceLocation = #_sourceLocation,
    _ body: () throws -> Void, when precondition: () -> Bool = { true },
    matching issueMatcher: @escaping KnownIssueMatcher = { _ in true }
) rethrows {
    if !precondition() { return try body() }
    let known = KnownIssue(matching: issueMatcher)
    defer { known.end(comment, isIntermittent: isIntermittent, at: sourceLocation) }
    do { try body() } catch {
        if !known.covers(error, issueMatcher, at: sourceLocation) { throw error }
    }
}

public func withKnownIssue(
    _ comment: Comment? = nil, isIntermittent: Bool = false, isolation: isolated (any Actor)? = #isolation,
    sourceLocation: SourceLocation = #_sourceLocation, _ body: () async throws -> Void
) async {
    try? await withKnownIssue(
        comment, isIntermittent: isIntermittent, isolation: isolation, sourceLocation: sourceLocation, body,
        matching: { _ in true })
}

public func withKnownIssue(
    _ comment: Comment? = nil, isIntermittent: Bool = false, isolation: isolated (any Actor)? = #isolation,
    sourceLocation: SourceLocation = #_sourceLocation, _ body: () async throws -> Void,
    when precondition: () async -> Bool = { true }, matching issueMatcher: @escaping KnownIssueMatcher = { _ in true }
) async rethrows {
    if await !precondition() { return try await body() }
    let known = KnownIssue(matching: issueMatcher)
    defer { known.end(comment, isIntermittent: isIntermittent, at: sourceLocation) }
    do { try await body() } catch {
        if !known.covers(error, issueMatcher, at: sourceLocation) { throw error }
    }
}
