// Strings as objects, indexed by UTF-16 code unit.

public typealias unichar = UInt16

open class NSString: NSObject, ExpressibleByStringLiteral {
    public typealias CompareOptions = String.CompareOptions
    public typealias StringLiteralType = String

    var text: String

    public init(string: String) { text = string }
    public required init(stringLiteral value: String) { text = value }
    public override init() { text = "" }

    public convenience init(format: String, _ arguments: any CVarArg...) {
        self.init(string: String(format: format, arguments: arguments))
    }

    open override var description: String { text }
    open override var hash: Int { text.hashValue }
    open override func isEqual(_ object: Any?) -> Bool { (object as? NSString).map { isEqual(to: $0.text) } ?? false }
    public func isEqual(to other: String) -> Bool { text.utf8.elementsEqual(other.utf8) }

    public var length: Int { text.utf16.count }

    public func character(at index: Int) -> unichar { text.utf16[String.Index(utf16Offset: index, in: text)] }
    public func substring(with range: NSRange) -> String { String(text.slice(range)) }
    public func substring(from index: Int) -> String { substring(with: NSRange(index..<length)) }
    public func substring(to index: Int) -> String { substring(with: NSRange(0..<index)) }

    public func range(of needle: String, options: CompareOptions = [], range: NSRange? = nil) -> NSRange {
        located(part(range).range(of: needle, options: options))
    }

    public func rangeOfCharacter(from set: CharacterSet, options: CompareOptions = [], range: NSRange? = nil) -> NSRange
    {
        located(part(range).rangeOfCharacter(from: set, options: options))
    }

    public func lineRange(for range: NSRange) -> NSRange { located(text.lineRange(for: indices(range))) }

    public func replacingOccurrences(
        of target: String, with replacement: String, options: CompareOptions = [], range: NSRange? = nil
    ) -> String {
        text.replacingOccurrences(of: target, with: replacement, options: options, range: range.map(indices))
    }

    public func replacingCharacters(in range: NSRange, with replacement: String) -> String {
        text.replacingCharacters(in: indices(range), with: replacement)
    }

    public func contains(_ other: String) -> Bool { text.contains(other) }
    public func hasPrefix(_ prefix: String) -> Bool { text.hasPrefix(prefix) }
    public func hasSuffix(_ suffix: String) -> Bool { text.hasSuffix(suffix) }
    public func appending(_ other: String) -> String { text + other }
    public func compare(_ other: String, options: CompareOptions = []) -> ComparisonResult {
        text.compare(other, options: options)
    }
    public func caseInsensitiveCompare(_ other: String) -> ComparisonResult { text.caseInsensitiveCompare(other) }
    public func components(separatedBy separator: String) -> [String] { text.components(separatedBy: separator) }
    public func components(separatedBy separators: CharacterSet) -> [String] {
        text.components(separatedBy: separators)
    }
    public func trimmingCharacters(in set: CharacterSet) -> String { text.trimmingCharacters(in: set) }

    public var lowercased: String { text.lowercased() }
    public var uppercased: String { text.uppercased() }
    public var capitalized: String { text.capitalized }

    // Each reads as much of the start of the text as it can, and gives zero if that is nothing.

    public var integerValue: Int { Scanner(string: text).scanInt() ?? 0 }
    public var intValue: Int32 { Int32(clamping: integerValue) }
    public var longLongValue: Int64 { Int64(integerValue) }
    public var doubleValue: Double { Scanner(string: text).scanDouble() ?? 0 }
    public var floatValue: Float { Float(doubleValue) }

    public var boolValue: Bool {
        integerValue != 0
            || "YyTt".contains(text.first { (character: Character) -> Bool in !character.isWhitespace } ?? " ")
    }

    public var lastPathComponent: String { Path.lastComponent(of: text) }
    public var deletingLastPathComponent: String { Path.deletingLastComponent(of: text) }
    public var pathExtension: String { Path.pathExtension(of: text) }
    public var deletingPathExtension: String { Path.deletingExtension(of: text) }
    public var pathComponents: [String] { Path.components(of: text) }
    public var expandingTildeInPath: String { Path.expandingTilde(in: text) }
    public var standardizingPath: String { Path.standardized(expandingTildeInPath) }
    public var isAbsolutePath: Bool { text.hasPrefix("/") || text.hasPrefix("~") }
    public func appendingPathComponent(_ component: String) -> String { Path.appending(component, to: text) }
    public func appendingPathExtension(_ suffix: String) -> String? { suffix.isEmpty ? text : text + "." + suffix }

    func part(_ range: NSRange?) -> Substring { range.map(text.slice) ?? text[...] }

    func indices(_ range: NSRange) -> Range<String.Index> {
        let slice = text.slice(range)
        return slice.startIndex..<slice.endIndex
    }

    func located(_ bounds: Range<String.Index>?) -> NSRange { bounds.map { NSRange($0, in: text) } ?? NSRange.notFound }
}

open class NSMutableString: NSString {
    public func append(_ other: String) { text += other }
    public func setString(_ other: String) { text = other }
    public func insert(_ other: String, at index: Int) {
        replaceCharacters(in: NSRange(location: index, length: 0), with: other)
    }
    public func deleteCharacters(in range: NSRange) { replaceCharacters(in: range, with: "") }

    public func replaceCharacters(in range: NSRange, with replacement: String) {
        let bounds = indices(range)
        text.replaceSubrange(bounds, with: replacement)
    }

    @discardableResult
    public func replaceOccurrences(
        of target: String, with replacement: String, options: CompareOptions = [], range: NSRange
    ) -> Int {
        let result = text._substring.replacingAll(
            target._substring, with: replacement, options, within: text.slice(range))
        text = result.text
        return result.count
    }
}

extension String {
    public init(_ object: NSString) { self = object.text }
}
