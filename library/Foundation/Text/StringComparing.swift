// Comparing strings while ignoring some of their differences.

extension String {
    public struct CompareOptions: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var caseInsensitive: CompareOptions { CompareOptions(rawValue: 1) }
        public static var literal: CompareOptions { CompareOptions(rawValue: 2) }
        public static var backwards: CompareOptions { CompareOptions(rawValue: 4) }
        public static var anchored: CompareOptions { CompareOptions(rawValue: 8) }
        public static var numeric: CompareOptions { CompareOptions(rawValue: 64) }
        public static var diacriticInsensitive: CompareOptions { CompareOptions(rawValue: 128) }
        public static var widthInsensitive: CompareOptions { CompareOptions(rawValue: 256) }
        public static var forcedOrdering: CompareOptions { CompareOptions(rawValue: 512) }
        public static var regularExpression: CompareOptions { CompareOptions(rawValue: 1024) }
    }
}

extension Substring {
    /// A form whose bytes are the same for all texts that the options treat as equal.
    func folded(_ options: String.CompareOptions) -> String {
        let text = String(self)
        if text._isKnownASCII { return options.contains(.caseInsensitive) ? text.lowercased() : text }
        let cased = options.contains(.caseInsensitive) ? text.uppercased().lowercased() : text
        var result = String()
        for scalar in (options.contains(.literal) ? cased : cased.decomposedStringWithCanonicalMapping).unicodeScalars {
            if options.contains(.diacriticInsensitive) && scalar.properties.generalCategory == .nonspacingMark {
                continue
            }
            let isNarrowed = options.contains(.widthInsensitive) && scalar.value >= 0xFF01 && scalar.value <= 0xFF5E
            result.unicodeScalars.append(isNarrowed ? Unicode.Scalar(_unchecked: scalar.value - 0xFEE0) : scalar)
        }
        return result
    }

    func order(_ other: Substring, _ options: String.CompareOptions) -> ComparisonResult {
        var left = Array(folded(options).utf8)[...]
        var right = Array(other.folded(options).utf8)[...]
        while let mine = left.first, let theirs = right.first {
            if options.contains(.numeric) && _isDigit(mine) && _isDigit(theirs) {
                let (a, b) = (_takeNumber(&left), _takeNumber(&right))
                if a.count != b.count { return _ordering(ascending: a.count < b.count) }
                if a != b { return _ordering(ascending: a.lexicographicallyPrecedes(b)) }
            } else {
                if mine != theirs { return _ordering(ascending: mine < theirs) }
                left.removeFirst(1)
                right.removeFirst(1)
            }
        }
        if left.count != right.count { return _ordering(ascending: left.isEmpty) }
        return options.contains(.forcedOrdering) ? order(other, .literal) : .orderedSame
    }

    /// Dictionary order: by letters, then by accents, then with lower case first.
    func collate(_ other: Substring, _ options: String.CompareOptions) -> ComparisonResult {
        let levels: [String.CompareOptions] = [[.caseInsensitive, .diacriticInsensitive], .caseInsensitive]
        for level in levels {
            let result = order(other, options.union(level))
            if result != .orderedSame { return result }
        }
        return other.order(self, options)
    }
}

func _isDigit(_ byte: UInt8) -> Bool { byte >= 0x30 && byte <= 0x39 }

private func _ordering(ascending: Bool) -> ComparisonResult { ascending ? .orderedAscending : .orderedDescending }

/// The leading digits, without zeros in front.
private func _takeNumber(_ bytes: inout ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    let digits = bytes.prefix(while: _isDigit)
    bytes.removeFirst(digits.count)
    return digits.drop { (digit: UInt8) -> Bool in digit == 0x30 }
}

extension StringProtocol {
    public func compare<T: StringProtocol>(
        _ other: T, options: String.CompareOptions = [], range: Range<String.Index>? = nil, locale: Locale? = nil
    ) -> ComparisonResult {
        locale == nil ? part(range).order(other._substring, options) : part(range).collate(other._substring, options)
    }

    public func caseInsensitiveCompare<T: StringProtocol>(_ other: T) -> ComparisonResult {
        _substring.order(other._substring, .caseInsensitive)
    }

    public func localizedCompare<T: StringProtocol>(_ other: T) -> ComparisonResult {
        _substring.collate(other._substring, [])
    }

    public func localizedCaseInsensitiveCompare<T: StringProtocol>(_ other: T) -> ComparisonResult {
        _substring.collate(other._substring, .caseInsensitive)
    }

    public func localizedStandardCompare<T: StringProtocol>(_ other: T) -> ComparisonResult {
        _substring.collate(other._substring, .numeric)
    }

    public func commonPrefix<T: StringProtocol>(with other: T, options: String.CompareOptions = []) -> String {
        var result = String()
        for (mine, theirs) in zip(self, other) {
            guard String(mine)._substring.order(String(theirs)._substring, options) == .orderedSame else { break }
            result.append(mine)
        }
        return result
    }

    public func folding(options: String.CompareOptions = [], locale: Locale?) -> String {
        _substring.folded(options).precomposedStringWithCanonicalMapping
    }

    public var decomposedStringWithCanonicalMapping: String { _substring._transformed(_TextForm.nfd) }
    public var precomposedStringWithCanonicalMapping: String { _substring._transformed(_TextForm.nfc) }

    func part(_ range: Range<String.Index>?) -> Substring {
        guard let bounds = range else { return _substring }
        return self[bounds]
    }
}

public struct StringTransform: Hashable, Sendable {
    let options: String.CompareOptions.RawValue

    public static var stripDiacritics: Self { Self(options: String.CompareOptions.diacriticInsensitive.rawValue) }
    public static var stripCombiningMarks: Self { stripDiacritics }
    public static var fullwidthToHalfwidth: Self { Self(options: String.CompareOptions.widthInsensitive.rawValue) }
}

extension StringProtocol {
    public func applyingTransform(_ transform: StringTransform, reverse: Bool) -> String? {
        reverse ? nil : folding(options: .init(rawValue: transform.options), locale: nil)
    }
}
