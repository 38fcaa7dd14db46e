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

    public typealias Version = (major: Int, minor: Int)

    public enum NumericType: Hashable, Sendable {
        case decimal, digit, numeric
    }

    public struct CanonicalCombiningClass: RawRepresentable, Hashable, Comparable, Sendable {
        public typealias RawValue = UInt8

        public let rawValue: UInt8

        public init(rawValue: UInt8) { self.rawValue = rawValue }

        public static var notReordered: Self { Self(rawValue: 0) }
        public static var overlay: Self { Self(rawValue: 1) }
        public static var nukta: Self { Self(rawValue: 7) }
        public static var kanaVoicing: Self { Self(rawValue: 8) }
        public static var virama: Self { Self(rawValue: 9) }
        public static var attachedBelowLeft: Self { Self(rawValue: 200) }
        public static var attachedBelow: Self { Self(rawValue: 202) }
        public static var attachedAbove: Self { Self(rawValue: 214) }
        public static var attachedAboveRight: Self { Self(rawValue: 216) }
        public static var belowLeft: Self { Self(rawValue: 218) }
        public static var below: Self { Self(rawValue: 220) }
        public static var belowRight: Self { Self(rawValue: 222) }
        public static var left: Self { Self(rawValue: 224) }
        public static var right: Self { Self(rawValue: 226) }
        public static var aboveLeft: Self { Self(rawValue: 228) }
        public static var above: Self { Self(rawValue: 230) }
        public static var aboveRight: Self { Self(rawValue: 232) }
        public static var doubleBelow: Self { Self(rawValue: 233) }
        public static var doubleAbove: Self { Self(rawValue: 234) }
        public static var iotaSubscript: Self { Self(rawValue: 240) }

        public static func < (a: CanonicalCombiningClass, b: CanonicalCombiningClass) -> Bool {
            a.rawValue < b.rawValue
        }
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
        public var isHexDigit: Bool { _scalarHasProperty(_value, 5) }
        public var isEmoji: Bool { _scalarHasProperty(_value, 6) }
        public var isEmojiPresentation: Bool { _scalarHasProperty(_value, 7) }
        public var isEmojiModifier: Bool { _scalarHasProperty(_value, 8) }
        public var isEmojiModifierBase: Bool { _scalarHasProperty(_value, 9) }
        public var isXIDStart: Bool { _scalarHasProperty(_value, 10) }
        public var isXIDContinue: Bool { _scalarHasProperty(_value, 11) }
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
    }
}

// The rarer properties, whose tables are linked only into programs that use one.
extension Unicode.Scalar.Properties {
    /// Gives `nil` if Unicode has no such property.
    func _has(_ name: String) -> Bool? {
        let answer = name._withUTF8 { (bytes: UnsafePointer<UInt8>, count: Int) -> Int in
            _scalarHasNamedProperty(_value, UnsafeRawPointer(bytes), count)
        }
        return answer < 0 ? nil : answer == 1
    }

    public var isMath: Bool { _has("Math") == true }
    public var isBidiControl: Bool { _has("Bidi_Control") == true }
    public var isBidiMirrored: Bool { _has("Bidi_Mirrored") == true }
    public var isCaseIgnorable: Bool { _has("Case_Ignorable") == true }
    public var isDash: Bool { _has("Dash") == true }
    public var isDefaultIgnorableCodePoint: Bool { _has("Default_Ignorable_Code_Point") == true }
    public var isDeprecated: Bool { _has("Deprecated") == true }
    public var isDiacritic: Bool { _has("Diacritic") == true }
    public var isExtender: Bool { _has("Extender") == true }
    public var isGraphemeBase: Bool { _has("Grapheme_Base") == true }
    public var isGraphemeExtend: Bool { _has("Grapheme_Extend") == true }
    public var isIDContinue: Bool { _has("ID_Continue") == true }
    public var isIDStart: Bool { _has("ID_Start") == true }
    public var isIdeographic: Bool { _has("Ideographic") == true }
    public var isIDSBinaryOperator: Bool { _has("IDS_Binary_Operator") == true }
    public var isIDSTrinaryOperator: Bool { _has("IDS_Trinary_Operator") == true }
    public var isLogicalOrderException: Bool { _has("Logical_Order_Exception") == true }
    public var isNoncharacterCodePoint: Bool { _has("Noncharacter_Code_Point") == true }
    public var isPatternSyntax: Bool { _has("Pattern_Syntax") == true }
    public var isPatternWhitespace: Bool { _has("Pattern_White_Space") == true }
    public var isQuotationMark: Bool { _has("Quotation_Mark") == true }
    public var isRadical: Bool { _has("Radical") == true }
    public var isSentenceTerminal: Bool { _has("Sentence_Terminal") == true }
    public var isSoftDotted: Bool { _has("Soft_Dotted") == true }
    public var isTerminalPunctuation: Bool { _has("Terminal_Punctuation") == true }
    public var isUnifiedIdeograph: Bool { _has("Unified_Ideograph") == true }
    public var isVariationSelector: Bool { _has("Variation_Selector") == true }
    public var changesWhenLowercased: Bool { _has("Changes_When_Lowercased") == true }
    public var changesWhenUppercased: Bool { _has("Changes_When_Uppercased") == true }
    public var changesWhenTitlecased: Bool { _has("Changes_When_Titlecased") == true }
    public var changesWhenCaseFolded: Bool { _has("Changes_When_Casefolded") == true }
    public var changesWhenCaseMapped: Bool { _has("Changes_When_Casemapped") == true }

    public var isFullCompositionExclusion: Bool { !Character(Unicode.Scalar(_unchecked: _value))._isNormalScalar }

    /// The version of Unicode that added the scalar.
    public var age: Unicode.Version? {
        for major in 1...30 {
            for minor in 0...3 where _has("Age=\(major).\(minor)") == true { return (major: major, minor: minor) }
        }
        return nil
    }
}
