// The Unicode properties of a scalar, from the runtime's tables.

extension Unicode {
    /// In the order of `_scalarGeneralCategory`.
    public enum GeneralCategory: Hashable, Sendable {
        case uppercaseLetter, lowercaseLetter, titlecaseLetter, modifierLetter, otherLetter
        case nonspacingMark, spacingMark, enclosingMark
        case decimalNumber, letterNumber, otherNumber
        case connectorPunctuation, dashPunctuation, openPunctuation, closePunctuation
        case initialPunctuation, finalPunctuation, otherPunctuation
        case mathSymbol, currencySymbol, modifierSymbol, otherSymbol
        case spaceSeparator, lineSeparator, paragraphSeparator
        case control, format, surrogate, privateUse, unassigned
    }

    public enum NumericType: Hashable, Sendable {
        case decimal, digit, numeric
    }

    public struct CanonicalCombiningClass: RawRepresentable, Hashable, Comparable, Sendable {
        public typealias RawValue = UInt8

        public let rawValue: UInt8

        public init(rawValue: UInt8) { self.rawValue = rawValue }

        public static var notReordered: CanonicalCombiningClass { CanonicalCombiningClass(rawValue: 0) }
        public static var overlay: CanonicalCombiningClass { CanonicalCombiningClass(rawValue: 1) }
        public static var nukta: CanonicalCombiningClass { CanonicalCombiningClass(rawValue: 7) }
        public static var virama: CanonicalCombiningClass { CanonicalCombiningClass(rawValue: 9) }
        public static var below: CanonicalCombiningClass { CanonicalCombiningClass(rawValue: 220) }
        public static var above: CanonicalCombiningClass { CanonicalCombiningClass(rawValue: 230) }

        public static func < (a: CanonicalCombiningClass, b: CanonicalCombiningClass) -> Bool { a.rawValue < b.rawValue }
    }
}

extension Unicode.Scalar {
    public var properties: Properties { Properties(_value: value) }

    public struct Properties: Sendable {
        let _value: UInt32

        public var isAlphabetic: Bool { _value < 0x80 ? (_value | 0x20) &- 0x61 < 26 : _scalarHasProperty(_value, 0) }
        public var isLowercase: Bool { _scalarHasProperty(_value, 1) }
        public var isUppercase: Bool { _scalarHasProperty(_value, 2) }
        public var isWhitespace: Bool { _scalarHasProperty(_value, 3) }
        public var isCased: Bool { _scalarHasProperty(_value, 4) }
        public var isMath: Bool { _scalarHasProperty(_value, 5) }
        public var isHexDigit: Bool { _scalarHasProperty(_value, 6) }
        public var isEmoji: Bool { _scalarHasProperty(_value, 7) }
        public var isEmojiPresentation: Bool { _scalarHasProperty(_value, 8) }
        public var isEmojiModifier: Bool { _scalarHasProperty(_value, 9) }
        public var isEmojiModifierBase: Bool { _scalarHasProperty(_value, 10) }
        public var isXIDStart: Bool { _scalarHasProperty(_value, 11) }
        public var isXIDContinue: Bool { _scalarHasProperty(_value, 12) }
        public var isASCIIHexDigit: Bool { _value < 0x80 && isHexDigit }
        public var isJoinControl: Bool { _value == 0x200C || _value == 0x200D }

        public var generalCategory: Unicode.GeneralCategory {
            Builtin.bitCast(UInt8(truncatingIfNeeded: _scalarGeneralCategory(_value)))
        }

        public var numericType: Unicode.NumericType? {
            switch _scalarNumericType(_value) {
            case 1: return Unicode.NumericType.decimal
            case 2: return Unicode.NumericType.digit
            case 3: return Unicode.NumericType.numeric
            default: return nil
            }
        }

        public var numericValue: Double? {
            let value = _scalarNumericValue(_value)
            return value.isNaN ? nil : value
        }

        public var canonicalCombiningClass: Unicode.CanonicalCombiningClass {
            Unicode.CanonicalCombiningClass(rawValue: _scalarCombiningClass(_value))
        }

        public var lowercaseMapping: String { String(_scalar: _value).lowercased() }
        public var uppercaseMapping: String { String(_scalar: _value).uppercased() }
        public var titlecaseMapping: String { String(_scalar: _value)._substring._transformed(_TextForm.titlecase) }

        public var changesWhenLowercased: Bool { lowercaseMapping != String(_scalar: _value) }
        public var changesWhenUppercased: Bool { uppercaseMapping != String(_scalar: _value) }
        public var changesWhenTitlecased: Bool { titlecaseMapping != String(_scalar: _value) }
    }
}
