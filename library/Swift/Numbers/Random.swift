// Uniform random values. A seeded generator gives the draws that it gives with swiftc's library.

public protocol RandomNumberGenerator {
    mutating func next() -> UInt64
}

extension RandomNumberGenerator {
    public mutating func next<T: FixedWidthInteger & UnsignedInteger>() -> T { _draw(T.self) }

    /// Takes the high half of a draw times the bound, and draws again in the few cases that would bias it.
    public mutating func next<T: FixedWidthInteger & UnsignedInteger>(upperBound: T) -> T {
        Builtin.trapIf(upperBound == 0, "upperBound cannot be zero.")
        var product = _draw(T.self).multipliedFullWidth(by: upperBound)
        if product.low < upperBound.magnitude {
            let threshold: T = (T.zero &- upperBound) % upperBound
            while product.low < threshold.magnitude { product = _draw(T.self).multipliedFullWidth(by: upperBound) }
        }
        return product.high
    }

    /// One word for every 64 bits, least significant first.
    @inline(__always) mutating func _draw<T: FixedWidthInteger>(_ type: T.Type) -> T {
        let lowest: UInt64 = next()
        var value = T(truncatingIfNeeded: lowest)
        var position = 64
        while position < T.bitWidth {
            let word: UInt64 = next()
            value |= T(truncatingIfNeeded: word) &<< position
            position &+= 64
        }
        return value
    }
}

public struct SystemRandomNumberGenerator: RandomNumberGenerator, Sendable {
    public init() {}

    public mutating func next() -> UInt64 { _randomBits() }
}

extension Bool {
    public static func random<T: RandomNumberGenerator>(using generator: inout T) -> Bool {
        generator._draw(UInt64.self) & 0x2_0000 == 0
    }

    public static func random() -> Bool {
        var generator = SystemRandomNumberGenerator()
        return random(using: &generator)
    }
}

extension FixedWidthInteger {
    public static func random<T: RandomNumberGenerator>(in range: Range<Self>, using generator: inout T) -> Self {
        Builtin.trapIf(range.isEmpty, "Can't get random value with an empty range")
        let count = Magnitude(truncatingIfNeeded: range.upperBound &- range.lowerBound)
        return range.lowerBound &+ Self(truncatingIfNeeded: generator.next(upperBound: count))
    }

    public static func random<T: RandomNumberGenerator>(in range: ClosedRange<Self>, using generator: inout T) -> Self {
        let span = Magnitude(truncatingIfNeeded: range.upperBound &- range.lowerBound)
        if span == Magnitude.max { return generator._draw(Self.self) }
        return range.lowerBound &+ Self(truncatingIfNeeded: generator.next(upperBound: span &+ 1))
    }

    public static func random(in range: Range<Self>) -> Self {
        var generator = SystemRandomNumberGenerator()
        return random(in: range, using: &generator)
    }

    public static func random(in range: ClosedRange<Self>) -> Self {
        var generator = SystemRandomNumberGenerator()
        return random(in: range, using: &generator)
    }
}

extension BinaryFloatingPoint where RawSignificand: FixedWidthInteger {
    public static func random<T: RandomNumberGenerator>(in range: Range<Self>, using generator: inout T) -> Self {
        Builtin.trapIf(range.isEmpty, "Can't get random value with an empty range")
        while true {
            let step: RawSignificand = generator._draw(RawSignificand.self) & (Self._randomStepCount &- 1)
            let value = _interpolated(from: range.lowerBound, to: range.upperBound, step: step)
            if value != range.upperBound { return value }
        }
    }

    public static func random<T: RandomNumberGenerator>(in range: ClosedRange<Self>, using generator: inout T) -> Self {
        let step: RawSignificand = generator.next(upperBound: Self._randomStepCount &+ 1)
        let value = _interpolated(from: range.lowerBound, to: range.upperBound, step: step)
        return step == Self._randomStepCount ? range.upperBound : value
    }

    public static func random(in range: Range<Self>) -> Self {
        var generator = SystemRandomNumberGenerator()
        return random(in: range, using: &generator)
    }

    public static func random(in range: ClosedRange<Self>) -> Self {
        var generator = SystemRandomNumberGenerator()
        return random(in: range, using: &generator)
    }

    /// A range is cut into as many equal steps as the significand can count.
    static var _randomStepCount: RawSignificand { (1 as RawSignificand) << (Self.significandBitCount + 1) }

    static func _interpolated(from low: Self, to high: Self, step: RawSignificand) -> Self {
        let length: Self = high - low
        Builtin.trapIf(!length.isFinite, "There is no uniform distribution on an infinite range")
        let fraction: Self = Self(step) * (Self.ulpOfOne / 2)
        return length * fraction + low
    }
}
