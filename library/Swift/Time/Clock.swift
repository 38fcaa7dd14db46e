// Clocks that never go back, for measuring how long work takes.

public protocol Clock<Duration>: Sendable {
    associatedtype Duration
    associatedtype Instant: InstantProtocol where Instant.Duration == Duration

    var now: Instant { get }
    var minimumResolution: Duration { get }
}

extension Clock {
    public func measure(_ work: () throws -> Void) rethrows -> Duration {
        let start = now
        try work()
        return start.duration(to: now)
    }
}

/// One of the operating system's clocks.
public protocol _SystemClock: Clock {
    static var _identifier: Int32 { get }
}

extension _SystemClock {
    public static var now: _SystemInstant<Self> { _SystemInstant<Self>.now }
    public var now: _SystemInstant<Self> { _SystemInstant<Self>.now }
    public var minimumResolution: Swift.Duration { .nanoseconds(1) }
}

/// Keeps counting while the machine sleeps.
public struct ContinuousClock: _SystemClock {
    public typealias Duration = Swift.Duration
    public typealias Instant = _SystemInstant<ContinuousClock>

    public init() {}
    public static var _identifier: Int32 { 7 }
}

/// Stops while the machine sleeps.
public struct SuspendingClock: _SystemClock {
    public typealias Duration = Swift.Duration
    public typealias Instant = _SystemInstant<SuspendingClock>

    public init() {}
    public static var _identifier: Int32 { 1 }
}

@_silgen_name("clock_gettime")
private func _readClock(_ identifier: Int32, _ result: UnsafeMutablePointer<(Int, Int)>) -> Int32

public struct _SystemInstant<Source: _SystemClock>: InstantProtocol {
    public typealias Duration = Swift.Duration

    let _sinceBoot: Duration

    public static var now: Self {
        var time: (Int, Int) = (0, 0)
        _ = _readClock(Source._identifier, &time)
        return Self(_sinceBoot: Duration.seconds(time.0) + Duration.nanoseconds(time.1))
    }

    public func advanced(by duration: Duration) -> Self { Self(_sinceBoot: _sinceBoot + duration) }
    public func duration(to other: Self) -> Duration { other._sinceBoot - _sinceBoot }

    public static func < (lhs: Self, rhs: Self) -> Bool { lhs._sinceBoot < rhs._sinceBoot }
    public static func + (lhs: Self, rhs: Duration) -> Self { lhs.advanced(by: rhs) }
    public static func - (lhs: Self, rhs: Duration) -> Self { Self(_sinceBoot: lhs._sinceBoot - rhs) }
    public static func - (lhs: Self, rhs: Self) -> Duration { rhs.duration(to: lhs) }
    public static func += (lhs: inout Self, rhs: Duration) { lhs = lhs + rhs }
    public static func -= (lhs: inout Self, rhs: Duration) { lhs = lhs - rhs }
}
