// Dates in the forms of ISO 8601.

open class ISO8601DateFormatter: Formatter {
    public struct Options: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var withYear: Options { Options(rawValue: 1 << 0) }
        public static var withMonth: Options { Options(rawValue: 1 << 1) }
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

    public var timeZone: TimeZone! = TimeZone.gmt
    public var formatOptions = Options.withInternetDateTime

    public override init() {}

    public class func string(from date: Date, timeZone: TimeZone, formatOptions: Options = []) -> String {
        let formatter = ISO8601DateFormatter()
        formatter.timeZone = timeZone
        formatter.formatOptions = formatOptions
        return formatter.string(from: date)
    }

    public func string(from date: Date) -> String { patternFormatter.string(from: date) }
    public func date(from text: String) -> Date? { patternFormatter.date(from: text) }

    private var patternFormatter: DateFormatter {
        func text(_ option: Options, _ present: String, else absent: String = "") -> String {
            formatOptions.contains(option) ? present : absent
        }
        let dateFields = [
            text(.withYear, "yyyy"), text(.withMonth, "MM"), text(.withDay, text(.withMonth, "dd", else: "DDD")),
        ]
        let date = dateFields.filter { !$0.isEmpty }.joined(separator: text(.withDashSeparatorInDate, "-"))
        let time = text(
            .withTime,
            text(.withColonSeparatorInTime, "HH:mm:ss", else: "HHmmss") + text(.withFractionalSeconds, ".SSS"))
        let between = date.isEmpty || time.isEmpty ? "" : text(.withSpaceBetweenDateAndTime, " ", else: "'T'")
        let formatter = DateFormatter()
        formatter.timeZone = timeZone
        formatter.dateFormat =
            date + between + time + text(.withTimeZone, text(.withColonSeparatorInTimeZone, "XXX", else: "XX"))
        return formatter
    }
}

extension Date {
    public struct ISO8601FormatStyle: Sendable {
        public let includingFractionalSeconds: Bool

        public init(includingFractionalSeconds: Bool = false) {
            self.includingFractionalSeconds = includingFractionalSeconds
        }

        public static var iso8601: ISO8601FormatStyle { ISO8601FormatStyle() }

        public func format(_ date: Date) -> String {
            let time = CivilTime(localSeconds: date.unixSeconds)
            let fraction = includingFractionalSeconds ? "." + padded(Int(date.fractionOfSecond * 1000), 3) : ""
            return time.dateText(separator: "-") + "T" + time.timeText(separator: ":") + fraction + "Z"
        }

        /// Takes a fraction of a second whether or not the style has one.
        public func parse(_ text: String) throws -> Date {
            var reader = TextReader(text[...])
            var fields: [Int] = []
            for (separator, range) in [
                ("", 0...9999), ("-", 1...12), ("-", 1...31), ("T", 0...24), (":", 0...59), (":", 0...60),
            ] {
                guard reader.skip(separator), let field = reader.number(), range.contains(field) else { break }
                fields.append(field)
            }
            let fraction = reader.skip(".") ? Double("." + reader.digits()) : 0
            guard fields.count == 6, let fraction, let offset = reader.offset() else { throw CocoaError(.formatting) }
            let day = dayNumber(year: fields[0], month: fields[1], day: fields[2])
            return Date(
                timeIntervalSince1970: Double(
                    day * secondsPerDay + fields[3] * 3600 + fields[4] * 60 + fields[5] - offset)) + fraction
        }
    }

    public init(_ text: String, strategy: ISO8601FormatStyle) throws { self = try strategy.parse(text) }
    public func ISO8601Format(_ style: ISO8601FormatStyle = .iso8601) -> String { style.format(self) }
    public func formatted(_ style: ISO8601FormatStyle) -> String { style.format(self) }
}
