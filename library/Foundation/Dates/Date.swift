// Instants, and the spans between them.

public struct Date: Hashable, Comparable, Strideable, Sendable {
    public typealias Stride = TimeInterval

    /// Seconds since the start of 2001 in UTC.
    public var timeIntervalSinceReferenceDate: TimeInterval

    public init(timeIntervalSinceReferenceDate seconds: TimeInterval) { timeIntervalSinceReferenceDate = seconds }
    public init(timeInterval: TimeInterval, since date: Date) { self = date + timeInterval }
    public init(timeIntervalSinceNow seconds: TimeInterval) { self = Date() + seconds }

    public init(timeIntervalSince1970 seconds: TimeInterval) {
        timeIntervalSinceReferenceDate = seconds - Date.timeIntervalBetween1970AndReferenceDate
    }

    public init() { self.init(timeIntervalSince1970: readClock(CLOCK_REALTIME)) }

    public static var timeIntervalBetween1970AndReferenceDate: TimeInterval { 978_307_200 }
    public static var timeIntervalSinceReferenceDate: TimeInterval { Date().timeIntervalSinceReferenceDate }
    public static var now: Date { Date() }
    public static var distantFuture: Date { Date(timeIntervalSinceReferenceDate: 63_113_904_000) }
    public static var distantPast: Date { Date(timeIntervalSinceReferenceDate: -63_114_076_800) }

    public var timeIntervalSince1970: TimeInterval {
        timeIntervalSinceReferenceDate + Date.timeIntervalBetween1970AndReferenceDate
    }
    public var timeIntervalSinceNow: TimeInterval { timeIntervalSince(Date()) }

    /// Whole seconds since 1970, rounded down.
    var unixSeconds: Int {
        Int(timeIntervalSinceReferenceDate.rounded(.down)) + Int(Date.timeIntervalBetween1970AndReferenceDate)
    }
    var fractionOfSecond: Double { timeIntervalSinceReferenceDate - timeIntervalSinceReferenceDate.rounded(.down) }

    public func timeIntervalSince(_ date: Date) -> TimeInterval {
        timeIntervalSinceReferenceDate - date.timeIntervalSinceReferenceDate
    }
    public func addingTimeInterval(_ seconds: TimeInterval) -> Date { self + seconds }
    public mutating func addTimeInterval(_ seconds: TimeInterval) { self += seconds }
    public func distance(to other: Date) -> TimeInterval { other.timeIntervalSince(self) }
    public func advanced(by seconds: TimeInterval) -> Date { self + seconds }
    public func compare(_ other: Date) -> ComparisonResult { order(of: self, other) }

    public static func == (lhs: Date, rhs: Date) -> Bool {
        lhs.timeIntervalSinceReferenceDate == rhs.timeIntervalSinceReferenceDate
    }
    public static func < (lhs: Date, rhs: Date) -> Bool {
        lhs.timeIntervalSinceReferenceDate < rhs.timeIntervalSinceReferenceDate
    }
    public static func += (lhs: inout Date, rhs: TimeInterval) { lhs.timeIntervalSinceReferenceDate += rhs }
    public static func -= (lhs: inout Date, rhs: TimeInterval) { lhs.timeIntervalSinceReferenceDate -= rhs }
    public static func - (lhs: Date, rhs: TimeInterval) -> Date { lhs + -rhs }

    public static func + (lhs: Date, rhs: TimeInterval) -> Date {
        Date(timeIntervalSinceReferenceDate: lhs.timeIntervalSinceReferenceDate + rhs)
    }
}

func readClock(_ clock: clockid_t) -> TimeInterval {
    var time = timespec()
    clock_gettime(clock, &time)
    return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
}

extension Date: CustomStringConvertible, CustomDebugStringConvertible {
    public var description: String {
        let time = CivilTime(localSeconds: unixSeconds, isAlwaysGregorian: true)
        return time.dateText(separator: "-") + " " + time.timeText(separator: ":") + " +0000"
    }

    public func description(with locale: Locale?) -> String {
        locale.map {
            DatePattern($0.datePattern(dateStyle: 4, timeStyle: 4), locale: $0, calendar: .current).string(from: self)
        } ?? description
    }

    public var debugDescription: String { description }
}

extension Date: Codable {
    public init(from decoder: any Decoder) throws {
        self.init(timeIntervalSinceReferenceDate: try Double(from: decoder))
    }
    public func encode(to encoder: any Encoder) throws { try timeIntervalSinceReferenceDate.encode(to: encoder) }
}

/// Includes both of its ends.
public struct DateInterval: Hashable, Comparable, Codable, CustomStringConvertible, Sendable {
    public var start: Date
    public var duration: TimeInterval

    public init(start: Date, duration: TimeInterval) {
        precondition(duration >= 0, "Negative durations are not allowed")
        self.start = start
        self.duration = duration
    }

    public init(start: Date, end: Date) { self.init(start: start, duration: end.timeIntervalSince(start)) }

    public init() { self.init(start: Date(), duration: 0) }

    public var end: Date {
        get { start + duration }
        set { self = DateInterval(start: start, end: newValue) }
    }

    public var description: String { "\(start) to \(end)" }

    public func compare(_ other: DateInterval) -> ComparisonResult { order(of: self, other) }
    public func contains(_ date: Date) -> Bool { start <= date && date <= end }
    public func intersects(_ other: DateInterval) -> Bool { start <= other.end && other.start <= end }

    public func intersection(with other: DateInterval) -> DateInterval? {
        intersects(other) ? DateInterval(start: max(start, other.start), end: min(end, other.end)) : nil
    }

    public static func < (lhs: DateInterval, rhs: DateInterval) -> Bool {
        (lhs.start, lhs.duration) < (rhs.start, rhs.duration)
    }
}
