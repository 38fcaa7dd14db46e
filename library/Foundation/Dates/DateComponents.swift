// A date, or an amount of time, in the units of a calendar.

public var NSDateComponentUndefined: Int { Int.max }

public struct DateComponents: Hashable, Sendable {
    public var calendar: Calendar?
    public var timeZone: TimeZone?
    public var isLeapMonth: Bool?
    var values: [Calendar.Component: Int] = [:]

    public init(
        calendar: Calendar? = nil, timeZone: TimeZone? = nil, era: Int? = nil, year: Int? = nil, month: Int? = nil,
        day: Int? = nil, hour: Int? = nil, minute: Int? = nil, second: Int? = nil, nanosecond: Int? = nil,
        weekday: Int? = nil, weekdayOrdinal: Int? = nil, quarter: Int? = nil, weekOfMonth: Int? = nil,
        weekOfYear: Int? = nil, yearForWeekOfYear: Int? = nil
    ) {
        self.calendar = calendar
        self.timeZone = timeZone
        let given: [Int?] = [
            era, year, month, day, hour, minute, second, nanosecond, weekday, weekdayOrdinal, quarter, weekOfMonth,
            weekOfYear, yearForWeekOfYear,
        ]
        for (component, value) in zip(Calendar.Component.allCases, given) { values[component] = value }
    }

    /// No month is a leap month, whether or not that is said.
    public static func == (lhs: Self, rhs: Self) -> Bool {
        (lhs.values, lhs.calendar, lhs.timeZone, lhs.isLeapMonth ?? false) == (
            rhs.values, rhs.calendar, rhs.timeZone, rhs.isLeapMonth ?? false
        )
    }
    public func hash(into hasher: inout Hasher) { hasher.combine(values) }

    public func value(for component: Calendar.Component) -> Int? { values[component] }
    public mutating func setValue(_ value: Int?, for component: Calendar.Component) { values[component] = value }

    public var date: Date? { calendar?.date(from: self) }
    public var isValidDate: Bool { calendar.map { isValidDate(in: $0) } ?? false }

    public func isValidDate(in calendar: Calendar) -> Bool {
        let zoned = calendar.in(timeZone)
        return zoned.date(from: self).map { zoned.date($0, matchesComponents: self) } ?? false
    }

    public var era: Int? {
        get { values[.era] }
        set { values[.era] = newValue }
    }

    public var year: Int? {
        get { values[.year] }
        set { values[.year] = newValue }
    }

    public var month: Int? {
        get { values[.month] }
        set { values[.month] = newValue }
    }

    public var day: Int? {
        get { values[.day] }
        set { values[.day] = newValue }
    }

    public var hour: Int? {
        get { values[.hour] }
        set { values[.hour] = newValue }
    }

    public var minute: Int? {
        get { values[.minute] }
        set { values[.minute] = newValue }
    }

    public var second: Int? {
        get { values[.second] }
        set { values[.second] = newValue }
    }

    public var nanosecond: Int? {
        get { values[.nanosecond] }
        set { values[.nanosecond] = newValue }
    }

    public var weekday: Int? {
        get { values[.weekday] }
        set { values[.weekday] = newValue }
    }

    public var weekdayOrdinal: Int? {
        get { values[.weekdayOrdinal] }
        set { values[.weekdayOrdinal] = newValue }
    }

    public var quarter: Int? {
        get { values[.quarter] }
        set { values[.quarter] = newValue }
    }

    public var weekOfMonth: Int? {
        get { values[.weekOfMonth] }
        set { values[.weekOfMonth] = newValue }
    }

    public var weekOfYear: Int? {
        get { values[.weekOfYear] }
        set { values[.weekOfYear] = newValue }
    }

    public var yearForWeekOfYear: Int? {
        get { values[.yearForWeekOfYear] }
        set { values[.yearForWeekOfYear] = newValue }
    }

    public var dayOfYear: Int? {
        get { values[.dayOfYear] }
        set { values[.dayOfYear] = newValue }
    }
}

extension DateComponents: CustomStringConvertible {
    public var description: String {
        Calendar.Component.allCases.map { component in values[component].map { "\(component): \($0) " } ?? "" }.joined()
            + (isLeapMonth.map { "isLeapMonth: \($0) " } ?? "")
    }
}

extension DateComponents: Codable {
    private static func key(_ component: Calendar.Component) -> _CodingKey { _CodingKey(stringValue: "\(component)") }

    public func encode(to encoder: any Encoder) throws {
        var container = encoder.container(keyedBy: _CodingKey.self)
        try container.encodeIfPresent(calendar, forKey: Self.key(.calendar))
        try container.encodeIfPresent(timeZone, forKey: Self.key(.timeZone))
        for unit in Calendar.Component.allCases { try container.encodeIfPresent(values[unit], forKey: Self.key(unit)) }
        try container.encodeIfPresent(isLeapMonth, forKey: Self.key(.isLeapMonth))
    }

    public init(from decoder: any Decoder) throws {
        let container = try decoder.container(keyedBy: _CodingKey.self)
        calendar = try container.decodeIfPresent(Calendar.self, forKey: Self.key(.calendar))
        timeZone = try container.decodeIfPresent(TimeZone.self, forKey: Self.key(.timeZone))
        isLeapMonth = try container.decodeIfPresent(Bool.self, forKey: Self.key(.isLeapMonth))
        for unit in Calendar.Component.allCases.prefix(while: { $0 != .calendar }) {
            values[unit] = try container.decodeIfPresent(Int.self, forKey: Self.key(unit))
        }
    }
}
