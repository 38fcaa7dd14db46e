// The floating-point protocols, and the defaults that a conforming type gets.

public enum FloatingPointSign: Int, Sendable {
    case plus
    case minus
}

public enum FloatingPointRoundingRule: Hashable, Sendable {
    case toNearestOrAwayFromZero, toNearestOrEven, up, down, towardZero, awayFromZero
}

public enum FloatingPointClassification: Hashable, Sendable {
    case signalingNaN, quietNaN
    case negativeInfinity, negativeNormal, negativeSubnormal, negativeZero
    case positiveZero, positiveSubnormal, positiveNormal, positiveInfinity
}

public protocol FloatingPoint: SignedNumeric, Strideable, Hashable where Magnitude == Self {
    associatedtype Exponent: SignedInteger

    init(sign: FloatingPointSign, exponent: Exponent, significand: Self)
    init(signOf: Self, magnitudeOf: Self)
    init(_ value: Int)
    init<Source: BinaryInteger>(_ value: Source)

    static var radix: Int { get }
    static var nan: Self { get }
    static var signalingNaN: Self { get }
    static var infinity: Self { get }
    static var greatestFiniteMagnitude: Self { get }
    static var pi: Self { get }
    static var ulpOfOne: Self { get }
    static var leastNormalMagnitude: Self { get }
    static var leastNonzeroMagnitude: Self { get }

    var sign: FloatingPointSign { get }
    var exponent: Exponent { get }
    var significand: Self { get }
    var ulp: Self { get }
    var nextUp: Self { get }
    var nextDown: Self { get }
    var isNormal: Bool { get }
    var isFinite: Bool { get }
    var isZero: Bool { get }
    var isSubnormal: Bool { get }
    var isInfinite: Bool { get }
    var isNaN: Bool { get }
    var isSignalingNaN: Bool { get }
    var isCanonical: Bool { get }
    var floatingPointClass: FloatingPointClassification { get }

    static func / (lhs: Self, rhs: Self) -> Self
    static func /= (lhs: inout Self, rhs: Self)
    static func minimum(_ x: Self, _ y: Self) -> Self
    static func maximum(_ x: Self, _ y: Self) -> Self
    static func minimumMagnitude(_ x: Self, _ y: Self) -> Self
    static func maximumMagnitude(_ x: Self, _ y: Self) -> Self

    func remainder(dividingBy other: Self) -> Self
    func truncatingRemainder(dividingBy other: Self) -> Self
    func squareRoot() -> Self
    func addingProduct(_ lhs: Self, _ rhs: Self) -> Self
    func rounded(_ rule: FloatingPointRoundingRule) -> Self
    mutating func formRemainder(dividingBy other: Self)
    mutating func formTruncatingRemainder(dividingBy other: Self)
    mutating func formSquareRoot()
    mutating func addProduct(_ lhs: Self, _ rhs: Self)
    mutating func round(_ rule: FloatingPointRoundingRule)

    func isEqual(to other: Self) -> Bool
    func isLess(than other: Self) -> Bool
    func isLessThanOrEqualTo(_ other: Self) -> Bool
    func isTotallyOrdered(belowOrEqualTo other: Self) -> Bool
}

extension FloatingPoint {
    public static func == (lhs: Self, rhs: Self) -> Bool { lhs.isEqual(to: rhs) }
    public static func < (lhs: Self, rhs: Self) -> Bool { lhs.isLess(than: rhs) }
    public static func <= (lhs: Self, rhs: Self) -> Bool { lhs.isLessThanOrEqualTo(rhs) }
    public static func > (lhs: Self, rhs: Self) -> Bool { rhs.isLess(than: lhs) }
    public static func >= (lhs: Self, rhs: Self) -> Bool { rhs.isLessThanOrEqualTo(lhs) }

    public static var ulpOfOne: Self { (1 as Self).ulp }
    public var nextDown: Self { -(-self).nextUp }

    @_transparent public func rounded() -> Self { rounded(.toNearestOrAwayFromZero) }
    @_transparent public mutating func round() { round(.toNearestOrAwayFromZero) }

    @_transparent public func rounded(_ rule: FloatingPointRoundingRule) -> Self {
        var result = self
        result.round(rule)
        return result
    }

    @_transparent public func remainder(dividingBy other: Self) -> Self {
        var result = self
        result.formRemainder(dividingBy: other)
        return result
    }

    @_transparent public func truncatingRemainder(dividingBy other: Self) -> Self {
        var result = self
        result.formTruncatingRemainder(dividingBy: other)
        return result
    }

    @_transparent public func squareRoot() -> Self {
        var result = self
        result.formSquareRoot()
        return result
    }

    @_transparent public func addingProduct(_ lhs: Self, _ rhs: Self) -> Self {
        var result = self
        result.addProduct(lhs, rhs)
        return result
    }

    // These four pass over a quiet NaN.
    public static func minimum(_ x: Self, _ y: Self) -> Self { x <= y || y.isNaN ? x : y }
    public static func maximum(_ x: Self, _ y: Self) -> Self { x > y || y.isNaN ? x : y }
    public static func minimumMagnitude(_ x: Self, _ y: Self) -> Self { x.magnitude <= y.magnitude || y.isNaN ? x : y }
    public static func maximumMagnitude(_ x: Self, _ y: Self) -> Self { x.magnitude > y.magnitude || y.isNaN ? x : y }

    public var floatingPointClass: FloatingPointClassification {
        if isSignalingNaN { return .signalingNaN }
        if isNaN { return .quietNaN }
        let isNegative = sign == FloatingPointSign.minus
        if isInfinite { return isNegative ? .negativeInfinity : .positiveInfinity }
        if isNormal { return isNegative ? .negativeNormal : .positiveNormal }
        if isSubnormal { return isNegative ? .negativeSubnormal : .positiveSubnormal }
        return isNegative ? .negativeZero : .positiveZero
    }
}

public protocol BinaryFloatingPoint: FloatingPoint, ExpressibleByFloatLiteral {
    associatedtype RawSignificand: UnsignedInteger
    associatedtype RawExponent: UnsignedInteger

    init(sign: FloatingPointSign, exponentBitPattern: RawExponent, significandBitPattern: RawSignificand)
    init(_ value: Float)
    init(_ value: Double)
    init<Source: BinaryFloatingPoint>(_ value: Source)
    init?<Source: BinaryFloatingPoint>(exactly value: Source)

    static var exponentBitCount: Int { get }
    static var significandBitCount: Int { get }

    var exponentBitPattern: RawExponent { get }
    var significandBitPattern: RawSignificand { get }
    var binade: Self { get }
    var significandWidth: Int { get }

    // A conversion to a machine number asks the source, which takes one instruction if it is one too.
    func _rounded<T: _PrimitiveFloat>(to type: T.Type) -> T
    func _wholePart<T: _PrimitiveInteger>(as type: T.Type) -> T
}

extension BinaryFloatingPoint {
    @_transparent public static var radix: Int { 2 }

    public init(signOf: Self, magnitudeOf: Self) {
        self.init(
            sign: signOf.sign, exponentBitPattern: magnitudeOf.exponentBitPattern,
            significandBitPattern: magnitudeOf.significandBitPattern)
    }

    public init<Source: BinaryInteger>(_ value: Source) { self.init(value._rounded(to: Double.self)) }
    public init<Source: BinaryFloatingPoint>(_ value: Source) { self.init(value._rounded(to: Double.self)) }

    public init?<Source: BinaryInteger>(exactly value: Source) {
        self.init(value)
        guard let back = Source(exactly: self), back == value else { return nil }
    }

    public init?<Source: BinaryFloatingPoint>(exactly value: Source) {
        self.init(value)
        if Source(self) != value { return nil }
    }

    public func isTotallyOrdered(belowOrEqualTo other: Self) -> Bool {
        let isNegative = sign == FloatingPointSign.minus
        if sign != other.sign { return isNegative }
        if exponentBitPattern != other.exponentBitPattern {
            return (exponentBitPattern < other.exponentBitPattern) != isNegative
        }
        if significandBitPattern == other.significandBitPattern { return true }
        return (significandBitPattern < other.significandBitPattern) != isNegative
    }

    public func _rounded<T: _PrimitiveFloat>(to type: T.Type) -> T {
        if isNaN { return T.nan }
        if isInfinite || isZero { return T(sign: sign, exponent: 0, significand: isZero ? T.zero : T.infinity) }
        let fraction = T(
            sign: .plus, exponent: -Self.significandBitCount, significand: T(significand.significandBitPattern))
        return T(sign: sign, exponent: Int(clamping: exponent), significand: 1 + fraction)
    }

    public func _wholePart<T: _PrimitiveInteger>(as type: T.Type) -> T { T._checkedWholePart(of: self) }
}
