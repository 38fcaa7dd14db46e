// Readings of the clock that never goes back, and the intervals between them.

public var NSEC_PER_SEC: UInt64 { 1_000_000_000 }
public var NSEC_PER_MSEC: UInt64 { 1_000_000 }
public var NSEC_PER_USEC: UInt64 { 1000 }
public var USEC_PER_SEC: UInt64 { 1_000_000 }

public enum DispatchTimeInterval: Equatable, Sendable {
    case seconds(Int)
    case milliseconds(Int)
    case microseconds(Int)
    case nanoseconds(Int)
    case never

    /// Seconds that are too many, or not a number, are `never`.
    init(_ seconds: Double) {
        self = Int(exactly: (seconds * 1e9).rounded()).map { .nanoseconds($0) } ?? (seconds < 0 ? .nanoseconds(-Int.max) : .never)
    }

    /// Clamped to what an Int64 holds.
    var totalNanoseconds: Int64 {
        switch self {
        case .seconds(let count): return Int64(clamping: Int128(count) * 1_000_000_000)
        case .milliseconds(let count): return Int64(clamping: Int128(count) * 1_000_000)
        case .microseconds(let count): return Int64(clamping: Int128(count) * 1000)
        case .nanoseconds(let count): return Int64(count)
        case .never: return Int64.max
        }
    }

    public static func == (lhs: DispatchTimeInterval, rhs: DispatchTimeInterval) -> Bool {
        lhs.totalNanoseconds == rhs.totalNanoseconds
    }
}

public struct DispatchTime: Comparable, Sendable {
    public let rawValue: UInt64

    public init(uptimeNanoseconds: UInt64) { rawValue = uptimeNanoseconds }

    public static var distantFuture: DispatchTime { DispatchTime(uptimeNanoseconds: UInt64.max) }

    public static func now() -> DispatchTime { DispatchTime(uptimeNanoseconds: _uptime()) }

    public var uptimeNanoseconds: UInt64 { rawValue }

    public func distance(to other: DispatchTime) -> DispatchTimeInterval {
        .nanoseconds(Int(clamping: Int128(other.rawValue) - Int128(rawValue)))
    }

    public func advanced(by interval: DispatchTimeInterval) -> DispatchTime {
        if interval == .never || self == .distantFuture { return .distantFuture }
        return DispatchTime(uptimeNanoseconds: UInt64(clamping: Int128(rawValue) + Int128(interval.totalNanoseconds)))
    }

    public static func < (lhs: DispatchTime, rhs: DispatchTime) -> Bool { lhs.rawValue < rhs.rawValue }
    public static func + (time: DispatchTime, interval: DispatchTimeInterval) -> DispatchTime {
        time.advanced(by: interval)
    }

    public static func - (time: DispatchTime, interval: DispatchTimeInterval) -> DispatchTime {
        time + .nanoseconds(Int(clamping: -Int128(interval.totalNanoseconds)))
    }

    public static func + (time: DispatchTime, seconds: Double) -> DispatchTime { time + DispatchTimeInterval(seconds) }
    public static func - (time: DispatchTime, seconds: Double) -> DispatchTime { time + -seconds }
}
