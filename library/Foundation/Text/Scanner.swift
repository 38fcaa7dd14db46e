// Reads words and numbers from a string, from left to right.

open class Scanner: NSObject {
    public enum NumberRepresentation: Sendable {
        case decimal, hexadecimal
    }

    public let string: String
    public var currentIndex: String.Index
    public var charactersToBeSkipped: CharacterSet? = CharacterSet.whitespacesAndNewlines
    public var caseSensitive = false
    /// Numbers are read in the same way in every locale.
    public var locale: Any? = nil

    public init(string: String) {
        self.string = string
        currentIndex = string.startIndex
    }

    public var scanLocation: Int {
        get { currentIndex.utf16Offset(in: string) }
        set { currentIndex = String.Index(utf16Offset: newValue, in: string) }
    }

    public var isAtEnd: Bool { rest.isEmpty }

    /// What is left after the characters to be skipped.
    private var rest: Substring {
        guard let skipped = charactersToBeSkipped else { return string[currentIndex...] }
        return Substring(string[currentIndex...].unicodeScalars.drop(while: skipped.contains))
    }

    private var searchOptions: String.CompareOptions { caseSensitive ? [] : .caseInsensitive }

    /// Moves past `piece`, unless it is empty.
    private func take(_ piece: Substring) -> String? {
        if piece.isEmpty { return nil }
        currentIndex = piece.endIndex
        return String(piece)
    }

    // MARK: Text

    public func scanCharacter() -> Character? { take(rest.prefix(1))?.first }

    public func scanString(_ wanted: String) -> String? {
        rest.range(of: wanted, options: searchOptions.union(.anchored)).flatMap { take(string[$0]) }
    }

    public func scanUpToString(_ stop: String) -> String? {
        take(rest.prefix(upTo: rest.range(of: stop, options: searchOptions)?.lowerBound ?? string.endIndex))
    }

    public func scanCharacters(from set: CharacterSet) -> String? {
        take(Substring(rest.unicodeScalars.prefix(while: set.contains)))
    }

    public func scanUpToCharacters(from set: CharacterSet) -> String? {
        take(Substring(rest.unicodeScalars.prefix { (scalar: Unicode.Scalar) -> Bool in !set.contains(scalar) }))
    }

    // MARK: Numbers. An integer that is too large becomes the nearest one that fits.

    public func scanInt(representation: NumberRepresentation = .decimal) -> Int? { integer(representation) }
    public func scanInt32(representation: NumberRepresentation = .decimal) -> Int32? { integer(representation) }
    public func scanInt64(representation: NumberRepresentation = .decimal) -> Int64? { integer(representation) }
    public func scanUInt64(representation: NumberRepresentation = .decimal) -> UInt64? { integer(representation) }
    public func scanDouble() -> Double? { fraction().flatMap { Double($0) } }
    public func scanFloat() -> Float? { fraction().flatMap { Float($0) } }
    public func scanDecimal() -> Decimal? { fraction().flatMap { Decimal(string: $0) } }

    private func integer<T: FixedWidthInteger>(_ representation: NumberRepresentation) -> T? {
        // Alone among the scans, this one stays past the skipped characters even if it fails.
        currentIndex = rest.startIndex
        var bytes = rest.utf8
        let isNegative = T.isSigned && representation == .decimal && bytes.skip(anyOf: "-")
        if !isNegative && representation == .decimal { bytes.skip(anyOf: "+") }
        if representation == .hexadecimal && (bytes.starts(with: "0x".utf8) || bytes.starts(with: "0X".utf8)) {
            bytes.removeFirst(2)
        }
        let radix = representation == .decimal ? 10 : 16
        guard let digits = take(Substring(bytes.prefix { (byte: UInt8) -> Bool in _hexValue(byte) ?? radix < radix }))
        else { return nil }
        return isNegative ? T("-" + digits, radix: radix) ?? T.min : T(digits, radix: radix) ?? T.max
    }

    /// The text of a decimal number.
    private func fraction() -> String? {
        let start = rest.startIndex
        var bytes = rest.utf8
        bytes.skip(anyOf: "+-")
        var hasDigits = bytes.skipDigits()
        if bytes.skip(anyOf: "."), bytes.skipDigits() { hasDigits = true }
        guard hasDigits else { return nil }
        if bytes.skip(anyOf: "eE") {
            bytes.skip(anyOf: "+-")
            guard bytes.skipDigits() else { return nil }
        }
        return take(string[start..<bytes.startIndex])
    }

    // MARK: The forms that store their result

    public func scanInt(_ result: UnsafeMutablePointer<Int>?) -> Bool { store(scanInt(), in: result) }
    public func scanInt32(_ result: UnsafeMutablePointer<Int32>?) -> Bool { store(scanInt32(), in: result) }
    public func scanInt64(_ result: UnsafeMutablePointer<Int64>?) -> Bool { store(scanInt64(), in: result) }
    public func scanDouble(_ result: UnsafeMutablePointer<Double>?) -> Bool { store(scanDouble(), in: result) }
    public func scanFloat(_ result: UnsafeMutablePointer<Float>?) -> Bool { store(scanFloat(), in: result) }
    @discardableResult public func scanHexInt32(_ result: UnsafeMutablePointer<UInt32>?) -> Bool {
        store(integer(.hexadecimal), in: result)
    }
    @discardableResult public func scanHexInt64(_ result: UnsafeMutablePointer<UInt64>?) -> Bool {
        store(integer(.hexadecimal), in: result)
    }

    private func store<T>(_ value: T?, in result: UnsafeMutablePointer<T>?) -> Bool {
        guard let scanned = value else { return false }
        result?.pointee = scanned
        return true
    }
}

extension Substring.UTF8View {
    @discardableResult
    fileprivate mutating func skip(anyOf choices: String) -> Bool {
        guard let byte = first, choices.utf8.contains(byte) else { return false }
        removeFirst(1)
        return true
    }

    fileprivate mutating func skipDigits() -> Bool {
        let before = count
        self = drop(while: _isDigit)
        return count != before
    }
}
