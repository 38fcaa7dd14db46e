// Dates to and from text, by a style or a pattern.

open class DateFormatter: Formatter, @unchecked Sendable {
    public enum Style: UInt, Sendable {
        case none, short, medium, long, full
    }

    open var locale: Locale! = Locale.current
    open var dateStyle = Style.none { didSet { dateFormat = nil } }
    open var timeStyle = Style.none { didSet { dateFormat = nil } }
    open var isLenient = false
    open var defaultDate: Date?
    open var twoDigitStartDate: Date?
    open var doesRelativeDateFormatting = false

    private var names: Calendar { locale.calendar }

    open var dateFormat: String! {
        get { setting() ?? locale.datePattern(dateStyle: Int(dateStyle.rawValue), timeStyle: Int(timeStyle.rawValue)) }
        set { choose(newValue) }
    }

    open var calendar: Calendar! {
        get { setting() ?? locale.calendar }
        set { choose(newValue) }
    }

    open var timeZone: TimeZone! {
        get { setting() ?? calendar.timeZone }
        set { choose(newValue) }
    }

    open var amSymbol: String! {
        get { setting() ?? names.amSymbol }
        set { choose(newValue) }
    }

    open var pmSymbol: String! {
        get { setting() ?? names.pmSymbol }
        set { choose(newValue) }
    }

    open var monthSymbols: [String] {
        get { setting() ?? names.monthSymbols }
        set { choose(newValue) }
    }

    open var shortMonthSymbols: [String] {
        get { setting() ?? names.shortMonthSymbols }
        set { choose(newValue) }
    }

    open var weekdaySymbols: [String] {
        get { setting() ?? names.weekdaySymbols }
        set { choose(newValue) }
    }

    open var shortWeekdaySymbols: [String] {
        get { setting() ?? names.shortWeekdaySymbols }
        set { choose(newValue) }
    }

    open var veryShortMonthSymbols: [String] { names.veryShortMonthSymbols }
    open var standaloneMonthSymbols: [String] { names.standaloneMonthSymbols }
    open var shortStandaloneMonthSymbols: [String] { names.shortStandaloneMonthSymbols }
    open var veryShortStandaloneMonthSymbols: [String] { names.veryShortStandaloneMonthSymbols }
    open var veryShortWeekdaySymbols: [String] { names.veryShortWeekdaySymbols }
    open var standaloneWeekdaySymbols: [String] { names.standaloneWeekdaySymbols }
    open var shortStandaloneWeekdaySymbols: [String] { names.shortStandaloneWeekdaySymbols }
    open var veryShortStandaloneWeekdaySymbols: [String] { names.veryShortStandaloneWeekdaySymbols }
    open var eraSymbols: [String] { names.eraSymbols }
    open var longEraSymbols: [String] { names.longEraSymbols }
    open var quarterSymbols: [String] { names.quarterSymbols }
    open var shortQuarterSymbols: [String] { names.shortQuarterSymbols }
    open var standaloneQuarterSymbols: [String] { names.standaloneQuarterSymbols }
    open var shortStandaloneQuarterSymbols: [String] { names.shortStandaloneQuarterSymbols }

    open class func dateFormat(fromTemplate template: String, options: Int, locale: Locale?) -> String? {
        (locale ?? .current).datePattern(template: template)
    }
    open func setLocalizedDateFormatFromTemplate(_ template: String) {
        dateFormat = locale.datePattern(template: template)
    }

    open class func localizedString(from date: Date, dateStyle: Style, timeStyle: Style) -> String {
        let formatter = DateFormatter()
        (formatter.dateStyle, formatter.timeStyle) = (dateStyle, timeStyle)
        return formatter.string(from: date)
    }

    open override func copy(with zone: NSZone? = nil) -> Any {
        let copy = DateFormatter()
        (copy.locale, copy.dateStyle, copy.timeStyle, copy.isLenient) = (locale, dateStyle, timeStyle, isLenient)
        (copy.defaultDate, copy.twoDigitStartDate) = (defaultDate, twoDigitStartDate)
        (copy.doesRelativeDateFormatting, copy.chosen) = (doesRelativeDateFormatting, chosen)
        return copy
    }

    private func pattern(_ text: String) -> DatePattern {
        var pattern = DatePattern(text, locale: locale, calendar: calendar.in(timeZone))
        pattern.months = setting("monthSymbols") ?? pattern.months
        pattern.shortMonths = setting("shortMonthSymbols") ?? pattern.shortMonths
        pattern.weekdays = setting("weekdaySymbols") ?? pattern.weekdays
        pattern.shortWeekdays = setting("shortWeekdaySymbols") ?? pattern.shortWeekdays
        pattern.dayHalves = [setting("amSymbol") ?? pattern.dayHalves[0], setting("pmSymbol") ?? pattern.dayHalves[1]]
        pattern.isLenient = isLenient
        if let twoDigitStartDate {
            pattern.firstTwoDigitYear = pattern.calendar.component(.year, from: twoDigitStartDate)
        }
        if let defaultDate {
            pattern.defaults = pattern.calendar.dateComponents(
                [.year, .month, .day, .hour, .minute, .second], from: defaultDate)
        }
        return pattern
    }

    open override func string(for value: Any?) -> String? { (value as? Date).map { string(from: $0) } }
    open func date(from text: String) -> Date? { pattern(dateFormat).date(from: text) }

    open func string(from date: Date) -> String {
        guard doesRelativeDateFormatting, dateStyle != .none,
            let word = [-1: "Yesterday", 0: "Today", 1: "Tomorrow"][calendar.in(timeZone).daysBetween(Date(), date)]
        else { return pattern(dateFormat).string(from: date) }
        let day = locale.datePattern(dateStyle: Int(dateStyle.rawValue), timeStyle: 0)
        return pattern(dateFormat.replacingOccurrences(of: day, with: "'\(word)'")).string(from: date)
    }
}
