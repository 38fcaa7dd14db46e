// Strings as objects, indexed by UTF-16 code unit.

public typealias unichar = UInt16

open class NSString: NSObject, NSCopying, NSMutableCopying, NSSecureCoding, ExpressibleByStringLiteral {
    public typealias CompareOptions = String.CompareOptions
    public typealias EnumerationOptions = String.EnumerationOptions
    public typealias StringLiteralType = String

    final var text: String {
        didSet { (cachedUnits, cachedBytes) = (nil, nil) }
    }

    // Made on demand, so that indexing takes constant time and pointers live as long as the text.
    private var cachedUnits: [unichar]?
    private var cachedBytes: [CChar]?
    private static let cacheLock = NSLock()

    public init(string: String) { text = string }
    public override convenience init() { self.init(string: "") }
    public required convenience init(stringLiteral value: String) { self.init(string: value) }
    @_disfavoredOverload public convenience init(_bridging value: String) { self.init(string: value) }
    public convenience init(string: NSString) { self.init(string: string.text) }
    public convenience init(format: String, _ arguments: any CVarArg...) {
        self.init(string: String(format: format, arguments: arguments))
    }
    public convenience init(characters: UnsafePointer<unichar>, length: Int) {
        self.init(string: String(utf16CodeUnits: characters, count: length))
    }
    public convenience init(contentsOf url: URL, encoding: UInt) throws {
        self.init(string: try String(contentsOf: url, encoding: .init(rawValue: encoding)))
    }
    public convenience init(contentsOfFile path: String, encoding: UInt) throws {
        self.init(string: try String(contentsOfFile: path, encoding: .init(rawValue: encoding)))
    }

    public convenience init(format: String, arguments: CVaListPointer) {
        var output: UnsafeMutablePointer<CChar>? = nil
        let isFormatted = vasprintf(&output, format, arguments) >= 0
        self.init(string: isFormatted ? String(cString: output!) : "")
        if isFormatted { free(output) }
    }

    private convenience init?(decoded text: String?) {
        guard let text else { return nil }
        self.init(string: text)
    }

    public convenience init?(data: Data, encoding: UInt) {
        self.init(decoded: String(data: data, encoding: .init(rawValue: encoding)))
    }
    public convenience init?(bytes: UnsafeRawPointer, length: Int, encoding: UInt) {
        self.init(data: Data(bytes: bytes, count: length), encoding: encoding)
    }
    public convenience init?(cString: UnsafePointer<CChar>, encoding: UInt) {
        self.init(bytes: cString, length: strlen(cString), encoding: encoding)
    }
    public convenience init?(utf8String: UnsafePointer<CChar>) { self.init(decoded: String(utf8String: utf8String)) }
    public required convenience init?(coder: NSCoder) {
        self.init(decoded: coder.decodeObject(forKey: "NS.string") as? String)
    }

    open func encode(with coder: NSCoder) { coder.encode(text, forKey: "NS.string") }
    open class var supportsSecureCoding: Bool { true }
    open func copy(with zone: NSZone? = nil) -> Any { NSString(string: text) }
    open func mutableCopy(with zone: NSZone? = nil) -> Any { NSMutableString(string: text) }
    package override var unbridged: Any { text }

    open override var description: String { text }
    open override var hash: Int { text.hashValue }
    open override func isEqual(_ object: Any?) -> Bool { (object as? String).map { isEqual(to: $0) } ?? false }
    open func isEqual(to other: String) -> Bool { text.utf8.elementsEqual(other.utf8) }

    private var units: [unichar] {
        NSString.cacheLock.withLock {
            if cachedUnits == nil { cachedUnits = [unichar](text.utf16) }
            return cachedUnits ?? []
        }
    }

    open var utf8String: UnsafePointer<CChar>? {
        NSString.cacheLock.withLock {
            if cachedBytes == nil { cachedBytes = text.cString(using: .utf8) }
            return cachedBytes?.withUnsafeBufferPointer { $0.baseAddress }
        }
    }

    open var fileSystemRepresentation: UnsafePointer<CChar> { utf8String! }
    open var length: Int { text._isKnownASCII ? text.utf8.count : units.count }
    open func character(at index: Int) -> unichar { units[index] }
    open func getCharacters(_ buffer: UnsafeMutablePointer<unichar>, range: NSRange) {
        for (offset, unit) in units[range.offsets].enumerated() { buffer[offset] = unit }
    }

    open func substring(with range: NSRange) -> String {
        text._isKnownASCII
            ? String(text.slice(range)) : String(decoding: units[range.offsets], as: UTF16.self)
    }

    open func substring(from index: Int) -> String { substring(with: NSRange(index..<length)) }
    open func substring(to index: Int) -> String { substring(with: NSRange(0..<index)) }

    open func range(
        of needle: String, options: CompareOptions = [], range: NSRange? = nil, locale: Locale? = nil
    ) -> NSRange {
        located(part(range).range(of: needle, options: options))
    }

    open func range(of needle: String) -> NSRange { located(text.range(of: needle)) }
    open func replacingOccurrences(of target: String, with replacement: String) -> String {
        text.replacingOccurrences(of: target, with: replacement)
    }

    open func rangeOfCharacter(from set: CharacterSet, options: CompareOptions = [], range: NSRange? = nil) -> NSRange {
        located(part(range).rangeOfCharacter(from: set, options: options))
    }

    open func lineRange(for range: NSRange) -> NSRange { located(text.lineRange(for: indices(range))) }
    open func paragraphRange(for range: NSRange) -> NSRange { located(text.paragraphRange(for: indices(range))) }
    open func rangeOfComposedCharacterSequence(at index: Int) -> NSRange {
        rangeOfComposedCharacterSequences(for: NSRange(index...index))
    }
    open func rangeOfComposedCharacterSequences(for range: NSRange) -> NSRange {
        located(text.rangeOfComposedCharacterSequences(for: indices(range)))
    }

    open func getLineStart(
        _ start: UnsafeMutablePointer<Int>?, end: UnsafeMutablePointer<Int>?, contentsEnd: UnsafeMutablePointer<Int>?,
        for range: NSRange
    ) {
        let line = text.lineRange(for: indices(range))
        start?.pointee = located(line).lowerBound
        end?.pointee = located(line).upperBound
        contentsEnd?.pointee = text[line].contentsEnd.utf16Offset(in: text)
    }

    open func enumerateLines(_ body: (String, UnsafeMutablePointer<ObjCBool>) -> Void) {
        text.pieces(.byLines).forEachUntilStopped { body(String(text[$0.contents]), $1) }
    }

    open func enumerateSubstrings(
        in range: NSRange, options: EnumerationOptions = [],
        using body: (String?, NSRange, NSRange, UnsafeMutablePointer<ObjCBool>) -> Void
    ) {
        part(range).pieces(options).forEachUntilStopped {
            body(String(text[$0.contents]), located($0.contents), located($0.whole), $1)
        }
    }

    open func replacingOccurrences(
        of target: String, with replacement: String, options: CompareOptions = [], range: NSRange? = nil
    ) -> String {
        text.replacingOccurrences(of: target, with: replacement, options: options, range: range.map(indices))
    }

    open func replacingCharacters(in range: NSRange, with replacement: String) -> String {
        text.replacingCharacters(in: indices(range), with: replacement)
    }

    open func contains(_ other: String) -> Bool { text.contains(other) }
    open func hasPrefix(_ prefix: String) -> Bool { text.hasPrefix(prefix) }
    open func hasSuffix(_ suffix: String) -> Bool { text.hasSuffix(suffix) }
    open func appending(_ other: String) -> String { text + other }
    open func compare(
        _ other: String, options: CompareOptions = [], range: NSRange? = nil, locale: Any? = nil
    ) -> ComparisonResult {
        part(range).compare(other, options: options, locale: locale as? Locale)
    }
    open func caseInsensitiveCompare(_ other: String) -> ComparisonResult { text.caseInsensitiveCompare(other) }
    open func components(separatedBy separator: String) -> [String] { text.components(separatedBy: separator) }
    open func components(separatedBy separators: CharacterSet) -> [String] {
        text.components(separatedBy: separators)
    }
    open func trimmingCharacters(in set: CharacterSet) -> String { text.trimmingCharacters(in: set) }

    open var lowercased: String { text.lowercased() }
    open var uppercased: String { text.uppercased() }
    open var capitalized: String { text.capitalized }
    open var decomposedStringWithCanonicalMapping: String { text.decomposedStringWithCanonicalMapping }
    open var precomposedStringWithCanonicalMapping: String { text.precomposedStringWithCanonicalMapping }
    open var removingPercentEncoding: String? { text.removingPercentEncoding }
    open func addingPercentEncoding(withAllowedCharacters allowed: CharacterSet) -> String? {
        text.addingPercentEncoding(withAllowedCharacters: allowed)
    }
    open func padding(toLength length: Int, withPad pad: String, startingAt index: Int) -> String {
        text.padding(toLength: length, withPad: pad, startingAt: index)
    }
    open func folding(options: CompareOptions = [], locale: Locale?) -> String {
        text.folding(options: options, locale: locale)
    }
    open func commonPrefix(with other: String, options: CompareOptions = []) -> String {
        text.commonPrefix(with: other, options: options)
    }
    open func localizedCompare(_ other: String) -> ComparisonResult { text.localizedCompare(other) }
    open func localizedStandardCompare(_ other: String) -> ComparisonResult { text.localizedStandardCompare(other) }
    open func localizedCaseInsensitiveCompare(_ other: String) -> ComparisonResult {
        text.localizedCaseInsensitiveCompare(other)
    }
    open func localizedCaseInsensitiveContains(_ other: String) -> Bool { text.localizedCaseInsensitiveContains(other) }

    open func data(using encoding: UInt, allowLossyConversion: Bool = false) -> Data? {
        text.data(using: .init(rawValue: encoding), allowLossyConversion: allowLossyConversion)
    }
    open func lengthOfBytes(using encoding: UInt) -> Int { data(using: encoding)?.count ?? 0 }
    open func canBeConverted(to encoding: UInt) -> Bool { data(using: encoding) != nil }
    open func write(to url: URL, atomically: Bool, encoding: UInt) throws {
        try write(toFile: url.path, atomically: atomically, encoding: encoding)
    }
    open func write(toFile path: String, atomically: Bool, encoding: UInt) throws {
        try text.write(toFile: path, atomically: atomically, encoding: .init(rawValue: encoding))
    }

    // Each reads as much of the start of the text as it can, and gives zero if that is nothing.

    open var integerValue: Int { Scanner(string: text).scanInt() ?? 0 }
    open var intValue: Int32 { Int32(clamping: integerValue) }
    open var longLongValue: Int64 { Int64(integerValue) }
    open var doubleValue: Double { Scanner(string: text).scanDouble() ?? 0 }
    open var floatValue: Float { Float(doubleValue) }

    open var boolValue: Bool {
        integerValue != 0
            || "YyTt".contains(text.first { (character: Character) -> Bool in !character.isWhitespace } ?? " ")
    }

    open var lastPathComponent: String { Path.lastComponent(of: text) }
    open var deletingLastPathComponent: String { Path.deletingLastComponent(of: text) }
    open var pathExtension: String { Path.pathExtension(of: text) }
    open var deletingPathExtension: String { Path.deletingExtension(of: text) }
    open var pathComponents: [String] {
        Path.components(of: text) + (text.count > 1 && text.hasSuffix("/") ? ["/"] : [])
    }
    open var expandingTildeInPath: String { Path.expandingTilde(in: text) }
    open var standardizingPath: String { Path.standardized(expandingTildeInPath) }
    open var isAbsolutePath: Bool { text.hasPrefix("/") || text.hasPrefix("~") }
    open func appendingPathComponent(_ component: String) -> String { Path.appending(component, to: text) }
    open func appendingPathExtension(_ suffix: String) -> String? {
        suffix.isEmpty ? text : Path.withoutTrailingSlash(text) + "." + suffix
    }
    open func stringsByAppendingPaths(_ paths: [String]) -> [String] { paths.map(appendingPathComponent) }
    open var resolvingSymlinksInPath: String {
        text.hasPrefix("/") ? URL(fileURLWithPath: text).resolvingSymlinksInPath().path : standardizingPath
    }
    open class func path(withComponents components: [String]) -> String {
        components.reduce("") { Path.appending($1, to: $0) }
    }

    func part(_ range: NSRange?) -> Substring { range.map(text.slice) ?? text[...] }

    func indices(_ range: NSRange) -> Range<String.Index> {
        let slice = text.slice(range)
        return slice.startIndex..<slice.endIndex
    }

    func located(_ bounds: Range<String.Index>?) -> NSRange { bounds.map { NSRange($0, in: text) } ?? NSRange.notFound }
}

extension NSString: Bridge, _BridgedObject {
    package static func wrapping(_ value: Any) -> NSObject? {
        (value as? String ?? (value as? Substring).map { String($0) }).map { NSString(string: $0) }
    }
}

open class NSMutableString: NSString {
    public convenience init(capacity: Int) { self.init() }

    open func append(_ other: String) { text += other }
    open func setString(_ other: String) { text = other }
    open func insert(_ other: String, at index: Int) {
        replaceCharacters(in: NSRange(location: index, length: 0), with: other)
    }
    open func deleteCharacters(in range: NSRange) { replaceCharacters(in: range, with: "") }

    open func replaceCharacters(in range: NSRange, with replacement: String) {
        let bounds = indices(range)
        text.replaceSubrange(bounds, with: replacement)
    }

    @discardableResult
    open func replaceOccurrences(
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
    public init(_bridging object: NSString) { self = object.text }
}

extension StringProtocol {
    public var hash: Int { String(self).hashValue }
}

// Older code for Linux converts by these names.

extension String {
    public func _bridgeToObjectiveC() -> NSString { NSString(string: self) }
}

extension NSString {
    public func _bridgeToSwift() -> String { text }
}
