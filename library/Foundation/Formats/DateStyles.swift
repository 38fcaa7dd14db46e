// Format styles for dates.

extension Date {
    public struct FormatStyle: Foundation.FormatStyle, Foundation.ParseStrategy, Hashable, Sendable {
        /// Each is the template of its fields.
        public enum DateStyle: String, Sendable {
            case omitted = "", numeric = "yMd", abbreviated = "yMMMd", long = "yMMMMd", complete = "yMMMMEEEEd"
        }

        public enum TimeStyle: String, Sendable {
            case omitted = "", shortened = "jmm", standard = "jmmss", complete = "jmmssz"
        }

        /// How one field is written, as the number of times that a pattern repeats its letter.
        public struct Symbol: Hashable, Sendable {
            public enum AMPMStyle: Sendable { case omitted, narrow, abbreviated, wide }

            let width: Int
            var showsDayHalf = true
            /// If not the usual one for the field.
            var letter: Character?

            public static var omitted: Self { Self(width: 0) }
            public static var defaultDigits: Self { Self(width: 1) }
            public static var twoDigits: Self { Self(width: 2) }
            public static var abbreviated: Self { Self(width: 3) }
            public static var wide: Self { Self(width: 4) }
            public static var narrow: Self { Self(width: 5) }
            public static var short: Self { Self(width: 6) }
            public static func padded(_ width: Int) -> Self { Self(width: width) }
            public static func fractional(_ width: Int) -> Self { Self(width: width) }
            public static func defaultDigits(amPM: AMPMStyle) -> Self { Self(width: 1, showsDayHalf: amPM != .omitted) }
            public static func twoDigits(amPM: AMPMStyle) -> Self { Self(width: 2, showsDayHalf: amPM != .omitted) }
        }

        private var template: String
        private var showsDayHalf = true
        public var locale: Locale
        public var calendar: Calendar
        public var timeZone: TimeZone

        public init(
            date: DateStyle? = nil, time: TimeStyle? = nil, locale: Locale = .current, calendar: Calendar = .current,
            timeZone: TimeZone = .current
        ) {
            template = (date?.rawValue ?? "") + (time?.rawValue ?? "")
            (self.locale, self.calendar, self.timeZone) = (locale, calendar, timeZone)
        }

        private func showing(_ letter: Character, _ symbol: Symbol) -> Self {
            with { $0.template = template.filter { $0 != letter } + String(repeating: letter, count: symbol.width) }
        }

        public func year(_ symbol: Symbol = .defaultDigits) -> Self { showing("y", symbol) }
        public func month(_ symbol: Symbol = .abbreviated) -> Self { showing("M", symbol) }
        public func day(_ symbol: Symbol = .defaultDigits) -> Self { showing("d", symbol) }
        public func weekday(_ symbol: Symbol = .abbreviated) -> Self { showing("E", symbol) }
        public func hour(_ symbol: Symbol = .defaultDigits) -> Self {
            showing("j", symbol).with { $0.showsDayHalf = symbol.showsDayHalf }
        }
        public func minute(_ symbol: Symbol = .defaultDigits) -> Self { showing("m", symbol) }
        public func second(_ symbol: Symbol = .defaultDigits) -> Self { showing("s", symbol) }
        public func secondFraction(_ symbol: Symbol) -> Self { showing("S", symbol) }
        public func timeZone(_ symbol: Symbol = .defaultDigits) -> Self { showing("z", symbol) }
        public func locale(_ locale: Locale) -> Self { with { $0.locale = locale } }

        private var pattern: DatePattern {
            let text = locale.datePattern(template: template.isEmpty ? "yMdjmm" : template)
            return DatePattern(
                showsDayHalf ? text : text.replacingOccurrences(of: "\u{202F}a", with: ""), locale: locale,
                calendar: calendar.in(timeZone))
        }

        public var parseStrategy: Self { self }
        public func format(_ date: Date) -> String { pattern.string(from: date) }

        public func parse(_ text: String) throws -> Date { try pattern.parse(text) }
    }

    public func formatted() -> String { FormatStyle().format(self) }
    public func formatted(date: FormatStyle.DateStyle, time: FormatStyle.TimeStyle) -> String {
        FormatStyle(date: date, time: time).format(self)
    }
    public func formatted<Style: Foundation.FormatStyle>(_ style: Style) -> Style.FormatOutput
    where Style.FormatInput == Date { style.format(self) }
    public init<Strategy: Foundation.ParseStrategy>(_ input: Strategy.ParseInput, strategy: Strategy) throws
    where Strategy.ParseOutput == Date { self = try strategy.parse(input) }
}

extension FormatStyle where Self == Date.FormatStyle {
    public static var dateTime: Self { Self() }
}

extension ParseStrategy where Self == Date.FormatStyle {
    @_disfavoredOverload public static var dateTime: Self { Self() }
}
