// Reads words and numbers from a string, from left to right.

open class Scanner: NSObject {
    public enum NumberRepresentation: Sendable {
        case decimal, hexadecimal
    }

    public let string: String
    open var currentIndex: String.Index
    open var charactersToBeSkipped: CharacterSet? = CharacterSet.whitespacesAndNewlines
    open var caseSensitive = false
    /// Numbers are read in the same way in every locale.
    open var locale: Any? = nil

    public init(string: String) {
        self.string = string
        currentIndex = string.startIndex
    }

    open var scanLocation: Int {
        get { currentIndex.utf16Offset(in: string) }
        set { currentIndex = String.Index(utf16Offset: newValue, in: string) }
    }

    open var isAtEnd: Bool { rest.isEmpty }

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

    open func scanCharacter() -> Character? { take(rest.prefix(1))?.first }

    open func scanString(_ wanted: String) -> String? {
        rest.search(wanted[...], searchOptions.union(.anchored)).flatMap { take(string[$0]) }
    }

    open func scanUpToString(_ stop: String) -> String? {
        take(rest.prefix(upTo: rest.search(stop[...], searchOptions)?.lowerBound ?? string.endIndex))
    }

    open func scanCharacters(from set: CharacterSet) -> String? {
        take(Substring(rest.unicodeScalars.prefix(while: set.contains)))
    }

    open func scanUpToCharacters(from set: CharacterSet) -> String? {
        take(Substring(rest.unicodeScalars.prefix { (scalar: Unicode.Scalar) -> Bool in !set.contains(scalar) }))
    }

    // MARK: Numbers. An integer that is too large becomes the nearest one that fits.

    open func scanInt(representation: NumberRepresentation = .decimal) -> Int? { integer(representation) }
    open func scanInt32(representation: NumberRepresentation = .decimal) -> Int32? { integer(representation) }
    open func scanInt64(representation: NumberRepresentation = .decimal) -> Int64? { integer(representation) }
    open func scanUInt64(representation: NumberRepresentation = .decimal) -> UInt64? { integer(representation) }
    open func scanDouble(representation: NumberRepresentation = .decimal) -> Double? {
        representation == .decimal ? fraction().flatMap { Double($0) } : hexadecimalFraction()
    }

    open func scanFloat(representation: NumberRepresentation = .decimal) -> Float? {
        scanDouble(representation: representation).map { Float($0) }
    }
    open func scanDecimal() -> Decimal? { fraction().flatMap { Decimal(string: $0) } }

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

    private func hexadecimalFraction() -> Double? {
        let text = rest.prefix { $0.isHexDigit || "xXpP.+-".contains($0) }
        return text.lowercased().contains("0x") && Double(text) != nil ? take(text).flatMap { Double($0) } : nil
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

    @discardableResult open func scanInt(_ result: UnsafeMutablePointer<Int>?) -> Bool { store(scanInt(), in: result) }
    @discardableResult open func scanInt32(_ result: UnsafeMutablePointer<Int32>?) -> Bool {
        store(scanInt32(), in: result)
    }
    @discardableResult open func scanInt64(_ result: UnsafeMutablePointer<Int64>?) -> Bool {
        store(scanInt64(), in: result)
    }
    @discardableResult open func scanDouble(_ result: UnsafeMutablePointer<Double>?) -> Bool {
        store(scanDouble(), in: result)
    }
    @discardableResult open func scanFloat(_ result: UnsafeMutablePointer<Float>?) -> Bool {
        store(scanFloat(), in: result)
    }
    @discardableResult open func scanHexInt32(_ result: UnsafeMutablePointer<UInt32>?) -> Bool {
        store(integer(.hexadecimal), in: result)
    }
    @discardableResult open func scanHexInt64(_ result: UnsafeMutablePointer<UInt64>?) -> Bool {
        store(integer(.hexadecimal), in: result)
    }

    @discardableResult open func scanUnsignedLongLong(_ result: UnsafeMutablePointer<UInt64>?) -> Bool {
        store(scanUInt64(), in: result)
    }
    @discardableResult open func scanDecimal(_ result: UnsafeMutablePointer<Decimal>?) -> Bool {
        store(scanDecimal(), in: result)
    }
    @discardableResult open func scanString(_ wanted: String, into result: UnsafeMutablePointer<String?>?) -> Bool {
        store(scanString(wanted).map { .some($0) }, in: result)
    }
    @discardableResult open func scanUpTo(_ stop: String, into result: UnsafeMutablePointer<String?>?) -> Bool {
        store(scanUpToString(stop).map { .some($0) }, in: result)
    }
    @discardableResult open func scanCharacters(
        from set: CharacterSet, into result: UnsafeMutablePointer<String?>?
    ) -> Bool { store(scanCharacters(from: set).map { .some($0) }, in: result) }
    @discardableResult open func scanUpToCharacters(
        from set: CharacterSet, into result: UnsafeMutablePointer<String?>?
    ) -> Bool { store(scanUpToCharacters(from: set).map { .some($0) }, in: result) }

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
