// The machine's IEEE 754 floats, written once. `RawSignificand` is as wide as the whole value.

public protocol _PrimitiveFloat: BinaryFloatingPoint, _ExpressibleByBuiltinIntegerLiteral,
    _ExpressibleByBuiltinFloatLiteral, LosslessStringConvertible, CustomDebugStringConvertible, TextOutputStreamable,
    CVarArg, Sendable, BitwiseCopyable
where RawSignificand: _PrimitiveUnsignedInteger, RawExponent == UInt, Exponent == Int {
    /// Writes the shortest text that reads back as this value, and returns its length.
    func _format(into buffer: UnsafeMutablePointer<UInt8>) -> Int
    /// Whether the whole text is a number. If so, stores it.
    static func _parse(_ bytes: UnsafePointer<UInt8>, _ count: Int, into result: inout Self) -> Bool
}

// MARK: Arithmetic and comparison

extension _PrimitiveFloat {
    @_transparent public static func + (lhs: Self, rhs: Self) -> Self { Builtin.add(lhs, rhs) }
    @_transparent public static func - (lhs: Self, rhs: Self) -> Self { Builtin.subtract(lhs, rhs) }
    @_transparent public static func * (lhs: Self, rhs: Self) -> Self { Builtin.multiply(lhs, rhs) }
    @_transparent public static func / (lhs: Self, rhs: Self) -> Self { Builtin.divide(lhs, rhs) }
    @_transparent public static func += (lhs: inout Self, rhs: Self) { lhs = Builtin.add(lhs, rhs) }
    @_transparent public static func -= (lhs: inout Self, rhs: Self) { lhs = Builtin.subtract(lhs, rhs) }
    @_transparent public static func *= (lhs: inout Self, rhs: Self) { lhs = Builtin.multiply(lhs, rhs) }
    @_transparent public static func /= (lhs: inout Self, rhs: Self) { lhs = Builtin.divide(lhs, rhs) }
    @_transparent public static prefix func - (operand: Self) -> Self { Builtin.negate(operand) }
    @_transparent public mutating func negate() { self = Builtin.negate(self) }
    @_transparent public var magnitude: Self { Builtin.absolute(self) }

    @_transparent public static func == (lhs: Self, rhs: Self) -> Bool { Builtin.equal(lhs, rhs) }
    @_transparent public static func != (lhs: Self, rhs: Self) -> Bool { Builtin.not(Builtin.equal(lhs, rhs)) }
    @_transparent public static func < (lhs: Self, rhs: Self) -> Bool { Builtin.less(lhs, rhs) }
    @_transparent public static func <= (lhs: Self, rhs: Self) -> Bool { Builtin.lessOrEqual(lhs, rhs) }
    @_transparent public static func > (lhs: Self, rhs: Self) -> Bool { Builtin.less(rhs, lhs) }
    @_transparent public static func >= (lhs: Self, rhs: Self) -> Bool { Builtin.lessOrEqual(rhs, lhs) }
    @_transparent public func isEqual(to other: Self) -> Bool { Builtin.equal(self, other) }
    @_transparent public func isLess(than other: Self) -> Bool { Builtin.less(self, other) }
    @_transparent public func isLessThanOrEqualTo(_ other: Self) -> Bool { Builtin.lessOrEqual(self, other) }

    @_transparent public func squareRoot() -> Self { Builtin.squareRoot(self) }
    @_transparent public mutating func formSquareRoot() { self = Builtin.squareRoot(self) }
    @_transparent public mutating func addProduct(_ lhs: Self, _ rhs: Self) {
        self = Builtin.fusedMultiplyAdd(lhs, rhs, self)
    }

    @_transparent public mutating func formTruncatingRemainder(dividingBy other: Self) {
        self = Builtin.remainder(self, other)
    }

    /// The remainder is exact, so computing it as a Double loses nothing.
    public mutating func formRemainder(dividingBy other: Self) {
        self = Builtin.convert(_nearestRemainder(Builtin.convert(self), Builtin.convert(other)))
    }

    @_transparent public func distance(to other: Self) -> Self { Builtin.subtract(other, self) }
    @_transparent public func advanced(by amount: Self) -> Self { Builtin.add(self, amount) }

    /// The two zeros are equal, so they hash alike.
    public func hash(into hasher: inout Hasher) { (isZero ? Self.zero : self).bitPattern.hash(into: &hasher) }
}

@_silgen_name("remainder") func _nearestRemainder(_ x: Double, _ y: Double) -> Double
@_silgen_name("scalbn") func _scaledByPowerOfTwo(_ x: Double, _ exponent: Int32) -> Double

// MARK: Rounding. The baseline x86-64 has no instruction for it, and going through an integer beats a call.

extension _PrimitiveFloat {
    @inline(__always) public mutating func round(_ rule: FloatingPointRoundingRule) {
        switch rule {
        case .toNearestOrAwayFromZero: self = _roundedTiesAway
        case .toNearestOrEven: self = Builtin.roundTiesEven(self)
        case .up: self = -(-self)._roundedDown
        case .down: self = _roundedDown
        case .towardZero: self = _roundedTowardZero
        case .awayFromZero: self = Builtin.copySign((-magnitude)._roundedDown, self)
        }
    }

    @_transparent public func rounded() -> Self { _roundedTiesAway }

    /// Every value too great for the conversion is already whole.
    @inline(__always) var _roundedTowardZero: Self {
        guard Builtin.expect(Builtin.less(magnitude, Builtin.convert(Int64.max)), true) else { return self }
        let whole: Int64 = Builtin.convert(self)
        return Builtin.copySign(Builtin.convert(whole), self)
    }

    @inline(__always) var _roundedDown: Self {
        let whole = _roundedTowardZero
        return whole - (whole > self ? 1 : 0)
    }

    /// Adding a whole half would carry the greatest value below a half up to one.
    @inline(__always) var _roundedTiesAway: Self {
        let half: Self = 0.5
        return (self + Builtin.copySign(Self(bitPattern: half.bitPattern &- 1), self))._roundedTowardZero
    }
}

// MARK: Conversions

extension _PrimitiveFloat {
    @_transparent public init() { self = Self.zero }
    @_transparent public init(integerLiteral value: Int64) { self = Builtin.convert(value) }
    @_transparent public init(floatLiteral value: Self) { self = value }
    @_transparent public init(_ value: Int) { self = Builtin.convert(value) }
    @_transparent public init(_ value: Float) { self = Builtin.convert(value) }
    @_transparent public init(_ value: Double) { self = Builtin.convert(value) }
    @_transparent public init<Source: BinaryInteger>(_ value: Source) { self = value._rounded(to: Self.self) }
    @_transparent public init<Source: BinaryFloatingPoint>(_ value: Source) { self = value._rounded(to: Self.self) }

    @_transparent public func _rounded<T: _PrimitiveFloat>(to type: T.Type) -> T { Builtin.convert(self) }

    @_transparent public func _wholePart<T: _PrimitiveInteger>(as type: T.Type) -> T {
        // `T.min` converts exactly, and `T.max` plus one is a power of two whether or not `T.max` was rounded.
        let one: Self = Builtin.convert(1 as Int)
        let isAboveFloor = Builtin.less(Builtin.negate(one), Builtin.subtract(self, Builtin.convert(T.min)))
        let isBelowCeiling = Builtin.less(self, Builtin.add(Builtin.convert(T.max), one))
        if Builtin.expect(Builtin.and(isAboveFloor, isBelowCeiling), true) { return Builtin.convert(self) }
        _trap(_failedConversionMessage(Builtin.convert(self), from: Self.self, to: T.self))
    }
}

// MARK: Special values

extension _PrimitiveFloat {
    @_transparent public static var zero: Self { Builtin.convert(0 as Int) }
    @_transparent public static var infinity: Self { Builtin.convert(Double(bitPattern: 0x7FF0_0000_0000_0000)) }
    @_transparent public static var nan: Self { Builtin.convert(Double(bitPattern: 0x7FF8_0000_0000_0000)) }
    public static var signalingNaN: Self { Self(nan: 0, signaling: true) }
    public static var greatestFiniteMagnitude: Self { Self(bitPattern: Self.infinity.bitPattern &- 1) }
    public static var leastNormalMagnitude: Self { Self(bitPattern: Self._significandMask &+ 1) }
    public static var leastNonzeroMagnitude: Self { Self(bitPattern: 1) }
    public static var ulpOfOne: Self { Self._powerOfTwo(-Self.significandBitCount) }

    public init(nan payload: RawSignificand, signaling: Bool) {
        let signalingBit: RawSignificand = Self._quietBit >> 1
        Builtin.trapIf(payload >= signalingBit, "NaN payload is not encodable.")
        self.init(bitPattern: Self.infinity.bitPattern | payload | (signaling ? signalingBit : Self._quietBit))
    }

    @_transparent public var isNaN: Bool { self != self }
    @_transparent public var isZero: Bool { self == Self.zero }
    @_transparent public var isFinite: Bool { magnitude < Self.infinity }
    @_transparent public var isInfinite: Bool { magnitude == Self.infinity }
    @_transparent public var isCanonical: Bool { true }
    public var isNormal: Bool { isFinite && exponentBitPattern != 0 }
    public var isSubnormal: Bool { !isZero && exponentBitPattern == 0 }
    public var isSignalingNaN: Bool { isNaN && bitPattern & Self._quietBit == 0 }
}

// MARK: The parts of a value

extension _PrimitiveFloat {
    @_transparent public init(bitPattern: RawSignificand) { self = Builtin.bitCast(bitPattern) }
    @_transparent public var bitPattern: RawSignificand { Builtin.bitCast(self) }

    @_transparent public static var exponentBitCount: Int { RawSignificand.bitWidth &- 1 &- Self.significandBitCount }
    static var _exponentMask: UInt { (1 as UInt) << Self.exponentBitCount &- 1 }
    static var _exponentBias: Int { Int(Self._exponentMask >> 1) }
    static var _significandMask: RawSignificand { (1 as RawSignificand) << Self.significandBitCount &- 1 }
    static var _quietBit: RawSignificand { (1 as RawSignificand) << (Self.significandBitCount &- 1) }

    /// `exponent` is that of a normal value.
    static func _powerOfTwo(_ exponent: Int) -> Self {
        Self(sign: .plus, exponentBitPattern: UInt(exponent &+ Self._exponentBias), significandBitPattern: 0)
    }

    public init(sign: FloatingPointSign, exponentBitPattern: UInt, significandBitPattern: RawSignificand) {
        let exponentBits = RawSignificand(exponentBitPattern & Self._exponentMask) << Self.significandBitCount
        let absolute = Self(bitPattern: exponentBits | significandBitPattern & Self._significandMask)
        self = sign == FloatingPointSign.minus ? -absolute : absolute
    }

    public init(sign: FloatingPointSign, exponent: Int, significand: Self) {
        let scaled: Self = Builtin.convert(_scaledByPowerOfTwo(Builtin.convert(significand), Int32(clamping: exponent)))
        self = sign == FloatingPointSign.minus ? -scaled : scaled
    }

    @_transparent public init(signOf: Self, magnitudeOf: Self) { self = Builtin.copySign(magnitudeOf, signOf) }

    public var sign: FloatingPointSign { bitPattern.leadingZeroBitCount == 0 ? .minus : .plus }
    public var exponentBitPattern: UInt { UInt(bitPattern >> Self.significandBitCount) & Self._exponentMask }
    public var significandBitPattern: RawSignificand { bitPattern & Self._significandMask }

    /// How far left a subnormal value's significand must move for its leading bit to be the implicit one.
    var _normalizingShift: Int {
        isSubnormal ? significandBitPattern.leadingZeroBitCount &- Self.exponentBitCount : 0
    }

    public var exponent: Int {
        if !isFinite { return Int.max }
        if isZero { return Int.min }
        return Swift.max(Int(exponentBitPattern), 1) &- Self._exponentBias &- _normalizingShift
    }

    public var significand: Self {
        if isZero || !isFinite { return isNaN ? self : magnitude }
        let fraction: RawSignificand = significandBitPattern << _normalizingShift
        return Self(sign: .plus, exponentBitPattern: UInt(Self._exponentBias), significandBitPattern: fraction)
    }

    public var significandWidth: Int {
        if isZero || !isFinite { return -1 }
        let fraction = significand.significandBitPattern
        return fraction == 0 ? 0 : Self.significandBitCount &- fraction.trailingZeroBitCount
    }

    public var binade: Self {
        if !isFinite { return Self.nan }
        return isZero ? self : Self(sign: sign, exponent: exponent, significand: 1)
    }

    public var ulp: Self {
        if !isFinite { return Self.nan }
        return isNormal ? binade.magnitude * Self.ulpOfOne : Self.leastNonzeroMagnitude
    }

    public var nextUp: Self {
        if isNaN || self == Self.infinity { return self }
        if isZero { return Self.leastNonzeroMagnitude }
        return Self(bitPattern: self < Self.zero ? bitPattern &- 1 : bitPattern &+ 1)
    }
}

// MARK: Text

extension _PrimitiveFloat {
    @inline(never) public var description: String {
        var scratch = _ScratchBytes()
        return _asciiText(in: &scratch) { (start: UnsafeMutablePointer<UInt8>) -> (start: Int, end: Int) in
            (0, self._format(into: start))
        }
    }

    /// Unlike `description`, this tells NaNs apart.
    public var debugDescription: String {
        if !isNaN { return description }
        let payload = UInt64(truncatingIfNeeded: bitPattern & (Self._quietBit >> 1 &- 1))
        return _describeNaN(isNegative: sign == FloatingPointSign.minus, isSignaling: isSignalingNaN, payload: payload)
    }

    public func write<Target: TextOutputStream>(to target: inout Target) { target.write(debugDescription) }

    public init?(_ description: String) { self.init(_text: description) }
    public init?<S: StringProtocol>(_ text: S) { self.init(_text: text) }

    init?<S: StringProtocol>(_text text: S) {
        var value = Self.zero
        let isNumber = text._withUTF8 { (bytes: UnsafePointer<UInt8>, count: Int) -> Bool in
            Self._parse(bytes, count, into: &value)
        }
        if !isNumber { return nil }
        self = value
    }
}

@inline(never) private func _describeNaN(isNegative: Bool, isSignaling: Bool, payload: UInt64) -> String {
    var text: String = isSignaling ? (isNegative ? "-snan" : "snan") : (isNegative ? "-nan" : "nan")
    if payload == 0 { return text }
    _appendOutOfLine("(0x", &text)
    _appendOutOfLine(_digits(of: payload, false, radix: 16, uppercase: false), &text)
    _appendOutOfLine(")", &text)
    return text
}
