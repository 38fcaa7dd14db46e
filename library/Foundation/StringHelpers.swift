// Searching, splitting, trimming and padding strings.

extension String {
    public struct CompareOptions: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var caseInsensitive: CompareOptions { CompareOptions(rawValue: 1) }
        public static var backwards: CompareOptions { CompareOptions(rawValue: 4) }
        public static var anchored: CompareOptions { CompareOptions(rawValue: 8) }
    }
}

extension StringProtocol {
    public func range<T: StringProtocol>(
        of needle: T, options: String.CompareOptions = [], range searched: Range<String.Index>? = nil
    ) -> Range<String.Index>? {
        if needle.isEmpty { return nil }
        let lower: String.Index = searched?.lowerBound ?? startIndex
        let upper: String.Index = searched?.upperBound ?? endIndex
        let isBackwards = options.contains(.backwards)
        var start = isBackwards ? upper : lower
        while true {
            if let end = _end(ofMatch: needle, from: start, to: upper, ignoringCase: options.contains(.caseInsensitive)) {
                return isBackwards && options.contains(.anchored) && end != upper ? nil : start..<end
            }
            if start == (isBackwards ? lower : upper) || (options.contains(.anchored) && !isBackwards) { return nil }
            start = isBackwards ? index(before: start) : index(after: start)
        }
    }

    func _end<T: StringProtocol>(
        ofMatch needle: T, from start: String.Index, to limit: String.Index, ignoringCase: Bool
    ) -> String.Index? {
        var position = start
        for wanted in needle {
            if position >= limit { return nil }
            let found = self[position]
            guard found == wanted || (ignoringCase && found.lowercased() == wanted.lowercased()) else { return nil }
            position = index(after: position)
        }
        return position
    }

    public func rangeOfCharacter(from set: CharacterSet) -> Range<String.Index>? {
        let found = firstIndex { (character: Character) -> Bool in character.unicodeScalars.contains(where: set.rule) }
        guard let start = found else { return nil }
        return start..<index(after: start)
    }

    public func components<T: StringProtocol>(separatedBy separator: T) -> [String] { _pieces(between: separator, []) }

    func _pieces<T: StringProtocol>(between separator: T, _ options: String.CompareOptions) -> [String] {
        var pieces: [String] = []
        var start: String.Index = startIndex
        while let match = range(of: separator, options: options, range: start..<endIndex) {
            pieces.append(String(self[start..<match.lowerBound]))
            start = match.upperBound
        }
        pieces.append(String(self[start..<endIndex]))
        return pieces
    }

    public func components(separatedBy separators: CharacterSet) -> [String] {
        var pieces: [String] = []
        var piece = ""
        for scalar in unicodeScalars {
            if separators.contains(scalar) {
                pieces.append(piece)
                piece = ""
            } else {
                piece.unicodeScalars.append(scalar)
            }
        }
        pieces.append(piece)
        return pieces
    }

    public func replacingOccurrences<Target: StringProtocol, Replacement: StringProtocol>(
        of target: Target, with replacement: Replacement, options: String.CompareOptions = []
    ) -> String {
        _pieces(between: target, options.intersection(.caseInsensitive)).joined(separator: String(replacement))
    }

    public func replacingCharacters<T: StringProtocol>(in range: Range<String.Index>, with replacement: T) -> String {
        String(self[startIndex..<range.lowerBound]) + String(replacement) + String(self[range.upperBound..<endIndex])
    }

    public func trimmingCharacters(in set: CharacterSet) -> String {
        var scalars = [Unicode.Scalar](unicodeScalars.drop(while: set.rule))
        while let last = scalars.last, set.contains(last) { scalars.removeLast() }
        var trimmed = ""
        trimmed.unicodeScalars.append(contentsOf: scalars)
        return trimmed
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

    /// Each run of cased letters, with its first letter in upper case and the rest in lower case.
    public var capitalized: String {
        var result = ""
        var isInWord = false
        for character in self {
            result += isInWord ? character.lowercased() : character.uppercased()
            if character != "'" && character != "’" { isInWord = character.isCased }
        }
        return result
    }

    public func compare<T: StringProtocol>(_ other: T, options: String.CompareOptions = []) -> ComparisonResult {
        let ignoresCase = options.contains(.caseInsensitive)
        let left: String = ignoresCase ? lowercased() : String(self)
        let right: String = ignoresCase ? other.lowercased() : String(other)
        if left == right { return .orderedSame }
        return left < right ? .orderedAscending : .orderedDescending
    }

    public func caseInsensitiveCompare<T: StringProtocol>(_ other: T) -> ComparisonResult {
        compare(other, options: .caseInsensitive)
    }

    public func localizedCaseInsensitiveContains<T: StringProtocol>(_ other: T) -> Bool {
        range(of: other, options: .caseInsensitive) != nil
    }
}
