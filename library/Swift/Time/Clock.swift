// Clocks that never go back, for measuring how long work takes and for sleeping.

public protocol Clock<Duration>: Sendable {
    associatedtype Duration
    associatedtype Instant: InstantProtocol where Instant.Duration == Duration

    var now: Instant { get }
    var minimumResolution: Duration { get }

    func sleep(until deadline: Instant, tolerance: Duration?) async throws
}

extension Clock {
    public func measure(_ work: () throws -> Void) rethrows -> Duration {
        let start = now
        try work()
        return start.duration(to: now)
    }

    public func measure(
        isolation: isolated (any Actor)? = #isolation, _ work: () async throws -> Void
    ) async rethrows -> Duration {
        let start = now
        try await work()
        return start.duration(to: now)
    }

    public func sleep(for duration: Duration, tolerance: Duration? = nil) async throws {
        try await sleep(until: now.advanced(by: duration), tolerance: tolerance)
    }
}

extension Clock where Self == ContinuousClock {
    public static var continuous: ContinuousClock { ContinuousClock() }
}

extension Clock where Self == SuspendingClock {
    public static var suspending: SuspendingClock { SuspendingClock() }
}

extension Task where Success == Never, Failure == Never {
    public static func sleep<C: Clock>(until deadline: C.Instant, tolerance: C.Duration? = nil, clock: C) async throws {
        try await clock.sleep(until: deadline, tolerance: tolerance)
    }

    public static func sleep<C: Clock>(for duration: C.Duration, tolerance: C.Duration? = nil, clock: C) async throws {
        try await clock.sleep(for: duration, tolerance: tolerance)
    }

    public static func sleep(
        until deadline: ContinuousClock.Instant, tolerance: Duration? = nil, clock: ContinuousClock = ContinuousClock()
    ) async throws {
        try await clock.sleep(until: deadline, tolerance: tolerance)
    }

    public static func sleep(for duration: Duration, tolerance: Duration? = nil) async throws {
        try await sleep(for: duration, tolerance: tolerance, clock: ContinuousClock())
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

    public func sleep(until deadline: _SystemInstant<Self>, tolerance: Swift.Duration? = nil) async throws {
        try await _sleep(untilNanoseconds: deadline._nanoseconds, on: Self._identifier)
    }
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

public struct _SystemInstant<Source: _SystemClock>: InstantProtocol, Codable {
    public typealias Duration = Swift.Duration

    /// The time since the machine started.
    let _value: Duration

    public static var now: Self {
        let time = _time(on: Source._identifier)
        return Self(_value: Duration.seconds(time.seconds) + Duration.nanoseconds(time.nanoseconds))
    }

    /// Rounded up, so that a sleep never ends early.
    var _nanoseconds: Int { Int(clamping: (_value.attoseconds + 999_999_999) / 1_000_000_000) }

    public func advanced(by duration: Duration) -> Self { Self(_value: _value + duration) }
    public func duration(to other: Self) -> Duration { other._value - _value }

    public static func < (lhs: Self, rhs: Self) -> Bool { lhs._value < rhs._value }
    public static func + (lhs: Self, rhs: Duration) -> Self { lhs.advanced(by: rhs) }
    public static func - (lhs: Self, rhs: Duration) -> Self { Self(_value: lhs._value - rhs) }
    public static func - (lhs: Self, rhs: Self) -> Duration { rhs.duration(to: lhs) }
    public static func += (lhs: inout Self, rhs: Duration) { lhs = lhs + rhs }
    public static func -= (lhs: inout Self, rhs: Duration) { lhs = lhs - rhs }
}
