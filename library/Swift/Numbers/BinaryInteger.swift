// Integers of any width, and the defaults that a conforming type gets.

public protocol BinaryInteger: Hashable, Numeric, CustomStringConvertible, Strideable
where Magnitude: BinaryInteger, Magnitude.Magnitude == Magnitude {
    associatedtype Words: RandomAccessCollection where Words.Element == UInt, Words.Index == Int

    static var isSigned: Bool { get }

    init<T: BinaryInteger>(_ source: T)
    init<T: BinaryInteger>(truncatingIfNeeded source: T)
    init<T: BinaryInteger>(clamping source: T)
    init<T: BinaryFloatingPoint>(_ source: T)
    init?<T: BinaryFloatingPoint>(exactly source: T)

    /// The two's complement representation, least significant word first.
    var words: Words { get }
    var bitWidth: Int { get }
    var trailingZeroBitCount: Int { get }

    static func / (lhs: Self, rhs: Self) -> Self
    static func % (lhs: Self, rhs: Self) -> Self
    static func & (lhs: Self, rhs: Self) -> Self
    static func | (lhs: Self, rhs: Self) -> Self
    static func ^ (lhs: Self, rhs: Self) -> Self
    static prefix func ~ (x: Self) -> Self
    static func << <RHS: BinaryInteger>(lhs: Self, rhs: RHS) -> Self
    static func >> <RHS: BinaryInteger>(lhs: Self, rhs: RHS) -> Self
    static func /= (lhs: inout Self, rhs: Self)
    static func %= (lhs: inout Self, rhs: Self)
    static func &= (lhs: inout Self, rhs: Self)
    static func |= (lhs: inout Self, rhs: Self)
    static func ^= (lhs: inout Self, rhs: Self)
    static func <<= <RHS: BinaryInteger>(lhs: inout Self, rhs: RHS)
    static func >>= <RHS: BinaryInteger>(lhs: inout Self, rhs: RHS)

    func quotientAndRemainder(dividingBy rhs: Self) -> (quotient: Self, remainder: Self)
    func isMultiple(of other: Self) -> Bool
    func signum() -> Self

    // A conversion to a machine number asks the source, which takes one instruction if it is one too.
    func _truncated<T: _PrimitiveInteger>(to type: T.Type) -> T
    func _converted<T: _PrimitiveInteger>(to type: T.Type) -> T
    func _clamped<T: _PrimitiveInteger>(to type: T.Type) -> T
    func _rounded<T: _PrimitiveFloat>(to type: T.Type) -> T
}

public protocol SignedInteger: BinaryInteger, SignedNumeric {}

extension SignedInteger {
    @_transparent public static var isSigned: Bool { true }
}

public protocol UnsignedInteger: BinaryInteger {}

extension UnsignedInteger {
    @_transparent public static var isSigned: Bool { false }
    @_transparent public var magnitude: Self { self }
}

@_transparent public func numericCast<T: BinaryInteger, U: BinaryInteger>(_ x: T) -> U { U(x) }

// MARK: Arithmetic

extension BinaryInteger {
    @_transparent public init() { self = 0 }

    @_transparent var _isNegative: Bool { Self.isSigned ? self < Self.zero : false }

    public func signum() -> Self {
        if _isNegative { return Self.zero - 1 }
        return self == 0 ? 0 : 1
    }

    @inline(__always)
    public func quotientAndRemainder(dividingBy rhs: Self) -> (quotient: Self, remainder: Self) {
        (self / rhs, self % rhs)
    }

    /// Works on magnitudes, so that the least value is a multiple of -1 without overflow.
    @inline(__always) public func isMultiple(of other: Self) -> Bool {
        if other == 0 { return self == 0 }
        return magnitude % other.magnitude == 0
    }

    public static func & (lhs: Self, rhs: Self) -> Self {
        var result = lhs
        result &= rhs
        return result
    }

    public static func | (lhs: Self, rhs: Self) -> Self {
        var result = lhs
        result |= rhs
        return result
    }

    public static func ^ (lhs: Self, rhs: Self) -> Self {
        var result = lhs
        result ^= rhs
        return result
    }

    public static func << <RHS: BinaryInteger>(lhs: Self, rhs: RHS) -> Self {
        var result = lhs
        result <<= rhs
        return result
    }

    public static func >> <RHS: BinaryInteger>(lhs: Self, rhs: RHS) -> Self {
        var result = lhs
        result >>= rhs
        return result
    }
}

// MARK: Stepping

extension BinaryInteger {
    public func distance(to other: Self) -> Int {
        let low = self < other ? self : other
        let high = self < other ? other : self
        // Across zero the difference may not fit in `Self`, but it does in `Magnitude`.
        let span = low._isNegative && !high._isNegative ? high.magnitude + low.magnitude : (high - low).magnitude
        return _distance(spanning: span, isForward: self < other)
    }

    public func advanced(by n: Int) -> Self {
        if !Self.isSigned { return n < 0 ? self - Self(n.magnitude) : self + Self(n) }
        return bitWidth < Int.bitWidth && _isNegative != (n < 0) ? Self(Int(self) + n) : self + Self(n)
    }
}

@inline(__always) func _distance<T: BinaryInteger>(spanning span: T, isForward: Bool) -> Int {
    let limit: UInt = isForward ? Int.max.magnitude : Int.min.magnitude
    Builtin.trapIf(span > limit, "Distance is not representable in Int")
    let length = Int(truncatingIfNeeded: span)
    return isForward ? length : 0 &- length
}

// MARK: Comparing integers of two types

extension BinaryInteger {
    /// Whether `Self` holds both values, given that they have the same sign.
    @_transparent func _isAtLeastAsWide<Other: BinaryInteger>(as other: Other) -> Bool {
        Self.isSigned ? bitWidth > other.bitWidth : bitWidth >= other.bitWidth
    }

    @_disfavoredOverload @inline(__always)
    public static func == <Other: BinaryInteger>(lhs: Self, rhs: Other) -> Bool {
        if Self.isSigned != Other.isSigned, lhs._isNegative != rhs._isNegative { return false }
        if lhs._isAtLeastAsWide(as: rhs) { return lhs == Self(truncatingIfNeeded: rhs) }
        return Other(truncatingIfNeeded: lhs) == rhs
    }

    @_disfavoredOverload @inline(__always)
    public static func < <Other: BinaryInteger>(lhs: Self, rhs: Other) -> Bool {
        if Self.isSigned != Other.isSigned, lhs._isNegative != rhs._isNegative { return Self.isSigned }
        if lhs._isAtLeastAsWide(as: rhs) { return lhs < Self(truncatingIfNeeded: rhs) }
        return Other(truncatingIfNeeded: lhs) < rhs
    }

    @_disfavoredOverload @_transparent
    public static func != <Other: BinaryInteger>(lhs: Self, rhs: Other) -> Bool { !(lhs == rhs) }

    @_disfavoredOverload @_transparent
    public static func <= <Other: BinaryInteger>(lhs: Self, rhs: Other) -> Bool { !(rhs < lhs) }

    @_disfavoredOverload @_transparent
    public static func > <Other: BinaryInteger>(lhs: Self, rhs: Other) -> Bool { rhs < lhs }

    @_disfavoredOverload @_transparent
    public static func >= <Other: BinaryInteger>(lhs: Self, rhs: Other) -> Bool { !(lhs < rhs) }
}

// MARK: Conversions to machine numbers

extension BinaryInteger {
    public var _lowWord: UInt { words.first ?? 0 }

    public func _truncated<T: _PrimitiveInteger>(to type: T.Type) -> T { T._assembled(from: self) }
    public func _converted<T: _PrimitiveInteger>(to type: T.Type) -> T { T._checked(self) }
    public func _clamped<T: _PrimitiveInteger>(to type: T.Type) -> T { T._nearest(to: self) }

    public func _rounded<T: _PrimitiveFloat>(to type: T.Type) -> T {
        // Keeps the top two words. A set lowest bit stands for all that was dropped, which rounds the same.
        var top: UInt128 = 0
        var significantWords = 0
        var position = 0
        let allWords = magnitude.words
        for word in allWords {
            position += 1
            if word != 0 { significantWords = position }
        }
        position = 0
        for word in allWords.prefix(significantWords) {
            let dropped = position >= 2 && UInt(truncatingIfNeeded: top) != 0
            top = top >> 64 | UInt128(word) << 64 | (dropped ? 1 : 0)
            position += 1
        }
        // Halving first keeps a narrow float from overflowing before it is scaled.
        let significand: T = Builtin.convert(top >> 1 | top & 1)
        return T(
            sign: _isNegative ? .minus : .plus, exponent: 64 * (significantWords - 2) + 1, significand: significand)
    }
}
