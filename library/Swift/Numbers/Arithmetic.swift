// The protocols for addition, multiplication, negation and stepping.

public protocol AdditiveArithmetic: Equatable {
    static var zero: Self { get }
    static func + (lhs: Self, rhs: Self) -> Self
    static func - (lhs: Self, rhs: Self) -> Self
    static func += (lhs: inout Self, rhs: Self)
    static func -= (lhs: inout Self, rhs: Self)
}

extension AdditiveArithmetic {
    @_transparent public static func += (lhs: inout Self, rhs: Self) { lhs = lhs + rhs }
    @_transparent public static func -= (lhs: inout Self, rhs: Self) { lhs = lhs - rhs }
    @_transparent public static prefix func + (value: Self) -> Self { value }
}

extension AdditiveArithmetic where Self: ExpressibleByIntegerLiteral {
    @_transparent public static var zero: Self { 0 }
}

public protocol Numeric: AdditiveArithmetic, ExpressibleByIntegerLiteral {
    associatedtype Magnitude: Comparable, Numeric

    init?<T: BinaryInteger>(exactly source: T)
    var magnitude: Magnitude { get }
    static func * (lhs: Self, rhs: Self) -> Self
    static func *= (lhs: inout Self, rhs: Self)
}

public protocol SignedNumeric: Numeric {
    static prefix func - (operand: Self) -> Self
    mutating func negate()

    /// What `abs` calls, so that a machine integer can do without a branch.
    func _absolute(isNegative: Bool) -> Self
}

extension SignedNumeric {
    @_transparent public static prefix func - (operand: Self) -> Self {
        var result = operand
        result.negate()
        return result
    }

    @_transparent public mutating func negate() { self = 0 - self }
    @_transparent public func _absolute(isNegative: Bool) -> Self { isNegative ? -self : self }
}

@_transparent public func abs<T: SignedNumeric & Comparable>(_ x: T) -> T {
    if Builtin.isSameType(T.self, T.Magnitude.self) { return Builtin.bitCast(x.magnitude) }
    return x._absolute(isNegative: x < 0)
}

public protocol Strideable<Stride>: Comparable {
    associatedtype Stride: SignedNumeric, Comparable

    func distance(to other: Self) -> Stride
    func advanced(by n: Stride) -> Self

    /// One step on, where the caller knows that `limit` is greater.
    func _successor(notPast limit: Self) -> Self
    /// Element number `index` of a stride in which `self` is the one before.
    func _step(_ index: Int, from start: Self, by stride: Stride) -> (value: Self, overflow: Bool)
}

extension Strideable {
    public static func == (lhs: Self, rhs: Self) -> Bool { lhs.distance(to: rhs) == 0 }
    public static func < (lhs: Self, rhs: Self) -> Bool { lhs.distance(to: rhs) > 0 }
}
