// Dates by a fixed pattern, and as a distance from now.

extension Date {
    /// A pattern, written as in `"\(year: .defaultDigits)-\(month: .twoDigits)"`.
    public struct FormatString: ExpressibleByStringInterpolation, StringInterpolationProtocol, Hashable, Sendable {
        public typealias StringInterpolation = FormatString
        public typealias Symbol = FormatStyle.Symbol

        var text = ""

        public init(stringLiteral literal: String) { appendLiteral(literal) }
        public init(stringInterpolation: FormatString) { self = stringInterpolation }
        public init(literalCapacity: Int, interpolationCount: Int) {}

        public mutating func appendLiteral(_ literal: String) {
            if !literal.isEmpty { text += "'" + literal.replacingOccurrences(of: "'", with: "''") + "'" }
        }
        private mutating func append(_ letter: Character, _ symbol: Symbol) {
            text += String(repeating: symbol.letter ?? letter, count: symbol.width)
        }

        public mutating func appendInterpolation(year: Symbol) { append("y", year) }
        public mutating func appendInterpolation(month: Symbol) { append("M", month) }
        public mutating func appendInterpolation(day: Symbol) { append("d", day) }
        public mutating func appendInterpolation(weekday: Symbol) { append("E", weekday) }
        public mutating func appendInterpolation(hour: Symbol) { append("H", hour) }
        public mutating func appendInterpolation(minute: Symbol) { append("m", minute) }
        public mutating func appendInterpolation(second: Symbol) { append("s", second) }
        public mutating func appendInterpolation(secondFraction: Symbol) { append("S", secondFraction) }
        public mutating func appendInterpolation(dayPeriod: Symbol) { append("a", dayPeriod) }
        public mutating func appendInterpolation(timeZone: Symbol) { append("z", timeZone) }
    }

    public struct VerbatimFormatStyle: Foundation.FormatStyle, Foundation.ParseStrategy, Hashable, Sendable {
        let fields: FormatString
        public var locale: Locale?
        public var timeZone: TimeZone
        public var calendar: Calendar
        public var isLenient: Bool

        public init(
            format: FormatString, locale: Locale? = nil, timeZone: TimeZone,
            calendar: Calendar = Calendar(identifier: .gregorian), isLenient: Bool = true
        ) {
            (fields, self.locale, self.timeZone, self.calendar, self.isLenient) = (
                format, locale, timeZone, calendar, isLenient
            )
        }

        private var pattern: DatePattern {
            var pattern = DatePattern(fields.text, locale: locale ?? .current, calendar: calendar.in(timeZone))
            (pattern.isLenient, pattern.defaults.year) = (isLenient, 1970)
            return pattern
        }

        public var parseStrategy: Self { self }
        public func format(_ date: Date) -> String { pattern.string(from: date) }
        public func parse(_ text: String) throws -> Date { try pattern.parse(text) }
    }

    public typealias ParseStrategy = VerbatimFormatStyle

    public struct RelativeFormatStyle: Foundation.FormatStyle, Hashable, Sendable {
        public enum Presentation: Sendable { case numeric, named }

        public var presentation: Presentation

        public init(presentation: Presentation = .numeric) { self.presentation = presentation }

        public func format(_ date: Date) -> String {
            let seconds = date.timeIntervalSinceNow
            let units: [(name: String, length: Double)] = [
                ("year", 31_556_952), ("month", 2_629_746), ("week", 604_800), ("day", 86_400), ("hour", 3600),
                ("minute", 60), ("second", 1),
            ]
            let unit = units.first { seconds.magnitude.rounded() >= $0.length } ?? units[6]
            let count = Int((seconds.magnitude / unit.length).rounded())
            if presentation == .named && count == 0 { return "now" }
            if presentation == .named && count == 1 && unit.length >= 86_400 {
                return unit.name == "day"
                    ? (seconds < 0 ? "yesterday" : "tomorrow") : (seconds < 0 ? "last " : "next ") + unit.name
            }
            let amount = "\(count) \(unit.name)\(count == 1 ? "" : "s")"
            return seconds < 0 && count > 0 ? amount + " ago" : "in " + amount
        }
    }
}

extension Date.FormatStyle.Symbol {
    public enum Clock: Sendable { case twelveHour, twentyFourHour }
    public enum HourCycle: Sendable { case zeroBased, oneBased }

    public static func defaultDigits(clock: Clock, hourCycle: HourCycle) -> Self {
        Self(
            width: 1,
            letter: clock == .twelveHour ? (hourCycle == .oneBased ? "h" : "K") : hourCycle == .oneBased ? "k" : "H")
    }

    public static func twoDigits(clock: Clock, hourCycle: HourCycle) -> Self {
        Self(width: 2, letter: defaultDigits(clock: clock, hourCycle: hourCycle).letter)
    }
    public static func standard(_ width: Self) -> Self { width }
    public static func iso8601(_ width: Self) -> Self { Self(width: width == .short ? 1 : 5, letter: "Z") }
    public static func specificName(_ width: Self) -> Self { Self(width: width == .short ? 1 : 4) }
    public static var long: Self { wide }
}

extension FormatStyle where Self == Date.VerbatimFormatStyle {
    public static func verbatim(
        _ format: Date.FormatString, locale: Locale? = nil, timeZone: TimeZone, calendar: Calendar
    ) -> Self { Self(format: format, locale: locale, timeZone: timeZone, calendar: calendar) }
}

extension ParseStrategy where Self == Date.VerbatimFormatStyle {
    public static func fixed(format: Date.FormatString, timeZone: TimeZone, locale: Locale? = nil) -> Self {
        Self(format: format, locale: locale, timeZone: timeZone)
    }
}

extension FormatStyle where Self == Date.RelativeFormatStyle {
    public static func relative(presentation: Self.Presentation) -> Self { Self(presentation: presentation) }
}
