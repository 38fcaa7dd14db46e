// What kind of character one is. ASCII is answered inline, and the rest from the first scalar.

extension Character {
    @inline(never)
    var _properties: Unicode.Scalar.Properties { Unicode.Scalar(_unchecked: _string._scalar(at: 0)).properties }

    var _isOneScalar: Bool { _isNormalScalar || _string._scalarEnd(from: 0) == _string._count }

    @_transparent
    func _isAmong(_ count: UInt64, from first: UInt64) -> Bool { _key &- first < count }

    public var isASCII: Bool { asciiValue != nil }

    /// CR LF, which is one character, counts as LF.
    public var asciiValue: UInt8? {
        if _isASCIIScalar { return UInt8(truncatingIfNeeded: _key) }
        return _isCarriageReturnLineFeed ? 0x0A : nil
    }

    @inline(never)
    var _isCarriageReturnLineFeed: Bool { _string._byte(at: 0) == 0x0D }

    public var isWhitespace: Bool { _key < 0x80 ? _key == 0x20 || _isAmong(5, from: 0x09) : _properties.isWhitespace }

    public var isNewline: Bool {
        _key < 0x80 ? _isAmong(4, from: 0x0A) : _key == 0x85 || _isAmong(2, from: 0x2028) || _isCarriageReturnLineFeed
    }

    public var isLetter: Bool { _key < 0x80 ? (_key | 0x20) &- 0x61 < 26 : _properties.isAlphabetic }
    public var isNumber: Bool { _key < 0x80 ? _isAmong(10, from: 0x30) : _properties.numericType != nil }
    public var isWholeNumber: Bool { wholeNumberValue != nil }
    public var isHexDigit: Bool { hexDigitValue != nil }

    public var wholeNumberValue: Int? {
        guard _key < 0x80 else { return _nonASCIIWholeNumberValue }
        return _isAmong(10, from: 0x30) ? Int(truncatingIfNeeded: _key &- 0x30) : nil
    }

    @inline(never)
    var _nonASCIIWholeNumberValue: Int? {
        guard _isOneScalar, let value = _properties.numericValue else { return nil }
        return Int(exactly: value)
    }

    public var hexDigitValue: Int? {
        // The fullwidth forms mirror ASCII.
        let code = Int(truncatingIfNeeded: _isAmong(0x37, from: 0xFF10) ? _key &- 0xFEE0 : _key)
        if code >= 0x30 && code <= 0x39 { return code &- 0x30 }
        if code | 0x20 >= 0x61 && code | 0x20 <= 0x66 { return (code | 0x20) &- 0x57 }
        return nil
    }

    public var isUppercase: Bool { _key < 0x80 ? _isAmong(26, from: 0x41) : _hasCase(upper: true) }
    public var isLowercase: Bool { _key < 0x80 ? _isAmong(26, from: 0x61) : _hasCase(upper: false) }

    public var isCased: Bool {
        if _key < 0x80 { return isLetter }
        return (_isOneScalar && _properties.isCased) || lowercased() != _string || uppercased() != _string
    }

    @inline(never)
    func _hasCase(upper: Bool) -> Bool {
        if _isOneScalar && (upper ? _properties.isUppercase : _properties.isLowercase) { return true }
        return (upper ? uppercased() : lowercased()) == _string && isCased
    }

    public var isSymbol: Bool { _hasCategory(from: .mathSymbol, through: .otherSymbol) }
    public var isMathSymbol: Bool { _properties.isMath }
    public var isCurrencySymbol: Bool { _hasCategory(from: .currencySymbol, through: .currencySymbol) }
    public var isPunctuation: Bool { _hasCategory(from: .connectorPunctuation, through: .otherPunctuation) }

    func _hasCategory(from first: Unicode.GeneralCategory, through last: Unicode.GeneralCategory) -> Bool {
        let category = _scalarGeneralCategory(_properties._value)
        return category >= Builtin.caseIndex(first) && category <= Builtin.caseIndex(last)
    }
}
