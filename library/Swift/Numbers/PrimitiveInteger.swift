// The machine's integers, written once. Each operation is a builtin with at most a few checks, and
// every condition that depends only on the types folds away when the function is specialized.

public protocol _PrimitiveInteger: FixedWidthInteger, _ExpressibleByBuiltinIntegerLiteral, CVarArg, Sendable,
    BitwiseCopyable
{}

public protocol _PrimitiveSignedInteger: _PrimitiveInteger, SignedInteger {}
public protocol _PrimitiveUnsignedInteger: _PrimitiveInteger, UnsignedInteger {}

extension _PrimitiveSignedInteger {
    @_transparent public static var max: Self { Builtin.not(Self.min) }

    @_transparent public static var min: Self {
        let topBit: Self = Builtin.convert(Builtin.subtract(Self.bitWidth, 1))
        return Builtin.shiftLeft(Builtin.convert(1 as Int), topBit)
    }

    @_transparent public var magnitude: Magnitude {
        let absolute: Self = Builtin.less(self, Self.zero) ? Builtin.negate(self) : self
        return Builtin.convert(absolute)
    }

    @_transparent public static prefix func - (operand: Self) -> Self { Builtin.checkedSubtract(Self.zero, operand) }

    @_transparent public func _absolute(isNegative: Bool) -> Self {
        Builtin.trapIf(Builtin.equal(self, Self.min), "arithmetic overflow")
        return isNegative ? Builtin.negate(self) : self
    }
}

extension _PrimitiveUnsignedInteger {
    @_transparent public static var max: Self { Builtin.not(Self.zero) }
    @_transparent public static var min: Self { Self.zero }
}

// MARK: Comparison and hashing

extension _PrimitiveInteger {
    @_transparent public init(integerLiteral value: Self) { self = value }
    @_transparent public static var zero: Self { Builtin.convert(0 as Int) }

    @_transparent public static func == (lhs: Self, rhs: Self) -> Bool { Builtin.equal(lhs, rhs) }
    @_transparent public static func != (lhs: Self, rhs: Self) -> Bool { Builtin.not(Builtin.equal(lhs, rhs)) }
    @_transparent public static func < (lhs: Self, rhs: Self) -> Bool { Builtin.less(lhs, rhs) }
    @_transparent public static func <= (lhs: Self, rhs: Self) -> Bool { Builtin.lessOrEqual(lhs, rhs) }
    @_transparent public static func > (lhs: Self, rhs: Self) -> Bool { Builtin.less(rhs, lhs) }
    @_transparent public static func >= (lhs: Self, rhs: Self) -> Bool { Builtin.lessOrEqual(rhs, lhs) }

    @inline(__always) public func hash(into hasher: inout Hasher) {
        let bits: Magnitude = Builtin.convert(self)
        if Builtin.isSameType(Magnitude.self, UInt128.self) {
            hasher._combine(Builtin.convert(bits), byteCount: 8)
            hasher._combine(Builtin.convert(_highWord), byteCount: 8)
        } else {
            hasher._combine(Builtin.convert(bits), byteCount: Builtin.size(Self.self))
        }
    }
}

// MARK: Arithmetic

extension _PrimitiveInteger {
    @_transparent public static func + (lhs: Self, rhs: Self) -> Self { Builtin.checkedAdd(lhs, rhs) }
    @_transparent public static func - (lhs: Self, rhs: Self) -> Self { Builtin.checkedSubtract(lhs, rhs) }
    @_transparent public static func * (lhs: Self, rhs: Self) -> Self { Builtin.checkedMultiply(lhs, rhs) }
    @_transparent public static func &+ (lhs: Self, rhs: Self) -> Self { Builtin.add(lhs, rhs) }
    @_transparent public static func &- (lhs: Self, rhs: Self) -> Self { Builtin.subtract(lhs, rhs) }
    @_transparent public static func &* (lhs: Self, rhs: Self) -> Self { Builtin.multiply(lhs, rhs) }

    @_transparent public static func / (lhs: Self, rhs: Self) -> Self {
        Builtin.trapIf(Builtin.equal(rhs, Self.zero), "Division by zero")
        Builtin.trapIf(lhs._overflows(dividedBy: rhs), "Division results in an overflow")
        return Builtin.divide(lhs, rhs)
    }

    @_transparent public static func % (lhs: Self, rhs: Self) -> Self {
        Builtin.trapIf(Builtin.equal(rhs, Self.zero), "Division by zero in remainder operation")
        Builtin.trapIf(lhs._overflows(dividedBy: rhs), "Division results in an overflow in remainder operation")
        return Builtin.remainder(lhs, rhs)
    }

    @_transparent func _overflows(dividedBy divisor: Self) -> Bool {
        if Builtin.isSameType(Self.self, Magnitude.self) { return false }
        return Builtin.and(Builtin.equal(divisor, Builtin.not(Self.zero)), Builtin.equal(self, Self.min))
    }

    @_transparent public static func += (lhs: inout Self, rhs: Self) { lhs = Builtin.checkedAdd(lhs, rhs) }
    @_transparent public static func -= (lhs: inout Self, rhs: Self) { lhs = Builtin.checkedSubtract(lhs, rhs) }
    @_transparent public static func *= (lhs: inout Self, rhs: Self) { lhs = Builtin.checkedMultiply(lhs, rhs) }
    @_transparent public static func /= (lhs: inout Self, rhs: Self) { lhs = lhs / rhs }
    @_transparent public static func %= (lhs: inout Self, rhs: Self) { lhs = lhs % rhs }
    @_transparent public static func &+= (lhs: inout Self, rhs: Self) { lhs = Builtin.add(lhs, rhs) }
    @_transparent public static func &-= (lhs: inout Self, rhs: Self) { lhs = Builtin.subtract(lhs, rhs) }
    @_transparent public static func &*= (lhs: inout Self, rhs: Self) { lhs = Builtin.multiply(lhs, rhs) }

    @_transparent public func addingReportingOverflow(_ rhs: Self) -> (partialValue: Self, overflow: Bool) {
        Builtin.addWithOverflow(self, rhs)
    }

    @_transparent public func subtractingReportingOverflow(_ rhs: Self) -> (partialValue: Self, overflow: Bool) {
        Builtin.subtractWithOverflow(self, rhs)
    }

    @_transparent public func multipliedReportingOverflow(by rhs: Self) -> (partialValue: Self, overflow: Bool) {
        Builtin.multiplyWithOverflow(self, rhs)
    }

    public func dividedReportingOverflow(by rhs: Self) -> (partialValue: Self, overflow: Bool) {
        if rhs == Self.zero || _overflows(dividedBy: rhs) { return (self, true) }
        return (Builtin.divide(self, rhs), false)
    }

    public func remainderReportingOverflow(dividingBy rhs: Self) -> (partialValue: Self, overflow: Bool) {
        if rhs == Self.zero { return (self, true) }
        if _overflows(dividedBy: rhs) { return (Self.zero, true) }
        return (Builtin.remainder(self, rhs), false)
    }

    @inline(__always) public func multipliedFullWidth(by other: Self) -> (high: Self, low: Magnitude) {
        if Builtin.isSameType(Magnitude.self, UInt128.self) { return _multipliedByHalves(other) }
        let product: UInt128 = Builtin.multiply(Builtin.convert(self), Builtin.convert(other))
        let high: UInt128 = Builtin.shiftRight(product, Builtin.convert(Self.bitWidth))
        return (Builtin.convert(high), Builtin.convert(product))
    }

    public func dividingFullWidth(_ dividend: (high: Self, low: Magnitude)) -> (quotient: Self, remainder: Self) {
        if Builtin.isSameType(Magnitude.self, UInt128.self) { return _dividingBitByBit(dividend.high, dividend.low) }
        if Self.isSigned { return _dividing(dividend.high, dividend.low, as: Int128.self) }
        return _dividing(dividend.high, dividend.low, as: UInt128.self)
    }

    func _dividing<Wide: _PrimitiveInteger>(
        _ high: Self, _ low: Magnitude, as type: Wide.Type
    ) -> (quotient: Self, remainder: Self) {
        let dividend: Wide = Wide(truncatingIfNeeded: high) << Self.bitWidth | Wide(truncatingIfNeeded: low)
        let divisor = Wide(truncatingIfNeeded: self)
        let quotient: Wide = dividend / divisor
        let narrow = Self(truncatingIfNeeded: quotient)
        Builtin.trapIf(Wide(truncatingIfNeeded: narrow) != quotient, "Quotient is not representable")
        return (narrow, Self(truncatingIfNeeded: dividend &- quotient &* divisor))
    }
}

// MARK: Bits

extension _PrimitiveInteger {
    @_transparent public static var bitWidth: Int { Builtin.multiply(Builtin.size(Self.self), 8) }

    @_transparent public var leadingZeroBitCount: Int { Builtin.convert(Builtin.leadingZeros(self)) }
    @_transparent public var trailingZeroBitCount: Int { Builtin.convert(Builtin.trailingZeros(self)) }
    @_transparent public var nonzeroBitCount: Int { Builtin.convert(Builtin.populationCount(self)) }

    @_transparent public var byteSwapped: Self {
        if Builtin.isSameType(Magnitude.self, UInt8.self) { return self }
        return Builtin.byteSwap(self)
    }

    public var words: _IntegerWords { _IntegerWords(self) }

    @_transparent var _highWord: UInt {
        let wide: UInt128 = Builtin.convert(self)
        return Builtin.convert(Builtin.shiftRight(wide, 64))
    }

    @_transparent public static prefix func ~ (x: Self) -> Self { Builtin.not(x) }
    @_transparent public static func & (lhs: Self, rhs: Self) -> Self { Builtin.and(lhs, rhs) }
    @_transparent public static func | (lhs: Self, rhs: Self) -> Self { Builtin.or(lhs, rhs) }
    @_transparent public static func ^ (lhs: Self, rhs: Self) -> Self { Builtin.xor(lhs, rhs) }
    @_transparent public static func &= (lhs: inout Self, rhs: Self) { lhs = Builtin.and(lhs, rhs) }
    @_transparent public static func |= (lhs: inout Self, rhs: Self) { lhs = Builtin.or(lhs, rhs) }
    @_transparent public static func ^= (lhs: inout Self, rhs: Self) { lhs = Builtin.xor(lhs, rhs) }

    @_transparent static var _shiftMask: Self { Builtin.convert(Builtin.subtract(Self.bitWidth, 1)) }

    @_transparent public static func &<< (lhs: Self, rhs: Self) -> Self {
        Builtin.shiftLeft(lhs, Builtin.and(rhs, Self._shiftMask))
    }

    @_transparent public static func &>> (lhs: Self, rhs: Self) -> Self {
        Builtin.shiftRight(lhs, Builtin.and(rhs, Self._shiftMask))
    }

    @_transparent public static func << <Other: BinaryInteger>(lhs: Self, rhs: Other) -> Self {
        let amount = rhs._clamped(to: Int.self)
        if Self._isPlainShift(amount) { return Builtin.shiftLeft(lhs, Builtin.convert(amount)) }
        return lhs._overshifted(by: amount, toLeft: true)
    }

    @_transparent public static func >> <Other: BinaryInteger>(lhs: Self, rhs: Other) -> Self {
        let amount = rhs._clamped(to: Int.self)
        if Self._isPlainShift(amount) { return Builtin.shiftRight(lhs, Builtin.convert(amount)) }
        return lhs._overshifted(by: amount, toLeft: false)
    }

    @_transparent static func _isPlainShift(_ amount: Int) -> Bool {
        let distance: UInt = Builtin.convert(amount)
        return Builtin.less(distance, Builtin.convert(Self.bitWidth))
    }

    /// A shift by an amount that is negative or at least the width.
    func _overshifted(by amount: Int, toLeft: Bool) -> Self {
        _shifted(by: amount.magnitude, toLeft: toLeft == (amount >= 0))
    }

    @_transparent public static func &<<= (lhs: inout Self, rhs: Self) { lhs = lhs &<< rhs }
    @_transparent public static func &>>= (lhs: inout Self, rhs: Self) { lhs = lhs &>> rhs }
    @_transparent public static func <<= <Other: BinaryInteger>(lhs: inout Self, rhs: Other) { lhs = lhs << rhs }
    @_transparent public static func >>= <Other: BinaryInteger>(lhs: inout Self, rhs: Other) { lhs = lhs >> rhs }
}

// MARK: Conversions

extension _PrimitiveInteger {
    @_transparent public init<T: BinaryInteger>(_ source: T) { self = source._converted(to: Self.self) }
    @_transparent public init<T: BinaryInteger>(truncatingIfNeeded source: T) {
        self = source._truncated(to: Self.self)
    }
    @_transparent public init<T: BinaryInteger>(clamping source: T) { self = source._clamped(to: Self.self) }
    @_transparent public init<T: BinaryFloatingPoint>(_ source: T) { self = source._wholePart(as: Self.self) }
    @_transparent public init(_truncatingBits bits: UInt) { self = Builtin.convert(bits) }

    @_transparent public func _truncated<T: _PrimitiveInteger>(to type: T.Type) -> T { Builtin.convert(self) }
    @_transparent public func _rounded<T: _PrimitiveFloat>(to type: T.Type) -> T { Builtin.convert(self) }

    @_transparent public func _converted<T: _PrimitiveInteger>(to type: T.Type) -> T {
        if Builtin.isSameType(T.self, T.Magnitude.self) {
            Builtin.trapIf(_isBelow(T.self), "Negative value is not representable")
        } else {
            Builtin.trapIf(_isBelow(T.self), "Not enough bits to represent a signed value")
        }
        Builtin.trapIf(_isAbove(T.self), "Not enough bits to represent the passed value")
        return Builtin.convert(self)
    }

    @_transparent public func _clamped<T: _PrimitiveInteger>(to type: T.Type) -> T {
        if Builtin.isSameType(Self.self, T.self) { return Builtin.convert(self) }
        if _isBelow(T.self) { return T.min }
        if _isAbove(T.self) { return T.max }
        return Builtin.convert(self)
    }

    @_transparent func _isBelow<T: _PrimitiveInteger>(_ type: T.Type) -> Bool {
        if Builtin.isSameType(Self.self, Magnitude.self) { return false }
        if Builtin.isSameType(T.self, T.Magnitude.self) { return Builtin.less(self, Self.zero) }
        if Builtin.lessOrEqual(Builtin.size(Self.self), Builtin.size(T.self)) { return false }
        return Builtin.less(self, Builtin.convert(T.min))
    }

    @_transparent func _isAbove<T: _PrimitiveInteger>(_ type: T.Type) -> Bool {
        if Builtin.lessOrEqual(Self._valueBitCount, T._valueBitCount) { return false }
        return Builtin.less(Builtin.convert(T.max), self)
    }

    /// The width without the sign.
    @_transparent static var _valueBitCount: Int {
        if Builtin.isSameType(Self.self, Magnitude.self) { return Self.bitWidth }
        return Builtin.subtract(Self.bitWidth, 1)
    }
}

// MARK: Stepping

extension _PrimitiveInteger {
    @_transparent public func distance(to other: Self) -> Int {
        if Builtin.isSameType(Self.self, Int.self) {
            return Builtin.checkedSubtract(Builtin.convert(other), Builtin.convert(self))
        }
        let span: Magnitude = Builtin.convert(self < other ? other &- self : self &- other)
        return _distance(spanning: span, isForward: self < other)
    }

    @_transparent public func advanced(by n: Int) -> Self {
        if Builtin.isSameType(Self.self, Int.self) { return Builtin.checkedAdd(self, Builtin.convert(n)) }
        let result = _step(1, from: self, by: n)
        Builtin.trapIf(result.overflow, "arithmetic overflow")
        return result.value
    }
}

/// The words of a machine integer.
public struct _IntegerWords: RandomAccessCollection {
    public typealias Element = UInt
    public typealias Index = Int
    public typealias Indices = Range<Int>
    public typealias SubSequence = Slice<_IntegerWords>
    public typealias Iterator = IndexingIterator<_IntegerWords>

    let _low: UInt
    let _high: UInt
    public let endIndex: Int

    public init<T: _PrimitiveInteger>(_ value: T) {
        _low = Builtin.convert(value)
        _high = value._highWord
        endIndex = T.bitWidth > 64 ? 2 : 1
    }

    public var startIndex: Int { 0 }

    public subscript(position: Int) -> UInt {
        Builtin.trapIf(position < 0 || position >= endIndex, "Word index out of range")
        return position == 0 ? _low : _high
    }
}
