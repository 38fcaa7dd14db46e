// A calendar's names, weekends, series of dates and coding.

extension Calendar {
    private var names: Conventions { (locale ?? .current).conventions }

    public var monthSymbols: [String] { names.months }
    public var shortMonthSymbols: [String] { names.shortMonths }
    public var veryShortMonthSymbols: [String] { names.months.map { $0.prefix(1).uppercased() } }
    public var weekdaySymbols: [String] { names.weekdays }
    public var shortWeekdaySymbols: [String] { names.shortWeekdays }
    public var veryShortWeekdaySymbols: [String] { names.weekdays.map { $0.prefix(1).uppercased() } }
    public var amSymbol: String { names.dayHalves[0] }
    public var pmSymbol: String { names.dayHalves[1] }
    public var eraSymbols: [String] { ["BC", "AD"] }
    public var longEraSymbols: [String] { ["Before Christ", "Anno Domini"] }
    public var quarterSymbols: [String] { ["1st quarter", "2nd quarter", "3rd quarter", "4th quarter"] }
    public var shortQuarterSymbols: [String] { ["Q1", "Q2", "Q3", "Q4"] }
    public var standaloneMonthSymbols: [String] { monthSymbols }
    public var shortStandaloneMonthSymbols: [String] { shortMonthSymbols }
    public var veryShortStandaloneMonthSymbols: [String] { veryShortMonthSymbols }
    public var standaloneWeekdaySymbols: [String] { weekdaySymbols }
    public var shortStandaloneWeekdaySymbols: [String] { shortWeekdaySymbols }
    public var veryShortStandaloneWeekdaySymbols: [String] { veryShortWeekdaySymbols }
    public var standaloneQuarterSymbols: [String] { quarterSymbols }
    public var shortStandaloneQuarterSymbols: [String] { shortQuarterSymbols }

    public func dateIntervalOfWeekend(containing date: Date) -> DateInterval? {
        isDateInWeekend(date) ? nextWeekend(startingAfter: date - 3 * 86_400) : nil
    }

    public func nextWeekend(startingAfter date: Date, direction: SearchDirection = .forward) -> DateInterval? {
        let origin = direction == .backward ? dateIntervalOfWeekend(containing: date)?.start ?? date : date
        guard
            let start = nextDate(
                after: origin, matching: DateComponents(weekday: 7), matchingPolicy: .nextTime, direction: direction)
        else { return nil }
        return self.date(byAdding: .day, value: 2, to: start).map { DateInterval(start: start, end: $0) }
    }

    public func dateInterval(
        of component: Component, start: inout Date, interval: inout TimeInterval, for date: Date
    ) -> Bool {
        guard let found = dateInterval(of: component, for: date) else { return false }
        (start, interval) = (found.start, found.duration)
        return true
    }

    public func dates(
        byAdding amount: DateComponents, startingAt start: Date, in range: Range<Date>? = nil,
        wrappingComponents: Bool = false
    ) -> some Sequence<Date> {
        sequence(state: 0) { count in
            count += 1
            var total = amount
            total.values = amount.values.mapValues { $0 * count }
            return date(byAdding: total, to: start, wrappingComponents: wrappingComponents).flatMap {
                range?.contains($0) == false ? nil : $0
            }
        }
    }

    public func dates(
        byAdding component: Component, value: Int = 1, startingAt start: Date, in range: Range<Date>? = nil,
        wrappingComponents: Bool = false
    ) -> some Sequence<Date> {
        var amount = DateComponents()
        amount.values[component] = value
        return dates(byAdding: amount, startingAt: start, in: range, wrappingComponents: wrappingComponents)
    }

    public func dates(
        byMatching wanted: DateComponents, startingAt start: Date, in range: Range<Date>? = nil,
        matchingPolicy: MatchingPolicy = .nextTime, repeatedTimePolicy: RepeatedTimePolicy = .first,
        direction: SearchDirection = .forward
    ) -> some Sequence<Date> {
        sequence(first: start) { last in
            nextDate(after: last, matching: wanted, matchingPolicy: matchingPolicy, direction: direction).flatMap {
                range?.contains($0) == false ? nil : $0
            }
        }.dropFirst()
    }
}

extension Calendar: CustomStringConvertible, Codable {
    public var description: String {
        "\(identifier) (\(identifier)) locale: \(locale?.identifier ?? "") time zone: \(timeZone) firstWeekday: \(firstWeekday) minDaysInFirstWeek: \(minimumDaysInFirstWeek)"
    }

    private struct Record: Codable {
        let identifier: Identifier
        let locale: Locale?
        let timeZone: TimeZone
        let firstWeekday, minimumDaysInFirstWeek: Int
        var current: Int? = 0
    }

    public func encode(to encoder: any Encoder) throws {
        try Record(
            identifier: identifier, locale: locale, timeZone: timeZone, firstWeekday: firstWeekday,
            minimumDaysInFirstWeek: minimumDaysInFirstWeek
        ).encode(to: encoder)
    }

    public init(from decoder: any Decoder) throws {
        let record = try Record(from: decoder)
        self.init(identifier: record.identifier)
        (locale, timeZone) = (record.locale, record.timeZone)
        (firstWeekday, minimumDaysInFirstWeek) = (record.firstWeekday, record.minimumDaysInFirstWeek)
    }
}
