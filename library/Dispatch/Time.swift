// Readings of the clock that never goes back, and the intervals between them.

import Glibc

public enum DispatchTimeInterval: Equatable, Sendable {
    case seconds(Int)
    case milliseconds(Int)
    case microseconds(Int)
    case nanoseconds(Int)
    case never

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
    public let uptimeNanoseconds: UInt64

    public init(uptimeNanoseconds: UInt64) { self.uptimeNanoseconds = uptimeNanoseconds }

    public static var distantFuture: DispatchTime { DispatchTime(uptimeNanoseconds: UInt64.max) }

    public static func now() -> DispatchTime {
        var time = timespec()
        clock_gettime(CLOCK_MONOTONIC, &time)
        return DispatchTime(uptimeNanoseconds: UInt64(time.tv_sec * 1_000_000_000 + time.tv_nsec))
    }

    public var rawValue: UInt64 { uptimeNanoseconds }

    public func distance(to other: DispatchTime) -> DispatchTimeInterval {
        .nanoseconds(Int(clamping: Int128(other.rawValue) - Int128(rawValue)))
    }

    public func advanced(by interval: DispatchTimeInterval) -> DispatchTime {
        if interval == .never { return .distantFuture }
        return DispatchTime(uptimeNanoseconds: UInt64(clamping: Int128(rawValue) + Int128(interval.totalNanoseconds)))
    }

    public static func < (lhs: DispatchTime, rhs: DispatchTime) -> Bool { lhs.rawValue < rhs.rawValue }
    public static func + (time: DispatchTime, interval: DispatchTimeInterval) -> DispatchTime {
        time.advanced(by: interval)
    }

    public static func + (time: DispatchTime, seconds: Double) -> DispatchTime {
        time.advanced(by: Int(exactly: (seconds * 1e9).rounded()).map { .nanoseconds($0) } ?? .never)
    }
}
