// The Gregorian calendar in a time zone.

public struct Calendar: Hashable, Sendable {
    /// Only the first two can compute.
    public enum Identifier: String, Codable, Sendable {
        case gregorian, iso8601, buddhist, chinese, coptic, ethiopicAmeteMihret, ethiopicAmeteAlem, hebrew, indian,
            islamic
        case islamicCivil, japanese, persian, republicOfChina, islamicTabular, islamicUmmAlQura
    }

    public enum Component: CaseIterable, Sendable {
        case era, year, month, day, hour, minute, second, nanosecond
        case weekday, weekdayOrdinal, quarter, weekOfMonth, weekOfYear, yearForWeekOfYear, dayOfYear
        case calendar, timeZone, isLeapMonth
    }

    public enum MatchingPolicy: Sendable {
        case nextTime, nextTimePreservingSmallerComponents, previousTimePreservingSmallerComponents, strict
    }

    public enum RepeatedTimePolicy: Sendable {
        case first, last
    }

    public enum SearchDirection: Sendable {
        case forward, backward
    }

    public let identifier: Identifier
    public var timeZone = TimeZone.preferred
    public var locale: Locale? = Locale(identifier: "") {
        didSet {
            weekOfLocale =
                locale.map { Week(first: $0.firstWeekday, minimumDays: $0.minimumDaysInFirstWeek) }
                ?? Week(first: 1, minimumDays: 1)
        }
    }

    private struct Week: Hashable { var first, minimumDays: Int? }

    private var weekOfLocale = Week(first: 1, minimumDays: 1)
    private var chosenWeek = Week()

    public init(identifier: Identifier) {
        self.identifier = identifier
        if identifier == .iso8601 { chosenWeek = Week(first: 2, minimumDays: 4) }
    }

    public var firstWeekday: Int {
        get { chosenWeek.first ?? weekOfLocale.first ?? 1 }
        set { chosenWeek.first = newValue }
    }

    public var minimumDaysInFirstWeek: Int {
        get { chosenWeek.minimumDays ?? weekOfLocale.minimumDays ?? 1 }
        set { chosenWeek.minimumDays = newValue }
    }

    public static func == (lhs: Calendar, rhs: Calendar) -> Bool {
        (lhs.identifier, lhs.timeZone, lhs.locale, lhs.firstWeekday, lhs.minimumDaysInFirstWeek) == (
            rhs.identifier, rhs.timeZone, rhs.locale, rhs.firstWeekday, rhs.minimumDaysInFirstWeek
        )
    }

    public func hash(into hasher: inout Hasher) { hasher.combine(timeZone) }

    private func civilTime(of date: Date) -> CivilTime {
        requireGregorian()
        return timeZone.civilTime(of: date)
    }

    private func requireGregorian() {
        precondition(identifier == .gregorian || identifier == .iso8601, "Only the Gregorian calendar is supported")
    }

    private static let localized = Locale.current.calendar
    public static var current: Calendar { localized.in(.preferred) }
    public static var autoupdatingCurrent: Calendar { current }

    func `in`(_ zone: TimeZone?) -> Calendar {
        var copy = self
        copy.timeZone = zone ?? timeZone
        return copy
    }

    // MARK: Weeks

    func startOfWeek(containing day: Int) -> Int { day - floorModulo(weekday(ofDay: day) - firstWeekday, 7) }

    /// The day on which week 1 of a month begins; for January, that of the year.
    func startOfFirstWeek(year: Int, month: Int = 1) -> Int {
        startOfWeek(containing: dayNumber(year: year, month: month, day: minimumDaysInFirstWeek))
    }

    func weekYear(of time: CivilTime) -> Int {
        if time.days >= startOfFirstWeek(year: time.year + 1) { return time.year + 1 }
        return time.days < startOfFirstWeek(year: time.year) ? time.year - 1 : time.year
    }

    // MARK: From dates to components and back

    public func component(_ component: Component, from date: Date) -> Int {
        let time = civilTime(of: date)
        switch component {
        case .era: return time.year > 0 ? 1 : 0
        case .year: return time.year > 0 ? time.year : 1 - time.year
        case .month: return time.month
        case .day: return time.day
        case .hour: return time.hour
        case .minute: return time.minute
        case .second: return time.second
        case .nanosecond: return Int(date.fractionOfSecond * 1e9)
        case .weekday: return weekday(ofDay: time.days)
        case .weekdayOrdinal: return (time.day + 6) / 7
        case .quarter: return (time.month + 2) / 3
        case .weekOfMonth: return floorDivide(time.days - startOfFirstWeek(year: time.year, month: time.month), 7) + 1
        case .weekOfYear: return (time.days - startOfFirstWeek(year: weekYear(of: time))) / 7 + 1
        case .yearForWeekOfYear: return weekYear(of: time)
        case .dayOfYear: return time.dayOfYear
        case .calendar, .timeZone, .isLeapMonth: return 0
        }
    }

    public func dateComponents(_ components: Set<Component>, from date: Date) -> DateComponents {
        var result = DateComponents(
            calendar: components.contains(.calendar) ? self : nil,
            timeZone: components.contains(.timeZone) ? timeZone : nil)
        for unit in components.subtracting([.calendar, .timeZone, .isLeapMonth]) {
            result.values[unit] = component(unit, from: date)
        }
        if components.contains(.month) || components.contains(.isLeapMonth) { result.isLeapMonth = false }
        return result
    }

    public func dateComponents(in zone: TimeZone, from date: Date) -> DateComponents {
        self.in(zone).dateComponents(Set(Component.allCases), from: date)
    }

    public func date(from parts: DateComponents) -> Date? {
        requireGregorian()
        let givenYear = parts.year ?? parts.yearForWeekOfYear ?? 1
        let year = parts.era == 0 ? 1 - givenYear : givenYear
        let month = parts.month ?? 1
        let intoWeek = floorModulo((parts.weekday ?? firstWeekday) - firstWeekday, 7)
        var day = dayNumber(year: year, month: month, day: parts.day ?? parts.dayOfYear ?? 1)
        if parts.day == nil {
            if let week = parts.weekOfYear {
                day = startOfFirstWeek(year: parts.yearForWeekOfYear ?? year) + 7 * (week - 1) + intoWeek
            } else if let ordinal = parts.weekdayOrdinal, let wanted = parts.weekday {
                // A negative ordinal counts back from the next month.
                if ordinal < 0 { day += monthLength(year: year, month: month) + 7 }
                day += floorModulo(wanted - weekday(ofDay: day), 7) + 7 * (ordinal - 1)
            } else if let week = parts.weekOfMonth {
                day = startOfFirstWeek(year: year, month: month) + 7 * (week - 1) + intoWeek
            }
        }
        return (parts.timeZone ?? timeZone).date(
            localSeconds: day * secondsPerDay + parts.clockSeconds, fraction: parts.fraction)
    }

    public func date(_ date: Date, matchesComponents parts: DateComponents) -> Bool {
        parts.values.allSatisfy { $0.key == .nanosecond || component($0.key, from: date) == $0.value }
    }

    // MARK: Arithmetic

    /// Months keep the day where they can, days keep the time on the clock, and smaller units are exact.
    public func date(byAdding amount: DateComponents, to date: Date, wrappingComponents: Bool = false) -> Date? {
        if wrappingComponents { return Component.allCases.reduce(date) { rolled($0, $1, by: amount.values[$1] ?? 0) } }
        func sum(_ weights: KeyValuePairs<Component, Int>) -> Int {
            weights.reduce(0) { $0 + (amount.values[$1.key] ?? 0) * $1.value }
        }
        let months = sum([.year: 12, .yearForWeekOfYear: 12, .quarter: 3, .month: 1])
        let days = sum([.weekOfYear: 7, .weekOfMonth: 7, .weekdayOrdinal: 7, .day: 1, .weekday: 1, .dayOfYear: 1])
        var result = date
        if months != 0 || days != 0 {
            let time = civilTime(of: date)
            let dayOfMonth = min(time.day, monthLength(year: time.year, month: time.month + months))
            let day = dayNumber(year: time.year, month: time.month + months, day: dayOfMonth) + days
            result = timeZone.date(
                localSeconds: day * secondsPerDay + time.secondOfDay, fraction: date.fractionOfSecond)
        }
        return result + Double(amount.clockSeconds) + amount.fraction
    }

    public func date(
        byAdding component: Component, value: Int, to date: Date, wrappingComponents: Bool = false
    ) -> Date? {
        var amount = DateComponents()
        amount.values[component] = value
        return self.date(byAdding: amount, to: date, wrappingComponents: wrappingComponents)
    }

    /// Leaves the greater units as they are.
    private func rolled(_ date: Date, _ unit: Component, by amount: Int) -> Date {
        let within: [Component: Component] = [
            .month: .year, .day: .month, .weekday: .weekOfYear, .hour: .day, .minute: .hour, .second: .minute,
        ]
        let (values, old) = (within[unit].flatMap { range(of: unit, in: $0, for: date) }, component(unit, from: date))
        let step = values.map { $0.lowerBound + floorModulo(old + amount - $0.lowerBound, $0.count) - old } ?? amount
        return self.date(byAdding: unit, value: step, to: date) ?? date
    }

    /// As many of each unit as fit, from the greatest unit down.
    public func dateComponents(_ components: Set<Component>, from start: Date, to end: Date) -> DateComponents {
        let typicalLengths: KeyValuePairs<Component, Double> = [
            .year: 31_556_952, .yearForWeekOfYear: 31_556_952, .quarter: 7_889_238, .month: 2_629_746,
            .weekOfYear: 604_800, .weekOfMonth: 604_800,
            .day: 86_400, .weekday: 86_400, .hour: 3600, .minute: 60, .second: 1, .nanosecond: 1e-9,
        ]
        let direction = end < start ? -1 : 1
        var amount = DateComponents()
        func remaining() -> Double { end.timeIntervalSince(date(byAdding: amount, to: start) ?? end) }
        for (unit, length) in typicalLengths where components.contains(unit) {
            var count = Int(remaining() / length)
            if unit != .nanosecond { count += 2 * direction }
            amount.values[unit] = count
            while unit != .nanosecond && count != 0 && remaining() * Double(direction) < 0 {
                count -= direction
                amount.values[unit] = count
            }
        }
        return amount
    }

    public func dateComponents(
        _ components: Set<Component>, from start: DateComponents, to end: DateComponents
    ) -> DateComponents {
        guard let first = date(from: start), let second = date(from: end) else { return DateComponents() }
        return dateComponents(components, from: first, to: second)
    }

    // MARK: The unit that holds a date

    public func dateInterval(of component: Component, for date: Date) -> DateInterval? {
        let time = civilTime(of: date)
        func days(_ first: Int, _ end: Int) -> DateInterval {
            DateInterval(
                start: timeZone.date(localSeconds: first * secondsPerDay),
                end: timeZone.date(localSeconds: end * secondsPerDay))
        }
        func months(_ count: Int) -> DateInterval {
            let first = time.month - (time.month - 1) % count
            return days(
                dayNumber(year: time.year, month: first, day: 1),
                dayNumber(year: time.year, month: first + count, day: 1))
        }
        func seconds(_ count: Int) -> DateInterval {
            DateInterval(
                start: Date(timeIntervalSince1970: Double(date.unixSeconds - time.secondOfDay % count)),
                duration: Double(count))
        }
        switch component {
        case .year: return months(12)
        case .quarter: return months(3)
        case .month: return months(1)
        case .yearForWeekOfYear:
            return days(startOfFirstWeek(year: weekYear(of: time)), startOfFirstWeek(year: weekYear(of: time) + 1))
        case .weekOfYear, .weekOfMonth:
            return days(startOfWeek(containing: time.days), startOfWeek(containing: time.days) + 7)
        case .day, .weekday, .weekdayOrdinal, .dayOfYear: return days(time.days, time.days + 1)
        case .hour: return seconds(3600)
        case .minute: return seconds(60)
        case .second: return seconds(1)
        case .nanosecond: return DateInterval(start: date, duration: 1e-9)
        case .era, .calendar, .timeZone, .isLeapMonth: return nil
        }
    }

    public func startOfDay(for date: Date) -> Date { dateInterval(of: .day, for: date)?.start ?? date }

    public func range(of smaller: Component, in larger: Component, for date: Date) -> Range<Int>? {
        guard let interval = dateInterval(of: larger, for: date) else { return nil }
        if [.weekday, .hour, .minute, .second, .nanosecond].contains(smaller) { return maximumRange(of: smaller) }
        if smaller == .weekOfYear && larger == .year {
            return
                1..<(startOfWeek(containing: civilTime(of: interval.end - 1).days)
                - startOfWeek(containing: civilTime(of: interval.start).days)) / 7 + 2
        }
        let unit: Component = smaller == .day && larger == .year ? .dayOfYear : smaller
        let (first, last) = (component(unit, from: interval.start), component(unit, from: interval.end - 1))
        return first <= last ? first..<last + 1 : nil
    }

    public func minimumRange(of unit: Component) -> Range<Int>? {
        let shortest: [Component: Int] = [
            .year: 140_742, .day: 28, .weekdayOrdinal: 4, .weekOfMonth: 4, .weekOfYear: 52, .dayOfYear: 365,
        ]
        return shortest[unit].map { 1..<$0 + 1 } ?? maximumRange(of: unit)
    }

    public func maximumRange(of unit: Component) -> Range<Int>? {
        let fromZero: [Component: Int] = [.era: 2, .hour: 24, .minute: 60, .second: 60, .nanosecond: 1_000_000_000]
        let fromOne: [Component: Int] = [
            .year: 144_683, .month: 12, .day: 31, .weekday: 7, .weekdayOrdinal: 5, .quarter: 4, .weekOfMonth: 6,
            .weekOfYear: 53, .dayOfYear: 366,
        ]
        return fromZero[unit].map { 0..<$0 } ?? fromOne[unit].map { 1..<$0 + 1 }
    }

    public func ordinality(of smaller: Component, in larger: Component, for date: Date) -> Int? {
        if smaller == .weekOfYear || smaller == .weekOfMonth { return component(smaller, from: date) }
        if smaller == .weekday && (larger == .month || larger == .year) {
            return ordinality(of: .day, in: larger, for: date).map { ($0 + 6) / 7 }
        }
        let unit: Component = smaller == .weekday ? .day : smaller
        // The era starts on the Gregorian 1 January of year 1, which is the Julian 3 January.
        guard
            let start = larger == .era
                ? self.date(from: DateComponents(day: 3)) : dateInterval(of: larger, for: date)?.start
        else { return nil }
        return dateComponents([unit], from: start, to: date).values[unit].map { $0 + 1 }
    }

    public func compare(_ first: Date, to second: Date, toGranularity unit: Component) -> ComparisonResult {
        order(
            of: dateInterval(of: unit, for: first)?.start ?? first, dateInterval(of: unit, for: second)?.start ?? second
        )
    }

    public func isDate(_ first: Date, equalTo second: Date, toGranularity unit: Component) -> Bool {
        compare(first, to: second, toGranularity: unit) == .orderedSame
    }

    public func isDate(_ first: Date, inSameDayAs second: Date) -> Bool { daysBetween(first, second) == 0 }
    public func isDateInToday(_ date: Date) -> Bool { daysBetween(Date(), date) == 0 }
    public func isDateInTomorrow(_ date: Date) -> Bool { daysBetween(Date(), date) == 1 }
    public func isDateInYesterday(_ date: Date) -> Bool { daysBetween(Date(), date) == -1 }
    public func isDateInWeekend(_ date: Date) -> Bool { component(.weekday, from: date) % 6 == 1 }

    func daysBetween(_ first: Date, _ second: Date) -> Int {
        timeZone.civilTime(of: second).days - timeZone.civilTime(of: first).days
    }

    // MARK: Searching

    public func date(
        bySettingHour hour: Int, minute: Int, second: Int, of date: Date, matchingPolicy: MatchingPolicy = .nextTime,
        repeatedTimePolicy: RepeatedTimePolicy = .first, direction: SearchDirection = .forward
    ) -> Date? {
        guard (0..<24).contains(hour), (0..<60).contains(minute), (0..<60).contains(second) else { return nil }
        return timeZone.date(
            localSeconds: timeZone.civilTime(of: date).days * secondsPerDay + hour * 3600 + minute * 60 + second)
    }

    public func date(bySetting component: Component, value: Int, of date: Date) -> Date? {
        var wanted = DateComponents()
        wanted.values[component] = value
        return self.date(date, matchesComponents: wanted)
            ? date : nextDate(after: date, matching: wanted, matchingPolicy: .nextTime)
    }

    /// The nearest start of the smallest unit in `wanted` at which all of it holds.
    public func nextDate(
        after start: Date, matching wanted: DateComponents, matchingPolicy: MatchingPolicy,
        repeatedTimePolicy: RepeatedTimePolicy = .first, direction: SearchDirection = .forward
    ) -> Date? {
        let greatestFirst: [Component] = [
            .year, .yearForWeekOfYear, .quarter, .month, .weekOfYear, .weekOfMonth, .dayOfYear, .day, .weekdayOrdinal,
            .weekday, .hour, .minute, .second,
        ]
        let units = greatestFirst.filter { wanted.values[$0] != nil }
        guard let smallest = units.last else { return nil }
        var candidate = start
        // Each round leaves a unit that does not match. Any date that exists recurs within this many.
        for _ in 0..<5000 {
            let mismatch = units.first { component($0, from: candidate) != wanted.values[$0] }
            guard let interval = dateInterval(of: mismatch ?? smallest, for: candidate) else { return nil }
            if mismatch == nil && (direction == .forward ? interval.start > start : interval.start < start) {
                return interval.start
            }
            if let mismatch, direction == .forward, matchingPolicy != .strict,
                let near = substitute(for: wanted, lacking: mismatch, at: interval, matchingPolicy, start), near > start
            {
                return near
            }
            candidate = direction == .forward ? interval.end : interval.start - 1
        }
        return nil
    }

    /// A date near the wanted one, if its day or its hour is skipped at the end of `interval`.
    private func substitute(
        for wanted: DateComponents, lacking unit: Component, at interval: DateInterval, _ policy: MatchingPolicy,
        _ start: Date
    ) -> Date? {
        guard unit == .day || unit == .hour, let value = wanted.values[unit],
            component(unit, from: interval.start) < value
        else { return nil }
        let following = component(unit, from: interval.end)
        guard unit == .day ? following == 1 && value <= 31 : following > value else { return nil }
        let clock = (wanted.hour ?? wanted.minute) == nil ? civilTime(of: start).secondOfDay : wanted.clockSeconds
        let smaller = Double(unit == .day ? clock : clock % 3600)
        switch policy {
        case .previousTimePreservingSmallerComponents: return interval.start + smaller
        case .nextTimePreservingSmallerComponents: return interval.end + smaller
        default: return interval.end
        }
    }

    public func enumerateDates(
        startingAfter start: Date, matching wanted: DateComponents, matchingPolicy: MatchingPolicy,
        repeatedTimePolicy: RepeatedTimePolicy = .first, direction: SearchDirection = .forward,
        using body: (_ result: Date?, _ exactMatch: Bool, _ stop: inout Bool) -> Void
    ) {
        var stop = false
        for date in dates(byMatching: wanted, startingAt: start, matchingPolicy: matchingPolicy, direction: direction) {
            body(date, true, &stop)
            if stop { return }
        }
    }
}

extension DateComponents {
    var clockSeconds: Int { (hour ?? 0) * 3600 + (minute ?? 0) * 60 + (second ?? 0) }
    var fraction: Double { Double(nanosecond ?? 0) / 1e9 }
}
