// Splitting, trimming, padding and escaping strings.

extension StringProtocol {
    public func components<T: StringProtocol>(separatedBy separator: T) -> [String] {
        if separator.isEmpty { return [String(self)] }
        let pieces: [Substring] = split(separator: separator, omittingEmptySubsequences: false)
        return pieces.map { (piece: Substring) -> String in String(piece) }
    }

    public func components(separatedBy separators: CharacterSet) -> [String] {
        let pieces = _substring.unicodeScalars.split(
            omittingEmptySubsequences: false, whereSeparator: separators.contains)
        return pieces.map { (piece: Substring.UnicodeScalarView) -> String in String(piece) }
    }

    public func trimmingCharacters(in set: CharacterSet) -> String {
        var scalars = _substring.unicodeScalars.drop(while: set.contains)
        while let last = scalars.last, set.contains(last) { scalars.removeLast() }
        return String(scalars)
    }

    /// Lengths and positions count UTF-16 code units.
    public func padding<T: StringProtocol>(toLength length: Int, withPad pad: T, startingAt padIndex: Int) -> String {
        var units = [UInt16](utf16.prefix(length))
        let padUnits = [UInt16](pad.utf16)
        var position = padIndex
        while units.count < length {
            units.append(padUnits[position])
            position = (position + 1) % padUnits.count
        }
        return String(decoding: units, as: UTF16.self)
    }

    public func appending<T: StringProtocol>(_ other: T) -> String { String(self) + String(other) }

    /// Each run of cased letters, with its first letter in title case and the rest in lower case.
    public var capitalized: String {
        var result = ""
        var isInWord = false
        for scalar in unicodeScalars {
            let properties = scalar.properties
            result += isInWord ? properties.lowercaseMapping : properties.titlecaseMapping
            let continuesWord = scalar == "'" || scalar == "’" || properties.generalCategory == .nonspacingMark
            if !continuesWord { isInWord = properties.isCased }
        }
        return result
    }

    // No locale has case rules of its own here.

    public var localizedCapitalized: String { capitalized }
    public var localizedLowercase: String { lowercased() }
    public var localizedUppercase: String { uppercased() }
    public func capitalized(with locale: Locale?) -> String { capitalized }
    public func lowercased(with locale: Locale?) -> String { lowercased() }
    public func uppercased(with locale: Locale?) -> String { uppercased() }

    public func addingPercentEncoding(withAllowedCharacters allowed: CharacterSet) -> String? {
        percentEncoded { $0 < 0x80 && allowed.contains(Unicode.Scalar($0)) }
    }

    func percentEncoded(keeping isAllowed: (UInt8) -> Bool) -> String {
        var result = String()
        for byte in utf8 {
            if isAllowed(byte) {
                result.unicodeScalars.append(Unicode.Scalar(byte))
            } else {
                result += (byte < 16 ? "%0" : "%") + String(byte, radix: 16, uppercase: true)
            }
        }
        return result
    }

    /// Gives `nil` if an escape is malformed or the bytes are not UTF-8.
    public var removingPercentEncoding: String? {
        guard utf8.contains(UInt8(ascii: "%")) else { return String(self) }
        var decoded = Array<UInt8>()
        var input = _substring.utf8.makeIterator()
        while let byte = input.next() {
            if byte != UInt8(ascii: "%") {
                decoded.append(byte)
                continue
            }
            guard let high = input.next().flatMap(_hexValue), let low = input.next().flatMap(_hexValue) else {
                return nil
            }
            decoded.append(UInt8(high << 4 | low))
        }
        return String(validating: decoded, as: UTF8.self)
    }
}

func _hexValue(_ byte: UInt8) -> Int? { Character(Unicode.Scalar(byte)).hexDigitValue }

// Older ways to slice.
extension StringProtocol {
    public func substring(from index: String.Index) -> String { String(suffix(from: index)) }
    public func substring(to index: String.Index) -> String { String(prefix(upTo: index)) }
    public func substring(with range: Range<String.Index>) -> String { String(self[range]) }
}
