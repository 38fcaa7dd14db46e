// Lengths of time, counted in attoseconds.

public protocol DurationProtocol: Comparable, AdditiveArithmetic, Sendable {
    static func * (lhs: Self, rhs: Int) -> Self
    static func / (lhs: Self, rhs: Int) -> Self
    static func / (lhs: Self, rhs: Self) -> Double
    static func *= (lhs: inout Self, rhs: Int)
    static func /= (lhs: inout Self, rhs: Int)
}

extension DurationProtocol {
    public static func *= (lhs: inout Self, rhs: Int) { lhs = lhs * rhs }
    public static func /= (lhs: inout Self, rhs: Int) { lhs = lhs / rhs }
}

public protocol InstantProtocol<Duration>: Comparable, Hashable, Sendable {
    associatedtype Duration: DurationProtocol

    func advanced(by duration: Duration) -> Self
    func duration(to other: Self) -> Duration
}

public struct Duration: DurationProtocol, Hashable {
    // Two words, because an Int128 would double the alignment.
    let _low: UInt64
    let _high: Int64

    static var _perSecond: Int128 { 1_000_000_000_000_000_000 }

    public init(attoseconds: Int128) {
        _low = UInt64(truncatingIfNeeded: attoseconds)
        _high = Int64(truncatingIfNeeded: attoseconds >> 64)
    }

    public init(secondsComponent: Int64, attosecondsComponent: Int64) {
        self.init(attoseconds: Int128(secondsComponent) * Duration._perSecond + Int128(attosecondsComponent))
    }

    /// `count` of a unit of which a second has `unitsPerSecond`.
    init<T: BinaryInteger>(_whole count: T, unitsPerSecond: Int128) {
        self.init(attoseconds: Int128(count) * (Duration._perSecond / unitsPerSecond))
    }

    /// The whole units are exact, and only the fraction is rounded.
    init(_fractional count: Double, unitsPerSecond: Int128) {
        let unit: Int128 = Duration._perSecond / unitsPerSecond
        let whole = count.rounded(.towardZero)
        self.init(attoseconds: Int128(whole) * unit + Int128(((count - whole) * Double(unit)).rounded()))
    }

    public static var zero: Duration { Duration(attoseconds: 0) }
    public static func seconds<T: BinaryInteger>(_ count: T) -> Duration { Duration(_whole: count, unitsPerSecond: 1) }
    public static func milliseconds<T: BinaryInteger>(_ count: T) -> Duration {
        Duration(_whole: count, unitsPerSecond: 1000)
    }

    public static func microseconds<T: BinaryInteger>(_ count: T) -> Duration {
        Duration(_whole: count, unitsPerSecond: 1_000_000)
    }

    public static func nanoseconds<T: BinaryInteger>(_ count: T) -> Duration {
        Duration(_whole: count, unitsPerSecond: 1_000_000_000)
    }

    public static func seconds(_ count: Double) -> Duration { Duration(_fractional: count, unitsPerSecond: 1) }
    public static func milliseconds(_ count: Double) -> Duration { Duration(_fractional: count, unitsPerSecond: 1000) }
    public static func microseconds(_ count: Double) -> Duration {
        Duration(_fractional: count, unitsPerSecond: 1_000_000)
    }
    public static func nanoseconds(_ count: Double) -> Duration {
        Duration(_fractional: count, unitsPerSecond: 1_000_000_000)
    }

    public var attoseconds: Int128 { Int128(_high) << 64 | Int128(_low) }

    public var components: (seconds: Int64, attoseconds: Int64) {
        (Int64(attoseconds / Duration._perSecond), Int64(attoseconds % Duration._perSecond))
    }

    var _seconds: Double { Double(attoseconds) / 1e18 }

    public static func < (lhs: Duration, rhs: Duration) -> Bool { lhs.attoseconds < rhs.attoseconds }
    public static func + (lhs: Duration, rhs: Duration) -> Duration {
        Duration(attoseconds: lhs.attoseconds + rhs.attoseconds)
    }
    public static func - (lhs: Duration, rhs: Duration) -> Duration {
        Duration(attoseconds: lhs.attoseconds - rhs.attoseconds)
    }
    public static func / (lhs: Duration, rhs: Duration) -> Double { Double(lhs.attoseconds) / Double(rhs.attoseconds) }
    public static func * (lhs: Duration, rhs: Double) -> Duration {
        Duration(attoseconds: Int128(Double(lhs.attoseconds) * rhs))
    }
    public static func / (lhs: Duration, rhs: Double) -> Duration {
        Duration(attoseconds: Int128(Double(lhs.attoseconds) / rhs))
    }
    public static func * <T: BinaryInteger>(lhs: Duration, rhs: T) -> Duration {
        Duration(attoseconds: lhs.attoseconds * Int128(rhs))
    }
    public static func / <T: BinaryInteger>(lhs: Duration, rhs: T) -> Duration {
        Duration(attoseconds: lhs.attoseconds / Int128(rhs))
    }
    public static func *= (lhs: inout Duration, rhs: Double) { lhs = lhs * rhs }
    public static func /= (lhs: inout Duration, rhs: Double) { lhs = lhs / rhs }
}

extension Duration: CustomStringConvertible {
    public var description: String { _seconds.description + " seconds" }
}

extension Duration: Codable {
    public func encode(to encoder: any Encoder) throws {
        var container = encoder.unkeyedContainer()
        try container.encode(_high)
        try container.encode(_low)
    }

    public init(from decoder: any Decoder) throws {
        var container = try decoder.unkeyedContainer()
        _high = try container.decode(Int64.self)
        _low = try container.decode(UInt64.self)
    }
}
