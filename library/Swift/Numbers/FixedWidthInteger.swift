// Integers whose width belongs to their type, and the defaults that a conforming type gets.

public protocol FixedWidthInteger: BinaryInteger, LosslessStringConvertible
where Magnitude: FixedWidthInteger & UnsignedInteger, Stride: FixedWidthInteger & SignedInteger {
    static var bitWidth: Int { get }
    static var max: Self { get }
    static var min: Self { get }

    init(_truncatingBits bits: UInt)
    init(bigEndian value: Self)
    init(littleEndian value: Self)

    var nonzeroBitCount: Int { get }
    var leadingZeroBitCount: Int { get }
    var bigEndian: Self { get }
    var littleEndian: Self { get }
    var byteSwapped: Self { get }

    func addingReportingOverflow(_ rhs: Self) -> (partialValue: Self, overflow: Bool)
    func subtractingReportingOverflow(_ rhs: Self) -> (partialValue: Self, overflow: Bool)
    func multipliedReportingOverflow(by rhs: Self) -> (partialValue: Self, overflow: Bool)
    func dividedReportingOverflow(by rhs: Self) -> (partialValue: Self, overflow: Bool)
    func remainderReportingOverflow(dividingBy rhs: Self) -> (partialValue: Self, overflow: Bool)
    func multipliedFullWidth(by other: Self) -> (high: Self, low: Magnitude)
    func dividingFullWidth(_ dividend: (high: Self, low: Magnitude)) -> (quotient: Self, remainder: Self)

    static func &* (lhs: Self, rhs: Self) -> Self
    static func &<< (lhs: Self, rhs: Self) -> Self
    static func &>> (lhs: Self, rhs: Self) -> Self
    static func &<<= (lhs: inout Self, rhs: Self)
    static func &>>= (lhs: inout Self, rhs: Self)
}

extension SignedInteger where Self: FixedWidthInteger {
    public static var min: Self { (-1 as Self) &<< Self(truncatingIfNeeded: Self.bitWidth - 1) }
    public static var max: Self { ~Self.min }
}

extension UnsignedInteger where Self: FixedWidthInteger {
    public static var min: Self { 0 }
    public static var max: Self { ~Self.zero }
}

// MARK: Bits and bytes

extension FixedWidthInteger {
    @_transparent public var bitWidth: Int { Self.bitWidth }

    @_transparent public init(littleEndian value: Self) { self = value }
    @_transparent public init(bigEndian value: Self) { self = value.byteSwapped }
    @_transparent public var littleEndian: Self { self }
    @_transparent public var bigEndian: Self { byteSwapped }

    /// The position of the highest set bit of a positive value.
    public func _binaryLogarithm() -> Int { Self.bitWidth &- 1 &- leadingZeroBitCount }

    public static prefix func ~ (x: Self) -> Self { Self.zero &- x &- 1 }
}

// MARK: Wrapping arithmetic

extension FixedWidthInteger {
    public static func &+ (lhs: Self, rhs: Self) -> Self { lhs.addingReportingOverflow(rhs).partialValue }
    public static func &- (lhs: Self, rhs: Self) -> Self { lhs.subtractingReportingOverflow(rhs).partialValue }
    public static func &* (lhs: Self, rhs: Self) -> Self { lhs.multipliedReportingOverflow(by: rhs).partialValue }
    public static func &+= (lhs: inout Self, rhs: Self) { lhs = lhs &+ rhs }
    public static func &-= (lhs: inout Self, rhs: Self) { lhs = lhs &- rhs }
    public static func &*= (lhs: inout Self, rhs: Self) { lhs = lhs &* rhs }
}

// MARK: Shifts

extension FixedWidthInteger {
    public static func &<< (lhs: Self, rhs: Self) -> Self {
        var result = lhs
        result &<<= rhs
        return result
    }

    public static func &>> (lhs: Self, rhs: Self) -> Self {
        var result = lhs
        result &>>= rhs
        return result
    }

    @_transparent public static func &<< <Other: BinaryInteger>(lhs: Self, rhs: Other) -> Self {
        lhs &<< Self(truncatingIfNeeded: rhs)
    }

    @_transparent public static func &>> <Other: BinaryInteger>(lhs: Self, rhs: Other) -> Self {
        lhs &>> Self(truncatingIfNeeded: rhs)
    }

    @_transparent public static func &<<= <Other: BinaryInteger>(lhs: inout Self, rhs: Other) { lhs = lhs &<< rhs }
    @_transparent public static func &>>= <Other: BinaryInteger>(lhs: inout Self, rhs: Other) { lhs = lhs &>> rhs }

    public static func <<= <Other: BinaryInteger>(lhs: inout Self, rhs: Other) {
        let amount = Int(clamping: rhs)
        lhs = lhs._shifted(by: amount.magnitude, toLeft: amount >= 0)
    }

    public static func >>= <Other: BinaryInteger>(lhs: inout Self, rhs: Other) {
        let amount = Int(clamping: rhs)
        lhs = lhs._shifted(by: amount.magnitude, toLeft: amount < 0)
    }

    /// A shift by any distance, even one that moves every bit out.
    func _shifted(by distance: UInt, toLeft: Bool) -> Self {
        if distance >= UInt(truncatingIfNeeded: Self.bitWidth) {
            if toLeft { return 0 }
            return _isNegative ? ~Self.zero : 0
        }
        let amount = Self(_truncatingBits: distance)
        return toLeft ? self &<< amount : self &>> amount
    }
}

// MARK: Double-width arithmetic

extension FixedWidthInteger {
    public func multipliedFullWidth(by other: Self) -> (high: Self, low: Magnitude) { _multipliedByHalves(other) }

    public func dividingFullWidth(_ dividend: (high: Self, low: Magnitude)) -> (quotient: Self, remainder: Self) {
        _dividingBitByBit(dividend.high, dividend.low)
    }

    func _multipliedByHalves(_ other: Self) -> (high: Self, low: Magnitude) {
        let half = Magnitude(truncatingIfNeeded: Self.bitWidth / 2)
        let mask: Magnitude = Magnitude.max &>> half
        let a = Magnitude(truncatingIfNeeded: self)
        let b = Magnitude(truncatingIfNeeded: other)
        let aLow: Magnitude = a & mask
        let aHigh: Magnitude = a &>> half
        let bLow: Magnitude = b & mask
        let bHigh: Magnitude = b &>> half
        let lowest: Magnitude = aLow &* bLow
        let first: Magnitude = aHigh &* bLow &+ lowest &>> half
        let second: Magnitude = aLow &* bHigh &+ first & mask
        var high: Magnitude = aHigh &* bHigh &+ first &>> half &+ second &>> half
        // Read as unsigned, a negative factor is too great by 2 to the width.
        if _isNegative { high &-= b }
        if other._isNegative { high &-= a }
        return (Self(truncatingIfNeeded: high), a &* b)
    }

    func _dividingBitByBit(_ high: Self, _ low: Magnitude) -> (quotient: Self, remainder: Self) {
        Builtin.trapIf(self == 0, "Division by zero")
        var rest = Magnitude(truncatingIfNeeded: high)
        var bits = low
        if high._isNegative {
            bits = Magnitude.zero &- bits
            rest = bits == 0 ? Magnitude.zero &- rest : ~rest
        }
        let divisor = magnitude
        Builtin.trapIf(rest >= divisor, "Quotient is not representable")
        // The dividend leaves `bits` at the top as the quotient enters at the bottom.
        for _ in 0..<Self.bitWidth {
            let carries = rest.leadingZeroBitCount == 0
            rest = rest &+ rest
            if bits.leadingZeroBitCount == 0 { rest |= 1 }
            bits = bits &+ bits
            if carries || rest >= divisor {
                rest &-= divisor
                bits |= 1
            }
        }
        let quotient = Self._from(magnitude: bits, isNegative: high._isNegative != _isNegative)
        Builtin.trapIf(quotient._isNil, "Quotient is not representable")
        return (quotient!, Self._from(magnitude: rest, isNegative: high._isNegative)!)
    }

    /// `nil` if the type cannot hold the value.
    static func _from(magnitude: Magnitude, isNegative: Bool) -> Self? {
        if magnitude > (isNegative ? Self.min.magnitude : Self.max.magnitude) { return nil }
        let value = Self(truncatingIfNeeded: magnitude)
        return isNegative ? Self.zero &- value : value
    }
}

// MARK: Conversions

extension FixedWidthInteger {
    public init<T: BinaryInteger>(_ source: T) { self = Self._checked(source) }
    public init<T: BinaryInteger>(truncatingIfNeeded source: T) { self = Self._assembled(from: source) }
    public init<T: BinaryInteger>(clamping source: T) { self = Self._nearest(to: source) }

    @inline(__always) public init?<T: BinaryInteger>(exactly source: T) {
        self.init(truncatingIfNeeded: source)
        if self != source { return nil }
    }

    public init<T: BinaryFloatingPoint>(_ source: T) { self = Self._checkedWholePart(of: source) }

    public init?<T: BinaryFloatingPoint>(exactly source: T) {
        guard source == source.rounded(.towardZero), let value = Self._whole(source) else { return nil }
        self = value
    }

    static func _checked<T: BinaryInteger>(_ source: T) -> Self {
        if Self.isSigned {
            Builtin.trapIf(source < Self.min, "Not enough bits to represent a signed value")
        } else {
            Builtin.trapIf(source._isNegative, "Negative value is not representable")
        }
        Builtin.trapIf(source > Self.max, "Not enough bits to represent the passed value")
        return Self(truncatingIfNeeded: source)
    }

    static func _nearest<T: BinaryInteger>(to source: T) -> Self {
        if source < Self.min { return Self.min }
        if source > Self.max { return Self.max }
        return Self(truncatingIfNeeded: source)
    }

    /// The low bits of `source`, extended by its sign.
    static func _assembled<T: BinaryInteger>(from source: T) -> Self {
        if Self.bitWidth <= UInt.bitWidth { return Self(_truncatingBits: source._lowWord) }
        // A negative value is built from its complement, so that the missing words are ones.
        let isNegative = source._isNegative
        var result: Self = 0
        var position = 0
        for word in source.words {
            if position >= Self.bitWidth { break }
            result |= Self(_truncatingBits: isNegative ? ~word : word) &<< Self(_truncatingBits: position.magnitude)
            position += UInt.bitWidth
        }
        return isNegative ? ~result : result
    }

    static func _checkedWholePart<T: BinaryFloatingPoint>(of source: T) -> Self {
        if let value = Self._whole(source.rounded(.towardZero)) { return value }
        _trap(_failedConversionMessage(Double(source), from: T.self, to: Self.self))
    }

    /// `source`, which has no fraction, or `nil` if the type cannot hold it.
    static func _whole<T: BinaryFloatingPoint>(_ source: T) -> Self? {
        if source.isZero { return Self.zero }
        guard source.isFinite, source.exponent < Self.bitWidth else { return nil }
        let exponent = Int(source.exponent)
        let shift = exponent - T.significandBitCount
        let fraction: Magnitude =
            shift < 0
            ? Magnitude(source.significandBitPattern << shift) : Magnitude(source.significandBitPattern) << shift
        return _from(magnitude: (1 as Magnitude) << exponent | fraction, isNegative: source.sign == .minus)
    }
}

@inline(never) func _failedConversionMessage(_ value: Double, from source: Any.Type, to target: Any.Type) -> String {
    let name = _typeName(target, qualified: false)
    var message = _typeName(source, qualified: false)
    _appendOutOfLine(" value cannot be converted to ", &message)
    _appendOutOfLine(name, &message)
    if value.isFinite {
        _appendOutOfLine(" because the result would be ", &message)
        _appendOutOfLine(value < 0 ? "less than " : "greater than ", &message)
        _appendOutOfLine(name, &message)
        _appendOutOfLine(value < 0 ? ".min" : ".max", &message)
    } else {
        _appendOutOfLine(" because it is either infinite or NaN", &message)
    }
    return message
}
