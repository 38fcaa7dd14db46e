// Lane-by-lane comparison and arithmetic. A scalar operand stands for a vector that repeats it.

extension SIMD {
    @inline(__always) public static func .== (a: Self, b: Self) -> _Mask { _Mask(_lanes: { a[$0] == b[$0] }) }
    @_transparent public static func .== (a: Self, b: Scalar) -> _Mask { a .== Self(repeating: b) }
    @_transparent public static func .== (a: Scalar, b: Self) -> _Mask { Self(repeating: a) .== b }

    @inline(__always) public static func .!= (a: Self, b: Self) -> _Mask { _Mask(_lanes: { a[$0] != b[$0] }) }
    @_transparent public static func .!= (a: Self, b: Scalar) -> _Mask { a .!= Self(repeating: b) }
    @_transparent public static func .!= (a: Scalar, b: Self) -> _Mask { Self(repeating: a) .!= b }
}

extension SIMD where Scalar: Comparable {
    @inline(__always) public static func .< (a: Self, b: Self) -> _Mask { _Mask(_lanes: { a[$0] < b[$0] }) }
    @_transparent public static func .< (a: Self, b: Scalar) -> _Mask { a .< Self(repeating: b) }
    @_transparent public static func .< (a: Scalar, b: Self) -> _Mask { Self(repeating: a) .< b }

    @inline(__always) public static func .<= (a: Self, b: Self) -> _Mask { _Mask(_lanes: { a[$0] <= b[$0] }) }
    @_transparent public static func .<= (a: Self, b: Scalar) -> _Mask { a .<= Self(repeating: b) }
    @_transparent public static func .<= (a: Scalar, b: Self) -> _Mask { Self(repeating: a) .<= b }

    @inline(__always) public static func .> (a: Self, b: Self) -> _Mask { _Mask(_lanes: { a[$0] > b[$0] }) }
    @_transparent public static func .> (a: Self, b: Scalar) -> _Mask { a .> Self(repeating: b) }
    @_transparent public static func .> (a: Scalar, b: Self) -> _Mask { Self(repeating: a) .> b }

    @inline(__always) public static func .>= (a: Self, b: Self) -> _Mask { _Mask(_lanes: { a[$0] >= b[$0] }) }
    @_transparent public static func .>= (a: Self, b: Scalar) -> _Mask { a .>= Self(repeating: b) }
    @_transparent public static func .>= (a: Scalar, b: Self) -> _Mask { Self(repeating: a) .>= b }

    @inline(__always) public func min() -> Scalar { _reduced { Swift.min($0, $1) } }
    @inline(__always) public func max() -> Scalar { _reduced { Swift.max($0, $1) } }

    @inline(__always) public func clamped(lowerBound: Self, upperBound: Self) -> Self {
        pointwiseMin(upperBound, pointwiseMax(lowerBound, self))
    }

    @inline(__always) public mutating func clamp(lowerBound: Self, upperBound: Self) {
        self = clamped(lowerBound: lowerBound, upperBound: upperBound)
    }
}

/// A lane that is a NaN gives way to the other.
@inline(__always) public func pointwiseMin<T: SIMD>(_ a: T, _ b: T) -> T where T.Scalar: Comparable {
    T(_lanes: { b[$0] < a[$0] || a[$0] != a[$0] ? b[$0] : a[$0] })
}

@inline(__always) public func pointwiseMax<T: SIMD>(_ a: T, _ b: T) -> T where T.Scalar: Comparable {
    T(_lanes: { b[$0] >= a[$0] || a[$0] != a[$0] ? b[$0] : a[$0] })
}

extension SIMD where Scalar: Numeric {
    @_transparent public static var zero: Self { Self() }
    @_transparent public static var one: Self { Self(repeating: 1) }
}

// MARK: Integers

extension SIMD where Scalar: FixedWidthInteger {
    @inline(__always) public static func &+ (a: Self, b: Self) -> Self { Self(_lanes: { a[$0] &+ b[$0] }) }
    @_transparent public static func &+ (a: Self, b: Scalar) -> Self { a &+ Self(repeating: b) }
    @_transparent public static func &+ (a: Scalar, b: Self) -> Self { Self(repeating: a) &+ b }
    @_transparent public static func &+= (a: inout Self, b: Self) { a = a &+ b }
    @_transparent public static func &+= (a: inout Self, b: Scalar) { a = a &+ b }

    @inline(__always) public static func &- (a: Self, b: Self) -> Self { Self(_lanes: { a[$0] &- b[$0] }) }
    @_transparent public static func &- (a: Self, b: Scalar) -> Self { a &- Self(repeating: b) }
    @_transparent public static func &- (a: Scalar, b: Self) -> Self { Self(repeating: a) &- b }
    @_transparent public static func &-= (a: inout Self, b: Self) { a = a &- b }
    @_transparent public static func &-= (a: inout Self, b: Scalar) { a = a &- b }

    @inline(__always) public static func &* (a: Self, b: Self) -> Self { Self(_lanes: { a[$0] &* b[$0] }) }
    @_transparent public static func &* (a: Self, b: Scalar) -> Self { a &* Self(repeating: b) }
    @_transparent public static func &* (a: Scalar, b: Self) -> Self { Self(repeating: a) &* b }
    @_transparent public static func &*= (a: inout Self, b: Self) { a = a &* b }
    @_transparent public static func &*= (a: inout Self, b: Scalar) { a = a &* b }

    @inline(__always) public static func / (a: Self, b: Self) -> Self { Self(_lanes: { a[$0] / b[$0] }) }
    @_transparent public static func / (a: Self, b: Scalar) -> Self { a / Self(repeating: b) }
    @_transparent public static func / (a: Scalar, b: Self) -> Self { Self(repeating: a) / b }
    @_transparent public static func /= (a: inout Self, b: Self) { a = a / b }
    @_transparent public static func /= (a: inout Self, b: Scalar) { a = a / b }

    @inline(__always) public static func % (a: Self, b: Self) -> Self { Self(_lanes: { a[$0] % b[$0] }) }
    @_transparent public static func % (a: Self, b: Scalar) -> Self { a % Self(repeating: b) }
    @_transparent public static func % (a: Scalar, b: Self) -> Self { Self(repeating: a) % b }
    @_transparent public static func %= (a: inout Self, b: Self) { a = a % b }
    @_transparent public static func %= (a: inout Self, b: Scalar) { a = a % b }

    @inline(__always) public static func & (a: Self, b: Self) -> Self { Self(_lanes: { a[$0] & b[$0] }) }
    @_transparent public static func & (a: Self, b: Scalar) -> Self { a & Self(repeating: b) }
    @_transparent public static func & (a: Scalar, b: Self) -> Self { Self(repeating: a) & b }
    @_transparent public static func &= (a: inout Self, b: Self) { a = a & b }
    @_transparent public static func &= (a: inout Self, b: Scalar) { a = a & b }

    @inline(__always) public static func | (a: Self, b: Self) -> Self { Self(_lanes: { a[$0] | b[$0] }) }
    @_transparent public static func | (a: Self, b: Scalar) -> Self { a | Self(repeating: b) }
    @_transparent public static func | (a: Scalar, b: Self) -> Self { Self(repeating: a) | b }
    @_transparent public static func |= (a: inout Self, b: Self) { a = a | b }
    @_transparent public static func |= (a: inout Self, b: Scalar) { a = a | b }

    @inline(__always) public static func ^ (a: Self, b: Self) -> Self { Self(_lanes: { a[$0] ^ b[$0] }) }
    @_transparent public static func ^ (a: Self, b: Scalar) -> Self { a ^ Self(repeating: b) }
    @_transparent public static func ^ (a: Scalar, b: Self) -> Self { Self(repeating: a) ^ b }
    @_transparent public static func ^= (a: inout Self, b: Self) { a = a ^ b }
    @_transparent public static func ^= (a: inout Self, b: Scalar) { a = a ^ b }

    @inline(__always) public static func &<< (a: Self, b: Self) -> Self { Self(_lanes: { a[$0] &<< b[$0] }) }
    @_transparent public static func &<< (a: Self, b: Scalar) -> Self { a &<< Self(repeating: b) }
    @_transparent public static func &<< (a: Scalar, b: Self) -> Self { Self(repeating: a) &<< b }
    @_transparent public static func &<<= (a: inout Self, b: Self) { a = a &<< b }
    @_transparent public static func &<<= (a: inout Self, b: Scalar) { a = a &<< b }

    @inline(__always) public static func &>> (a: Self, b: Self) -> Self { Self(_lanes: { a[$0] &>> b[$0] }) }
    @_transparent public static func &>> (a: Self, b: Scalar) -> Self { a &>> Self(repeating: b) }
    @_transparent public static func &>> (a: Scalar, b: Self) -> Self { Self(repeating: a) &>> b }
    @_transparent public static func &>>= (a: inout Self, b: Self) { a = a &>> b }
    @_transparent public static func &>>= (a: inout Self, b: Scalar) { a = a &>> b }

    @inline(__always) public static prefix func ~ (a: Self) -> Self { Self(_lanes: { ~a[$0] }) }
    public var leadingZeroBitCount: Self { Self(_lanes: { Scalar(self[$0].leadingZeroBitCount) }) }
    public var trailingZeroBitCount: Self { Self(_lanes: { Scalar(self[$0].trailingZeroBitCount) }) }
    public var nonzeroBitCount: Self { Self(_lanes: { Scalar(self[$0].nonzeroBitCount) }) }
    @inline(__always) public func wrappedSum() -> Scalar { _reduced { $0 &+ $1 } }
}

extension SIMD where Scalar: FixedWidthInteger {
    public static func random<T: RandomNumberGenerator>(in range: Range<Scalar>, using generator: inout T) -> Self {
        Self(_lanes: { _ in Scalar.random(in: range, using: &generator) })
    }

    public static func random(in range: Range<Scalar>) -> Self { Self(_lanes: { _ in Scalar.random(in: range) }) }

    public static func random<T: RandomNumberGenerator>(in range: ClosedRange<Scalar>, using generator: inout T) -> Self
    {
        Self(_lanes: { _ in Scalar.random(in: range, using: &generator) })
    }

    public static func random(in range: ClosedRange<Scalar>) -> Self { Self(_lanes: { _ in Scalar.random(in: range) }) }
}

// MARK: Floating point

extension SIMD where Scalar: FloatingPoint {
    @inline(__always) public static func + (a: Self, b: Self) -> Self { Self(_lanes: { a[$0] + b[$0] }) }
    @_transparent public static func + (a: Self, b: Scalar) -> Self { a + Self(repeating: b) }
    @_transparent public static func + (a: Scalar, b: Self) -> Self { Self(repeating: a) + b }
    @_transparent public static func += (a: inout Self, b: Self) { a = a + b }
    @_transparent public static func += (a: inout Self, b: Scalar) { a = a + b }

    @inline(__always) public static func - (a: Self, b: Self) -> Self { Self(_lanes: { a[$0] - b[$0] }) }
    @_transparent public static func - (a: Self, b: Scalar) -> Self { a - Self(repeating: b) }
    @_transparent public static func - (a: Scalar, b: Self) -> Self { Self(repeating: a) - b }
    @_transparent public static func -= (a: inout Self, b: Self) { a = a - b }
    @_transparent public static func -= (a: inout Self, b: Scalar) { a = a - b }

    @inline(__always) public static func * (a: Self, b: Self) -> Self { Self(_lanes: { a[$0] * b[$0] }) }
    @_transparent public static func * (a: Self, b: Scalar) -> Self { a * Self(repeating: b) }
    @_transparent public static func * (a: Scalar, b: Self) -> Self { Self(repeating: a) * b }
    @_transparent public static func *= (a: inout Self, b: Self) { a = a * b }
    @_transparent public static func *= (a: inout Self, b: Scalar) { a = a * b }

    @inline(__always) public static func / (a: Self, b: Self) -> Self { Self(_lanes: { a[$0] / b[$0] }) }
    @_transparent public static func / (a: Self, b: Scalar) -> Self { a / Self(repeating: b) }
    @_transparent public static func / (a: Scalar, b: Self) -> Self { Self(repeating: a) / b }
    @_transparent public static func /= (a: inout Self, b: Self) { a = a / b }
    @_transparent public static func /= (a: inout Self, b: Scalar) { a = a / b }

    @inline(__always) public static prefix func - (a: Self) -> Self { 0 - a }
    @inline(__always) public func sum() -> Scalar { _reduced { $0 + $1 } }
    @inline(__always) public func squareRoot() -> Self { Self(_lanes: { self[$0].squareRoot() }) }
    @inline(__always) public mutating func formSquareRoot() { self = squareRoot() }
    public func rounded(_ rule: FloatingPointRoundingRule) -> Self { Self(_lanes: { self[$0].rounded(rule) }) }
    public mutating func round(_ rule: FloatingPointRoundingRule) { self = rounded(rule) }

    public func addingProduct(_ a: Self, _ b: Self) -> Self { Self(_lanes: { self[$0].addingProduct(a[$0], b[$0]) }) }
    public func addingProduct(_ a: Self, _ b: Scalar) -> Self { addingProduct(a, Self(repeating: b)) }
    public func addingProduct(_ a: Scalar, _ b: Self) -> Self { addingProduct(Self(repeating: a), b) }
    public mutating func addProduct(_ a: Self, _ b: Self) { self = addingProduct(a, b) }
    public mutating func addProduct(_ a: Self, _ b: Scalar) { self = addingProduct(a, b) }
    public mutating func addProduct(_ a: Scalar, _ b: Self) { self = addingProduct(a, b) }
}

extension SIMD where Scalar: BinaryFloatingPoint, Scalar.RawSignificand: FixedWidthInteger {
    public static func random<T: RandomNumberGenerator>(in range: Range<Scalar>, using generator: inout T) -> Self {
        Self(_lanes: { _ in Scalar.random(in: range, using: &generator) })
    }

    public static func random(in range: Range<Scalar>) -> Self { Self(_lanes: { _ in Scalar.random(in: range) }) }

    public static func random<T: RandomNumberGenerator>(in range: ClosedRange<Scalar>, using generator: inout T) -> Self
    {
        Self(_lanes: { _ in Scalar.random(in: range, using: &generator) })
    }

    public static func random(in range: ClosedRange<Scalar>) -> Self { Self(_lanes: { _ in Scalar.random(in: range) }) }
}

// MARK: Masks

extension SIMDMask {
    @inline(__always) public static prefix func .! (a: Self) -> Self { Self(_storage: ~a._storage) }

    @inline(__always) public static func .& (a: Self, b: Self) -> Self { Self(_storage: a._storage & b._storage) }
    @_transparent public static func .& (a: Self, b: Bool) -> Self { a .& Self(repeating: b) }
    @_transparent public static func .& (a: Bool, b: Self) -> Self { Self(repeating: a) .& b }
    @_transparent public static func .&= (a: inout Self, b: Self) { a = a .& b }
    @_transparent public static func .&= (a: inout Self, b: Bool) { a = a .& b }

    @inline(__always) public static func .| (a: Self, b: Self) -> Self { Self(_storage: a._storage | b._storage) }
    @_transparent public static func .| (a: Self, b: Bool) -> Self { a .| Self(repeating: b) }
    @_transparent public static func .| (a: Bool, b: Self) -> Self { Self(repeating: a) .| b }
    @_transparent public static func .|= (a: inout Self, b: Self) { a = a .| b }
    @_transparent public static func .|= (a: inout Self, b: Bool) { a = a .| b }

    @inline(__always) public static func .^ (a: Self, b: Self) -> Self { Self(_storage: a._storage ^ b._storage) }
    @_transparent public static func .^ (a: Self, b: Bool) -> Self { a .^ Self(repeating: b) }
    @_transparent public static func .^ (a: Bool, b: Self) -> Self { Self(repeating: a) .^ b }
    @_transparent public static func .^= (a: inout Self, b: Self) { a = a .^ b }
    @_transparent public static func .^= (a: inout Self, b: Bool) { a = a .^ b }

    public static func random<T: RandomNumberGenerator>(using generator: inout T) -> Self {
        Self(_lanes: { _ in Bool.random(using: &generator) })
    }

    public static func random() -> Self { Self(_lanes: { _ in Bool.random() }) }
}

@inline(__always) public func any<Storage>(_ mask: SIMDMask<Storage>) -> Bool { mask._storage.min() < 0 }
@inline(__always) public func all<Storage>(_ mask: SIMDMask<Storage>) -> Bool { mask._storage.max() < 0 }
