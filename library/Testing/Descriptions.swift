// Places, comments and values, as failures show them.

public struct SourceLocation: Hashable, Comparable, Codable, Sendable, CustomStringConvertible {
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

    public static func < (lhs: SourceLocation, rhs: SourceLocation) -> Bool {
        (lhs.fileID, lhs.line, lhs.column) < (rhs.fileID, rhs.line, rhs.column)
    }
}

/// What `#_sourceLocation` expands to.
public func _makeSourceLocation(_ fileID: String, _ filePath: String, _ line: Int, _ column: Int) -> SourceLocation {
    SourceLocation(fileID: fileID, filePath: filePath, line: line, column: column)
}

public struct Comment: RawRepresentable, Hashable, Codable, Sendable, ExpressibleByStringInterpolation,
    CustomStringConvertible
{
    public var rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }
    public init(stringLiteral value: String) { rawValue = value }

    public var description: String { rawValue }
}

/// A type that describes itself in failures otherwise than in `print`.
public protocol CustomTestStringConvertible {
    var testDescription: String { get }
}

extension String {
    public init(describingForTest value: some Any) { self = describe(value) }
}

func describe(_ value: Any) -> String { (value as? any CustomTestStringConvertible)?.testDescription ?? "\(value)" }

extension String: CustomTestStringConvertible {
    public var testDescription: String { debugDescription }
}

extension Substring: CustomTestStringConvertible {
    public var testDescription: String { debugDescription }
}

extension Optional: CustomTestStringConvertible {
    public var testDescription: String { map { describe($0) } ?? "nil" }
}
