// Dates in the forms of ISO 8601.

open class ISO8601DateFormatter: Formatter, @unchecked Sendable {
    public struct Options: OptionSet, Hashable, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var withYear: Options { Options(rawValue: 1 << 0) }
        public static var withMonth: Options { Options(rawValue: 1 << 1) }
        public static var withWeekOfYear: Options { Options(rawValue: 1 << 2) }
        public static var withDay: Options { Options(rawValue: 1 << 4) }
        public static var withTime: Options { Options(rawValue: 1 << 5) }
        public static var withTimeZone: Options { Options(rawValue: 1 << 6) }
        public static var withSpaceBetweenDateAndTime: Options { Options(rawValue: 1 << 7) }
        public static var withDashSeparatorInDate: Options { Options(rawValue: 1 << 8) }
        public static var withColonSeparatorInTime: Options { Options(rawValue: 1 << 9) }
        public static var withColonSeparatorInTimeZone: Options { Options(rawValue: 1 << 10) }
        public static var withFractionalSeconds: Options { Options(rawValue: 1 << 11) }
        public static var withFullDate: Options { [.withYear, .withMonth, .withDay, .withDashSeparatorInDate] }
        public static var withFullTime: Options {
            [.withTime, .withTimeZone, .withColonSeparatorInTime, .withColonSeparatorInTimeZone]
        }
        public static var withInternetDateTime: Options { [.withFullDate, .withFullTime] }
    }

    open var timeZone: TimeZone! = TimeZone.gmt
    open var formatOptions = Options.withInternetDateTime

    open class func string(from date: Date, timeZone: TimeZone, formatOptions: Options = []) -> String {
        formatOptions.pattern(in: timeZone).string(from: date)
    }

    public override func string(for value: Any?) -> String? { (value as? Date).map { string(from: $0) } }
    open func string(from date: Date) -> String { formatOptions.pattern(in: timeZone).string(from: date) }
    open func date(from text: String) -> Date? { formatOptions.pattern(in: timeZone).date(from: text) }
}

extension ISO8601DateFormatter.Options {
    fileprivate func pattern(in zone: TimeZone) -> DatePattern {
        func text(_ option: Self, _ present: String, else absent: String = "") -> String {
            contains(option) ? present : absent
        }
        let dateFields = [
            text(.withYear, text(.withWeekOfYear, "YYYY", else: "yyyy")), text(.withMonth, "MM"),
            text(.withWeekOfYear, "'W'ww"),
            text(.withDay, text(.withWeekOfYear, "ee", else: text(.withMonth, "dd", else: "DDD"))),
        ]
        let date = dateFields.filter { !$0.isEmpty }.joined(separator: text(.withDashSeparatorInDate, "-"))
        let time = text(
            .withTime,
            text(.withColonSeparatorInTime, "HH:mm:ss", else: "HHmmss") + text(.withFractionalSeconds, ".SSS"))
        let between = date.isEmpty || time.isEmpty ? "" : text(.withSpaceBetweenDateAndTime, " ", else: "'T'")
        let offset = text(.withTimeZone, text(.withColonSeparatorInTimeZone, "XXX", else: "XX"))
        var pattern = DatePattern(
            date + between + time + offset, locale: .current, calendar: Calendar(identifier: .iso8601).in(zone))
        pattern.ignoresTrailingText = true
        return pattern
    }
}

extension Date {
    public struct ISO8601FormatStyle: Foundation.FormatStyle, Foundation.ParseStrategy, Hashable, Sendable {
        public enum DateSeparator: Sendable { case dash, omitted }
        public enum DateTimeSeparator: Sendable { case standard, space }
        public enum TimeSeparator: Sendable { case colon, omitted }
        public typealias TimeZoneSeparator = TimeSeparator

        /// If there are none, all are written.
        private var fields: ISO8601DateFormatter.Options = []
        private var punctuation: ISO8601DateFormatter.Options = []
        public var timeZone: TimeZone

        public init(
            dateSeparator: DateSeparator = .dash, dateTimeSeparator: DateTimeSeparator = .standard,
            timeSeparator: TimeSeparator = .colon,
            timeZoneSeparator: TimeZoneSeparator = .omitted, includingFractionalSeconds: Bool = false,
            timeZone: TimeZone = .gmt
        ) {
            self.timeZone = timeZone
            self = self.dateSeparator(dateSeparator).dateTimeSeparator(dateTimeSeparator).timeSeparator(timeSeparator)
                .timeZoneSeparator(timeZoneSeparator).setting(.withFractionalSeconds, includingFractionalSeconds)
        }

        private func setting(_ option: ISO8601DateFormatter.Options, _ isOn: Bool) -> Self {
            with { $0.punctuation = isOn ? punctuation.union(option) : punctuation.subtracting(option) }
        }
        private func adding(_ field: ISO8601DateFormatter.Options) -> Self { with { $0.fields.formUnion(field) } }

        public func year() -> Self { adding(.withYear) }
        public func month() -> Self { adding(.withMonth) }
        public func weekOfYear() -> Self { adding(.withWeekOfYear) }
        public func day() -> Self { adding(.withDay) }
        public func time(includingFractionalSeconds: Bool) -> Self {
            adding(.withTime).setting(.withFractionalSeconds, includingFractionalSeconds)
        }
        public func timeZone(separator: TimeZoneSeparator) -> Self {
            adding(.withTimeZone).timeZoneSeparator(separator)
        }
        public func dateSeparator(_ separator: DateSeparator) -> Self {
            setting(.withDashSeparatorInDate, separator == .dash)
        }
        public func dateTimeSeparator(_ separator: DateTimeSeparator) -> Self {
            setting(.withSpaceBetweenDateAndTime, separator == .space)
        }
        public func timeSeparator(_ separator: TimeSeparator) -> Self {
            setting(.withColonSeparatorInTime, separator == .colon)
        }
        public func timeZoneSeparator(_ separator: TimeZoneSeparator) -> Self {
            setting(.withColonSeparatorInTimeZone, separator == .colon)
        }

        public var includingFractionalSeconds: Bool { punctuation.contains(.withFractionalSeconds) }
        public var parseStrategy: Self { self }

        private var pattern: DatePattern {
            punctuation.union(fields.isEmpty ? [.withYear, .withMonth, .withDay, .withTime, .withTimeZone] : fields)
                .pattern(in: timeZone)
        }

        /// Drops what is less than a millisecond.
        public func format(_ date: Date) -> String {
            pattern.string(from: date - date.fractionOfSecond + (date.fractionOfSecond * 1000).rounded(.down) / 1000)
        }

        public func parse(_ text: String) throws -> Date {
            try (fields.isEmpty ? Date(internetText: text) : nil) ?? pattern.parse(text)
        }
    }

    public func ISO8601Format(_ style: ISO8601FormatStyle = .iso8601) -> String { style.format(self) }

    // The one form that JSON and property lists use, without the cost of patterns.

    var internetText: String {
        let time = CivilTime(localSeconds: unixSeconds)
        return time.dateText(separator: "-") + "T" + time.timeText(separator: ":") + "Z"
    }

    /// Also takes a fraction of a second.
    init?(internetText text: String) {
        var reader = TextReader(text[...])
        var fields: [Int] = []
        for (separator, range) in [
            ("", 0...9999), ("-", 1...12), ("-", 1...31), ("T", 0...24), (":", 0...59), (":", 0...60),
        ] {
            guard reader.skip(separator), let field = reader.number(), range.contains(field) else { return nil }
            fields.append(field)
        }
        guard let fraction = reader.skip(".") ? Double("." + reader.digits()) : 0, let offset = reader.offset() else {
            return nil
        }
        let day = dayNumber(year: fields[0], month: fields[1], day: fields[2])
        self =
            Date(
                timeIntervalSince1970: Double(
                    day * secondsPerDay + fields[3] * 3600 + fields[4] * 60 + fields[5] - offset)) + fraction
    }
}

extension FormatStyle where Self == Date.ISO8601FormatStyle {
    public static var iso8601: Self { Self() }
}

extension ParseStrategy where Self == Date.ISO8601FormatStyle {
    @_disfavoredOverload public static var iso8601: Self { Self() }
}
