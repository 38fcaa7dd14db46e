// The traits that come with the library.

import _TestSupport

// MARK: Conditions

public struct ConditionTrait: _LibraryTrait {
    let isEnabled: () throws -> Bool
    let isEnabledAsynchronously: (@Sendable () async throws -> Bool)?
    public var comments: [Comment]
    public var sourceLocation: SourceLocation

    init(_ comment: Comment?, _ location: SourceLocation, isEnabled: @escaping () throws -> Bool) {
        (self.isEnabled, isEnabledAsynchronously) = (isEnabled, nil)
        (comments, sourceLocation) = (comment.map { [$0] } ?? [], location)
    }

    init(_ comment: Comment?, _ location: SourceLocation, awaiting isEnabled: @escaping @Sendable () async throws -> Bool) {
        (self.isEnabled, isEnabledAsynchronously) = ({ try _blockOn(isEnabled) }, isEnabled)
        (comments, sourceLocation) = (comment.map { [$0] } ?? [], location)
    }

    public var isRecursive: Bool { true }

    public func evaluate() async throws -> Bool {
        guard let isEnabledAsynchronously else { return try isEnabled() }
        return try await isEnabledAsynchronously()
    }

    public func prepare(for test: Test) async throws { try skip(unless: await evaluate()) }
    public func _prepare(_ test: Test) throws { try skip(unless: isEnabled()) }

    private func skip(unless isEnabled: Bool) throws {
        if !isEnabled { throw _Skip(reason: comments.first?.rawValue ?? "disabled") }
    }
}

extension Trait where Self == ConditionTrait {
    public static func enabled(
        if condition: @autoclosure @escaping () throws -> Bool, _ comment: Comment? = nil,
        sourceLocation: SourceLocation = #_sourceLocation
    ) -> Self {
        ConditionTrait(comment, sourceLocation, isEnabled: condition)
    }

    public static func enabled(
        _ comment: Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation,
        _ condition: @escaping @Sendable () async throws -> Bool
    ) -> Self {
        ConditionTrait(comment, sourceLocation, awaiting: condition)
    }

    public static func disabled(_ comment: Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation) -> Self {
        ConditionTrait(comment, sourceLocation, isEnabled: { false })
    }

    public static func disabled(
        if condition: @autoclosure @escaping () throws -> Bool, _ comment: Comment? = nil,
        sourceLocation: SourceLocation = #_sourceLocation
    ) -> Self {
        ConditionTrait(comment, sourceLocation, isEnabled: { try !condition() })
    }

    public static func disabled(
        _ comment: Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation,
        _ condition: @escaping @Sendable () async throws -> Bool
    ) -> Self {
        ConditionTrait(comment, sourceLocation, awaiting: { try await !condition() })
    }
}

// MARK: Running

/// Changes nothing, as tests always run one at a time.
public struct ParallelizationTrait: _LibraryTrait {}

extension Trait where Self == ParallelizationTrait {
    public static var serialized: Self { ParallelizationTrait() }
}

public struct TimeLimitTrait: _LibraryTrait {
    public struct Duration: Sendable {
        let value: Swift.Duration

        public static func minutes(_ minutes: some BinaryInteger) -> Duration { Duration(value: .seconds(Int(minutes) * 60)) }
    }

    public var timeLimit: Swift.Duration
    public var isRecursive: Bool { true }

    public func _scope(_ test: Test, _ testCase: Test.Case?, around body: () throws -> Void) throws {
        guard testCase != nil, let shortest = test.timeLimit else { return try body() }
        try _withTimeLimit(seconds: shortest.components.seconds, body)
    }
}

extension Trait where Self == TimeLimitTrait {
    public static func timeLimit(_ timeLimit: TimeLimitTrait.Duration) -> Self { TimeLimitTrait(timeLimit: timeLimit.value) }
}

public struct IssueHandlingTrait: _LibraryTrait {
    let handler: @Sendable (Issue) -> Issue?

    public var isRecursive: Bool { true }

    public func handleIssue(_ issue: Issue) -> Issue? { handler(issue) }

    public func _scope(_ test: Test, _ testCase: Test.Case?, around body: () throws -> Void) throws {
        if testCase == nil { return try body() }
        let interception = Interception(handler)
        defer { interception.end() }
        do { try body() } catch { Issue.recordCaught(error, at: test.sourceLocation) }
    }
}

extension Trait where Self == IssueHandlingTrait {
    public static func compactMapIssues(_ transform: @escaping @Sendable (Issue) -> Issue?) -> Self {
        IssueHandlingTrait(handler: transform)
    }

    public static func filterIssues(_ isIncluded: @escaping @Sendable (Issue) -> Bool) -> Self {
        IssueHandlingTrait(handler: { isIncluded($0) ? $0 : nil })
    }
}

// MARK: Descriptions

extension Comment: _LibraryTrait {
    public var comments: [Comment] { [self] }
}

extension Trait where Self == Comment {
    public static func comment(_ comment: Comment) -> Self { comment }
}

public struct Bug: _LibraryTrait, Hashable, Codable {
    public var url: String?
    public var id: String?
    public var title: Comment?

    public var comments: [Comment] { title.map { [$0] } ?? [] }

    public static func == (lhs: Bug, rhs: Bug) -> Bool { lhs.url == rhs.url && lhs.id == rhs.id }
    public func hash(into hasher: inout Hasher) { hasher.combine([url, id]) }
}

extension Trait where Self == Bug {
    public static func bug(_ url: String, _ title: Comment? = nil) -> Self { Bug(url: url, id: nil, title: title) }

    public static func bug(_ url: String? = nil, id: String, _ title: Comment? = nil) -> Self {
        Bug(url: url, id: id, title: title)
    }

    public static func bug(_ url: String? = nil, id: some Numeric, _ title: Comment? = nil) -> Self {
        Bug(url: url, id: "\(id)", title: title)
    }
}

public struct Tag: Sendable, Hashable, Comparable, Codable, CustomStringConvertible {
    public struct List: _LibraryTrait, Hashable, CustomStringConvertible {
        public var tags: [Tag]

        public var isRecursive: Bool { true }
        public var description: String { tags.map { $0.description }.joined(separator: ", ") }
    }

    public let description: String

    /// The value of a variable that is marked `@Tag`.
    public init(_path: String) { description = _path }

    public static func < (lhs: Tag, rhs: Tag) -> Bool { lhs.description < rhs.description }
}

extension Trait where Self == Tag.List {
    public static func tags(_ tags: Tag...) -> Self { Tag.List(tags: tags) }
}
