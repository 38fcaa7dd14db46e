// Readings of the calendar's clock.

import Glibc

public struct DispatchWallTime: Comparable, Sendable {
    /// Since 1970, with the arithmetic of a `DispatchTime`.
    private let reading: DispatchTime

    private init(_ reading: DispatchTime) { self.reading = reading }

    public init(timespec: timespec) {
        reading = DispatchTime(uptimeNanoseconds: UInt64(clamping: timespec.tv_sec * 1_000_000_000 + timespec.tv_nsec))
    }

    public static var distantFuture: DispatchWallTime { DispatchWallTime(.distantFuture) }

    public static func now() -> DispatchWallTime {
        var time = timespec()
        clock_gettime(CLOCK_REALTIME, &time)
        return DispatchWallTime(timespec: time)
    }

    public var rawValue: UInt64 { self == .distantFuture ? UInt64.max : 0 &- reading.rawValue }

    /// The same moment on the other clock, unless this one is set meanwhile.
    var uptime: DispatchTime { self == .distantFuture ? .distantFuture : DispatchTime.now() + Self.now().reading.distance(to: reading) }

    public static func < (lhs: Self, rhs: Self) -> Bool { lhs.reading < rhs.reading }
    public static func + (time: Self, interval: DispatchTimeInterval) -> Self { Self(time.reading + interval) }
    public static func - (time: Self, interval: DispatchTimeInterval) -> Self { Self(time.reading - interval) }
    public static func + (time: Self, seconds: Double) -> Self { Self(time.reading + seconds) }
    public static func - (time: Self, seconds: Double) -> Self { Self(time.reading - seconds) }
}
