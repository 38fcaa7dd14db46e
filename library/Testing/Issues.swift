// Failures, and what describes them.

import _TestSupport

public struct SourceLocation: Hashable, Sendable, CustomStringConvertible {
    public var fileID: String
    public var _filePath: String
    public var line: Int
    public var column: Int

    public init(fileID: String, filePath: String, line: Int, column: Int) {
        self.fileID = fileID
        self._filePath = filePath
        self.line = line
        self.column = column
    }

    public var fileName: String { String(fileID.split(separator: "/").last ?? "") }
    public var moduleName: String { String(fileID.split(separator: "/").first ?? "") }
    public var description: String { "\(fileName):\(line):\(column)" }
}

/// What `#_sourceLocation` expands to.
public func _makeSourceLocation(_ fileID: String, _ filePath: String, _ line: Int, _ column: Int) -> SourceLocation {
    SourceLocation(fileID: fileID, filePath: filePath, line: line, column: column)
}

public struct Comment: RawRepresentable, Hashable, Sendable, ExpressibleByStringInterpolation, CustomStringConvertible {
    public var rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }
    public init(stringLiteral value: String) { rawValue = value }

    public var description: String { rawValue }
}

/// A type that describes itself in failures otherwise than in `print`.
public protocol CustomTestStringConvertible {
    var testDescription: String { get }
}

public struct Issue: Sendable {
    public var comments: [Comment]
    public var sourceLocation: SourceLocation?

    @discardableResult
    public static func record(
        _ comment: Comment? = nil, sourceLocation: SourceLocation? = nil, _file: String = #filePath, _line: Int = #line
    ) -> Issue {
        let location = sourceLocation ?? SourceLocation(fileID: _file, filePath: _file, line: _line, column: 1)
        _fail("an issue was recorded", comment, at: location)
        return Issue(comments: comment.map { [$0] } ?? [], sourceLocation: location)
    }

    @discardableResult
    public static func record(
        _ error: any Error, _ comment: Comment? = nil, sourceLocation: SourceLocation? = nil,
        _file: String = #filePath, _line: Int = #line
    ) -> Issue {
        let text = comment.map { "\(error): \($0)" } ?? "\(error)"
        return record(Comment(rawValue: text), sourceLocation: sourceLocation, _file: _file, _line: _line)
    }
}

/// How many failures each enclosing `withKnownIssue` has swallowed, innermost last.
private var knownIssueCounts: [Int] = []

/// Expects `body` to fail or throw. Unless `isIntermittent`, it is a failure if it does neither.
public func withKnownIssue(
    _ comment: Comment? = nil, isIntermittent: Bool = false, _file: String = #filePath, _line: Int = #line,
    _ body: () throws -> Void
) {
    knownIssueCounts.append(0)
    let threw = _thrownError(body) != nil
    if knownIssueCounts.removeLast() == 0 && !threw && !isIntermittent {
        _fail("the known issue did not occur", comment, at: SourceLocation(fileID: _file, filePath: _file, line: _line, column: 1))
    }
}

func _fail(_ message: String, _ comment: Comment?, at location: SourceLocation) {
    if !knownIssueCounts.isEmpty {
        knownIssueCounts[knownIssueCounts.count - 1] += 1
        return
    }
    _recordFailure(comment.map { "\(message): \($0)" } ?? message, file: location._filePath, line: location.line)
}

func _thrownError<R>(_ body: () throws -> R) -> (any Error)? {
    do {
        _ = try body()
        return nil
    } catch {
        return error
    }
}

func _describe(_ value: Any) -> String {
    switch value {
    case let custom as any CustomTestStringConvertible: return custom.testDescription
    case let text as String: return text.debugDescription
    default: return "\(value)"
    }
}
