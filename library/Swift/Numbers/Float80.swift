// x87 extended precision, computed in software: the back end has no such type.

public typealias CLongDouble = Float80

public struct Float80: BinaryFloatingPoint, Sendable, BitwiseCopyable {
    public typealias Magnitude = Float80
    public typealias Stride = Float80
    public typealias Exponent = Int
    public typealias RawExponent = UInt
    public typealias RawSignificand = UInt64

    /// As C's `long double`: 64 bits of significand with the leading one, 15 of exponent, and the sign.
    var _bits: UInt128

    static var _bias: Int { 16383 }
    static var _topExponent: UInt { 0x7FFF }
    static var _quietBit: UInt64 { 1 << 62 }

    public init() { _bits = 0 }

    public init(sign: FloatingPointSign, exponentBitPattern: UInt, significandBitPattern: UInt64) {
        let exponent = exponentBitPattern & Float80._topExponent
        let significand: UInt64 = significandBitPattern & (UInt64.max >> 1) | (exponent == 0 ? 0 : 1 << 63)
        _bits = UInt128(sign == .minus ? exponent | 0x8000 : exponent) << 64 | UInt128(significand)
    }

    /// The nearest value to `integer * 2^scale`. A set lowest bit may stand for any further bits that were dropped.
    init(sign: FloatingPointSign, _rounding integer: UInt128, scale: Int) {
        let width = 128 - integer.leadingZeroBitCount
        let exponent = Swift.max(width - 1 + scale + Float80._bias, 1)
        let dropped = exponent - Float80._bias - 63 - scale
        var kept: UInt128 = integer >> dropped
        if dropped > 0 && dropped <= 128 {
            let (rest, half): (UInt128, UInt128) = (integer - kept << dropped, 1 << (dropped - 1))
            if rest > half || rest == half && kept & 1 == 1 { kept += 1 }
        }
        // The leading bit counts for the first step of the exponent, and a carry out of it for one more.
        let stored = kept == 0 ? 0 : exponent - 1 + Int(kept >> 63)
        let overflows = stored >= Int(Float80._topExponent)
        self.init(
            sign: sign, exponentBitPattern: overflows ? Float80._topExponent : UInt(stored),
            significandBitPattern: overflows ? 0 : UInt64(truncatingIfNeeded: kept))
    }

    /// The magnitude of a finite value as `integer * 2^scale`, with bit 63 of the integer set unless it is zero.
    var _parts: (integer: UInt128, scale: Int) {
        let integer = UInt64(truncatingIfNeeded: _bits)
        let shift = integer == 0 ? 0 : integer.leadingZeroBitCount
        return (UInt128(integer << shift), Swift.max(Int(exponentBitPattern), 1) - Float80._bias - 63 - shift)
    }

    public static var exponentBitCount: Int { 15 }
    public static var significandBitCount: Int { 63 }

    public var sign: FloatingPointSign { _bits >> 79 & 1 == 1 ? .minus : .plus }
    public var exponentBitPattern: UInt { UInt(truncatingIfNeeded: _bits >> 64) & Float80._topExponent }
    public var significandBitPattern: UInt64 { UInt64(truncatingIfNeeded: _bits) & (UInt64.max >> 1) }
}

// MARK: Special values and parts

extension Float80 {
    public static var infinity: Float80 { Float80(sign: .plus, exponentBitPattern: _topExponent, significandBitPattern: 0) }
    public static var nan: Float80 { Float80(nan: 0, signaling: false) }
    public static var signalingNaN: Float80 { Float80(nan: 0, signaling: true) }
    public static var pi: Float80 { Float80(sign: .plus, _rounding: 0xC90F_DAA2_2168_C235, scale: -62) }
    public static var leastNormalMagnitude: Float80 { Float80(sign: .plus, exponentBitPattern: 1, significandBitPattern: 0) }
    public static var leastNonzeroMagnitude: Float80 { Float80(sign: .plus, exponentBitPattern: 0, significandBitPattern: 1) }

    public static var greatestFiniteMagnitude: Float80 {
        Float80(sign: .plus, exponentBitPattern: _topExponent - 1, significandBitPattern: UInt64.max)
    }

    public init(nan payload: UInt64, signaling: Bool) {
        let marker = signaling ? Float80._quietBit >> 1 : Float80._quietBit
        Builtin.trapIf(payload >= Float80._quietBit >> 1, "NaN payload is not encodable.")
        self.init(sign: .plus, exponentBitPattern: Float80._topExponent, significandBitPattern: payload | marker)
    }

    public init(sign: FloatingPointSign, exponent: Int, significand: Float80) {
        self = sign == .minus ? -significand : significand
        guard isFinite else { return }
        let scale = _parts.scale + Swift.min(Swift.max(exponent, -1 << 20), 1 << 20)
        self = Float80(sign: self.sign, _rounding: _parts.integer, scale: scale)
    }

    public var isFinite: Bool { exponentBitPattern != Float80._topExponent }
    public var isInfinite: Bool { !isFinite && significandBitPattern == 0 }
    public var isNaN: Bool { !isFinite && significandBitPattern != 0 }
    public var isSignalingNaN: Bool { isNaN && significandBitPattern & Float80._quietBit == 0 }
    public var isZero: Bool { exponentBitPattern == 0 && significandBitPattern == 0 }
    public var isSubnormal: Bool { exponentBitPattern == 0 && significandBitPattern != 0 }
    public var isNormal: Bool { isFinite && exponentBitPattern != 0 }
    public var isCanonical: Bool { true }

    public var magnitude: Float80 { sign == .minus ? -self : self }
    public var exponent: Int { !isFinite ? Int.max : isZero ? Int.min : _parts.scale + 63 }
    public var significand: Float80 { isFinite ? Float80(sign: .plus, _rounding: _parts.integer, scale: -63) : magnitude }
    public var significandWidth: Int { isZero || !isFinite ? -1 : 63 - _parts.integer.trailingZeroBitCount }
    public var binade: Float80 { !isFinite ? .nan : isZero ? self : Float80(sign: sign, _rounding: 1, scale: exponent) }

    public var ulp: Float80 {
        !isFinite ? .nan : isNormal ? Float80(sign: .plus, _rounding: 1, scale: _parts.scale) : .leastNonzeroMagnitude
    }

    /// Grows with the magnitude, by one from each value to the next.
    var _rank: UInt128 { UInt128(exponentBitPattern) << 63 | UInt128(significandBitPattern) }
    var _signedRank: Int128 { sign == .minus ? -Int128(_rank) : Int128(_rank) }

    public var nextUp: Float80 {
        if isNaN || self == .infinity { return self }
        if isZero { return .leastNonzeroMagnitude }
        let rank = sign == .minus ? _rank - 1 : _rank + 1
        return Float80(sign: sign, exponentBitPattern: UInt(rank >> 63), significandBitPattern: UInt64(truncatingIfNeeded: rank))
    }

    public func isEqual(to other: Float80) -> Bool { !isNaN && _signedRank == other._signedRank }
    public func isLess(than other: Float80) -> Bool { !isNaN && !other.isNaN && _signedRank < other._signedRank }
    public func isLessThanOrEqualTo(_ other: Float80) -> Bool { isLess(than: other) || isEqual(to: other) }
    public func hash(into hasher: inout Hasher) { hasher.combine(_signedRank) }
}

// MARK: Arithmetic

extension Float80 {
    public mutating func negate() { _bits ^= 1 << 79 }

    public static prefix func - (operand: Float80) -> Float80 {
        var result = operand
        result.negate()
        return result
    }

    public static func + (lhs: Float80, rhs: Float80) -> Float80 {
        let (large, small) = lhs._rank >= rhs._rank ? (lhs, rhs) : (rhs, lhs)
        let subtracts = large.sign != small.sign
        if subtracts && large._rank == small._rank { return large.isFinite ? Float80() : .nan }
        if !large.isFinite || small.isZero { return large }
        let (base, unaligned) = (large._parts.integer << 63, small._parts.integer << 63)
        let gap = large._parts.scale - small._parts.scale
        let aligned: UInt128 = unaligned >> gap | (gap > unaligned.trailingZeroBitCount ? 1 : 0)
        return Float80(sign: large.sign, _rounding: subtracts ? base - aligned : base + aligned, scale: large._parts.scale - 63)
    }

    public static func * (lhs: Float80, rhs: Float80) -> Float80 {
        let sign: FloatingPointSign = lhs.sign == rhs.sign ? .plus : .minus
        if lhs.isNaN || rhs.isNaN { return .nan }
        if lhs.isInfinite || rhs.isInfinite { return lhs.isZero || rhs.isZero ? .nan : sign == .plus ? .infinity : -.infinity }
        return Float80(sign: sign, _rounding: lhs._parts.integer * rhs._parts.integer, scale: lhs._parts.scale + rhs._parts.scale)
    }

    public static func / (lhs: Float80, rhs: Float80) -> Float80 {
        if rhs.isInfinite { return lhs * Float80(signOf: rhs, magnitudeOf: Float80()) }
        if rhs.isZero { return lhs * Float80(signOf: rhs, magnitudeOf: .infinity) }
        if !lhs.isFinite || rhs.isNaN { return lhs * rhs }
        let divisor = rhs._parts.integer
        let (high, rest) = (lhs._parts.integer << 63).quotientAndRemainder(dividingBy: divisor)
        let (low, last) = (rest << 8).quotientAndRemainder(dividingBy: divisor)
        let quotient: UInt128 = high << 8 | low | (last == 0 ? 0 : 1)
        return Float80(sign: lhs.sign == rhs.sign ? .plus : .minus, _rounding: quotient, scale: lhs._parts.scale - rhs._parts.scale - 71)
    }

    public static func - (lhs: Float80, rhs: Float80) -> Float80 { lhs + -rhs }
    public static func += (lhs: inout Float80, rhs: Float80) { lhs = lhs + rhs }
    public static func -= (lhs: inout Float80, rhs: Float80) { lhs = lhs - rhs }
    public static func *= (lhs: inout Float80, rhs: Float80) { lhs = lhs * rhs }
    public static func /= (lhs: inout Float80, rhs: Float80) { lhs = lhs / rhs }

    public func distance(to other: Float80) -> Float80 { other - self }
    public func advanced(by amount: Float80) -> Float80 { self + amount }

    public mutating func formSquareRoot() {
        if isZero || isNaN || self == .infinity { return }
        if sign == .minus { return self = .nan }
        let shift = _parts.scale.isMultiple(of: 2) ? 64 : 63
        let square = _parts.integer << shift
        var root: UInt128 = 0
        for bit in (0..<64).reversed() where (root | 1 << bit) * (root | 1 << bit) <= square { root |= 1 << bit }
        // A root is never halfway between two values.
        self = Float80(sign: .plus, _rounding: square - root * root > root ? root + 1 : root, scale: (_parts.scale - shift) / 2)
    }

    /// The rounded sum, and what the rounding lost.
    static func _exactSum(_ a: Float80, _ b: Float80) -> (sum: Float80, error: Float80) {
        let (large, small) = a._rank >= b._rank ? (a, b) : (b, a)
        let sum = large + small
        return (sum, small - (sum - large))
    }

    /// The small terms are summed to an odd significand, so that the last rounding is as good as the only one.
    public mutating func addProduct(_ lhs: Float80, _ rhs: Float80) {
        let product = lhs * rhs
        guard product.isNormal && (self + product).isFinite else { return self += product }
        let (exact, scale) = (lhs._parts.integer * rhs._parts.integer, lhs._parts.scale + rhs._parts.scale)
        let lost = Int128(truncatingIfNeeded: exact &- product._parts.integer << (product._parts.scale - scale))
        let productError = Float80(sign: lost < 0 ? (-product).sign : product.sign, _rounding: lost.magnitude, scale: scale)
        let (sum, sumError) = Float80._exactSum(self, product)
        var (errors, last) = Float80._exactSum(sumError, productError)
        if !last.isZero && errors._rank & 1 == 0 { errors = last.sign == .plus ? errors.nextUp : errors.nextDown }
        self = sum + errors
    }

    public mutating func formTruncatingRemainder(dividingBy other: Float80) {
        if !isFinite || other.isNaN || other.isZero { return self = .nan }
        if _rank < other._rank { return }
        var rest = _parts.integer % other._parts.integer
        for _ in other._parts.scale..<_parts.scale { rest = rest << 1 % other._parts.integer }
        self = Float80(sign: sign, _rounding: rest, scale: other._parts.scale)
    }

    public mutating func formRemainder(dividingBy other: Float80) {
        let (divisor, original) = (other.magnitude, self)
        // Within twice the divisor, the parity of the quotient is still known.
        var rest = other.isZero ? .nan : magnitude.truncatingRemainder(dividingBy: divisor + divisor)
        if rest > divisor - rest {
            rest -= divisor
            if rest >= divisor - rest { rest -= divisor }
        }
        self = original.sign == .minus ? -rest : rest
    }

    public mutating func round(_ rule: FloatingPointRoundingRule) {
        guard isFinite && !isZero && _parts.scale < 0 else { return }
        let whole = _parts.integer >> -_parts.scale
        let fraction = magnitude - Float80(sign: .plus, _rounding: whole, scale: 0)
        let half = Float80(sign: .plus, _rounding: 1, scale: -1)
        let grows =
            switch rule {
            case .toNearestOrAwayFromZero: fraction >= half
            case .toNearestOrEven: fraction > half || fraction == half && whole & 1 == 1
            case .up: !fraction.isZero && sign == .plus
            case .down: !fraction.isZero && sign == .minus
            case .towardZero: false
            case .awayFromZero: !fraction.isZero
            }
        self = Float80(sign: sign, _rounding: grows ? whole + 1 : whole, scale: 0)
    }
}

// MARK: Conversions

extension Float80 {
    public init(integerLiteral value: Int128) { self.init(value) }
    public init(_ value: Int) { self.init(Int128(value)) }
    public init(_ value: Float) { self.init(Double(value)) }
    public init(_ value: Float80) { self = value }

    /// A literal arrives as a `Double`. Its shortest digits are the written ones, if those were few enough.
    public init(floatLiteral value: Double) {
        self.init(value)
        guard value.significandWidth > 32 else { return }
        let text = value.description
        let digits = text.prefix { $0 != "e" }.drop { $0 == "-" || $0 == "0" || $0 == "." }.filter { $0 != "." }
        if digits.count <= 15, let written = Float80(text) { self = written }
    }

    public init(_ value: Double) {
        guard value.isFinite else {
            self.init(sign: value.sign, exponentBitPattern: Float80._topExponent, significandBitPattern: value.significandBitPattern << 11)
            return
        }
        let integer = UInt128(value.significandBitPattern | (value.isNormal ? 1 << 52 : 0))
        self.init(sign: value.sign, _rounding: integer, scale: Swift.max(Int(value.exponentBitPattern), 1) - 1075)
    }

    public init<Source: BinaryFloatingPoint>(_ value: Source) {
        self = _specialize(value, for: Float80.self) ?? Float80(value._rounded(to: Double.self))
    }

    public init<Source: BinaryInteger>(_ value: Source) {
        var (rest, scale) = (value.magnitude, 0)
        while rest >> 128 != 0 { (rest, scale) = (rest >> 32, scale + 32) }
        let isInexact = scale > 0 && value.magnitude.trailingZeroBitCount < scale
        self.init(sign: value < 0 ? .minus : .plus, _rounding: UInt128(rest) | (isInexact ? 1 : 0), scale: scale)
    }

    public func _rounded<T: _PrimitiveFloat>(to type: T.Type) -> T {
        if isNaN { return T.nan }
        if isInfinite || isZero { return T(sign: sign, exponent: 0, significand: isZero ? T.zero : T.infinity) }
        // Rounding to an odd `Double` first lets a narrower type round as if only once.
        let integer = UInt64(_parts.integer)
        let odd: UInt64 = integer & ~0x7FF | (integer & 0x7FF == 0 ? 0 : 0x800)
        return T(Double(sign: sign, exponent: _parts.scale, significand: Double(T.significandBitCount < 52 ? odd : integer)))
    }
}
