// Offsets from UTC, fixed or read from the system's zone files.

public struct TimeZone: Hashable, CustomStringConvertible, Sendable {
    public let identifier: String
    let rules: ZoneRules

    init(_ identifier: String, _ rules: ZoneRules) {
        self.identifier = identifier
        self.rules = rules
    }

    public init?(secondsFromGMT seconds: Int) {
        if abs(seconds) > 18 * 3600 { return nil }
        let identifier = seconds == 0 ? "GMT" : "GMT" + offsetText(seconds, separator: "")
        self.init(
            identifier, ZoneRules(initial: ZonePeriod(offset: seconds, isDaylight: false, name: shortGMTName(seconds))))
    }

    public init?(identifier: String) {
        if identifier == "UTC" || identifier == "GMT" {
            self = .gmt
        } else if identifier.hasPrefix("GMT") || identifier.hasPrefix("UTC") {
            var reader = TextReader(identifier.dropFirst(3))
            guard let seconds = reader.offset(), reader.isAtEnd else { return nil }
            self.init(secondsFromGMT: seconds)
        } else {
            guard !identifier.contains("."), let rules = ZoneRules(path: "/usr/share/zoneinfo/" + identifier) else {
                return nil
            }
            self.init(identifier, rules)
        }
    }

    public init?(abbreviation: String) {
        self.init(identifier: TimeZone.abbreviationDictionary[abbreviation] ?? abbreviation)
    }

    public static var abbreviationDictionary: [String: String] {
        [
            "EST": "America/New_York", "EDT": "America/New_York", "CST": "America/Chicago", "CDT": "America/Chicago",
            "MST": "America/Phoenix", "MDT": "America/Denver", "PST": "America/Los_Angeles",
            "PDT": "America/Los_Angeles",
            "BST": "Europe/London", "CET": "Europe/Paris", "CEST": "Europe/Paris", "EET": "Europe/Athens",
            "MSK": "Europe/Moscow", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo", "KST": "Asia/Seoul",
            "AKST": "America/Juneau", "AKDT": "America/Juneau", "AST": "America/Halifax", "ADT": "America/Halifax",
            "HST": "Pacific/Honolulu",
            "BRT": "America/Sao_Paulo", "EEST": "Europe/Athens", "WET": "Europe/Lisbon", "WEST": "Europe/Lisbon",
            "HKT": "Asia/Hong_Kong",
            "SGT": "Asia/Singapore", "NZST": "Pacific/Auckland", "NZDT": "Pacific/Auckland", "GMT": "GMT", "UTC": "UTC",
        ]
    }

    public static var gmt: TimeZone { TimeZone(secondsFromGMT: 0)! }
    public static var autoupdatingCurrent: TimeZone { current }

    private static let monitor = _Monitor.make()
    nonisolated(unsafe) private static var chosen: TimeZone?

    /// What new calendars and formatters start with.
    static var preferred: TimeZone {
        get { monitor.locked { chosen } ?? current }
        set { monitor.locked { chosen = newValue } }
    }

    public static let current: TimeZone = {
        let local = (try? FileManager.default.destinationOfSymbolicLink(atPath: "/etc/localtime")) ?? ""
        return TimeZone(identifier: environmentValue("TZ") ?? local.components(separatedBy: "zoneinfo/").last ?? "")
            ?? .gmt
    }()

    public func secondsFromGMT(for date: Date = Date()) -> Int { rules.period(at: date.unixSeconds).offset }
    public func isDaylightSavingTime(for date: Date = Date()) -> Bool { rules.period(at: date.unixSeconds).isDaylight }
    public func abbreviation(for date: Date = Date()) -> String? {
        identifier.hasSuffix("/UTC") ? "UTC" : shortGMTName(secondsFromGMT(for: date))
    }
    public func daylightSavingTimeOffset(for date: Date = Date()) -> TimeInterval {
        isDaylightSavingTime(for: date) ? 3600 : 0
    }

    public var nextDaylightSavingTimeTransition: Date? { nextDaylightSavingTimeTransition(after: Date()) }

    public func nextDaylightSavingTimeTransition(after date: Date) -> Date? {
        let start = date.unixSeconds
        func hasChanged(_ time: Int) -> Bool { rules.period(at: time).isDaylight != rules.period(at: start).isDaylight }
        guard
            var after = stride(from: start, to: start + 740 * secondsPerDay, by: secondsPerDay).first(where: hasChanged)
        else { return nil }
        for step in (0...16).reversed() where hasChanged(after - 1 << step) { after -= 1 << step }
        return Date(timeIntervalSince1970: Double(after))
    }

    public static var knownTimeZoneIdentifiers: [String] {
        let lines = ((try? String(contentsOfFile: "/usr/share/zoneinfo/zone.tab", encoding: .utf8)) ?? "").split(
            separator: "\n")
        return
            (lines.filter { !$0.hasPrefix("#") }.compactMap {
                $0.split(separator: "\t").dropFirst(2).first.map { String($0) }
            } + ["GMT"]).sorted()
    }

    public enum NameStyle: Sendable {
        case standard, shortStandard, daylightSaving, shortDaylightSaving, generic, shortGeneric
    }

    public func localizedName(for style: NameStyle, locale: Locale?) -> String? {
        let (now, wantsDaylight) = (Date(), style == .daylightSaving || style == .shortDaylightSaving)
        let date =
            isDaylightSavingTime(for: now) == wantsDaylight ? now : nextDaylightSavingTimeTransition(after: now) ?? now
        return displayName(at: date, isLong: [.standard, .daylightSaving, .generic].contains(style))
    }

    /// The name in English, where it has a common one.
    func displayName(at date: Date, isLong: Bool) -> String {
        let period = rules.period(at: date.unixSeconds)
        let americanRegions: [Character: String] = ["E": "Eastern", "C": "Central", "M": "Mountain", "P": "Pacific"]
        if identifier.hasPrefix("America/"), period.name.count == 3,
            let region = americanRegions[period.name.first ?? " "]
        {
            return isLong ? region + (period.isDaylight ? " Daylight Time" : " Standard Time") : period.name
        }
        guard isLong else { return abbreviation(for: date) ?? "" }
        let names = [
            "GMT": "Greenwich Mean", "UTC": "Coordinated Universal", "BST": "British Summer",
            "CET": "Central European Standard", "CEST": "Central European Summer", "JST": "Japan Standard",
        ]
        return names[period.name].map { $0 + " Time" } ?? "GMT" + offsetText(period.offset, separator: ":")
    }

    public var description: String { identifier }
    public static func == (lhs: TimeZone, rhs: TimeZone) -> Bool { lhs.identifier == rhs.identifier }
    public func hash(into hasher: inout Hasher) { hasher.combine(identifier) }

    func civilTime(of date: Date) -> CivilTime { CivilTime(localSeconds: date.unixSeconds + secondsFromGMT(for: date)) }

    /// A time that happens twice gives the earlier instant, and one that is skipped moves forward.
    func date(localSeconds: Int, fraction: Double = 0) -> Date {
        let before = rules.period(at: localSeconds - secondsPerDay).offset
        let after = rules.period(at: localSeconds + secondsPerDay).offset
        let isAfter =
            rules.period(at: localSeconds - before).offset != before
            && rules.period(at: localSeconds - after).offset == after
        return Date(timeIntervalSince1970: Double(localSeconds - (isAfter ? after : before))) + fraction
    }
}

extension TimeZone: Codable {
    private struct Record: Codable { let identifier: String }

    public func encode(to encoder: any Encoder) throws { try Record(identifier: identifier).encode(to: encoder) }

    public init(from decoder: any Decoder) throws {
        guard let zone = TimeZone(identifier: try Record(from: decoder).identifier) else {
            throw DecodingError._corrupted(at: decoder.codingPath, "Invalid TimeZone identifier.")
        }
        self = zone
    }
}

func offsetText(_ seconds: Int, separator: String) -> String {
    (seconds < 0 ? "-" : "+") + padded(abs(seconds) / 3600, 2) + separator + padded(abs(seconds) / 60 % 60, 2)
}

func shortGMTName(_ seconds: Int) -> String {
    if seconds == 0 { return "GMT" }
    return "GMT\(seconds < 0 ? "-" : "+")\(abs(seconds) / 3600)"
        + (seconds % 3600 == 0 ? "" : ":" + padded(abs(seconds) / 60 % 60, 2))
}

struct ZonePeriod {
    let offset: Int
    let isDaylight: Bool
    let name: String
}

/// A zone file, as RFC 8536 lays it out.
struct ZoneRules {
    let initial: ZonePeriod
    var changes: [(time: Int, period: ZonePeriod)] = []
    /// Holds after the last change.
    var yearly: YearlyRule? = nil

    func period(at time: Int) -> ZonePeriod {
        var (low, high) = (0, changes.count)
        while low < high {
            let middle = (low + high) / 2
            if changes[middle].time <= time { low = middle + 1 } else { high = middle }
        }
        if low == changes.count, let rule = yearly { return rule.period(at: time) }
        return low == 0 ? initial : changes[low - 1].period
    }
}

extension ZoneRules {
    init?(path: String) {
        guard let file = FileManager.default.contents(atPath: path), file.starts(with: "TZif".utf8) else { return nil }
        func number(at start: Int, size: Int) -> Int {
            let bits = file.dropFirst(start).prefix(size).reduce(0) { $0 << 8 | Int($1) }
            return size == 4 ? Int(Int32(truncatingIfNeeded: bits)) : bits
        }
        // The same tables come twice, first with times of 4 bytes and then of 8.
        func layout(at header: Int, timeSize: Int) -> (changes: Int, periods: Int, end: Int) {
            let counts: [Int] = (0..<6).map { number(at: header + 20 + 4 * $0, size: 4) }
            let sizes: [Int] = [1, 1, timeSize + 4, timeSize + 1, 6, 1]
            return (counts[3], counts[4], zip(counts, sizes).reduce(header + 44) { $0 + $1.0 * $1.1 })
        }
        let header = layout(at: 0, timeSize: 4).end
        let (changeCount, periodCount, end) = layout(at: header, timeSize: 8)
        if periodCount <= 0 || end > file.count { return nil }
        let times = header + 44
        let records = times + 9 * changeCount
        let periods = (0..<periodCount).map { (index: Int) -> ZonePeriod in
            let record = records + 6 * index
            let name = file.dropFirst(records + 6 * periodCount + Int(file[record + 5])).prefix { $0 != 0 }
            return ZonePeriod(
                offset: number(at: record, size: 4), isDaylight: file[record + 4] != 0,
                name: String(decoding: name, as: UTF8.self))
        }
        self.init(initial: periods[0], yearly: YearlyRule(String(decoding: file.dropFirst(end + 1), as: UTF8.self)))
        for index in 0..<changeCount {
            changes.append(
                (number(at: times + 8 * index, size: 8), periods[Int(file[times + 8 * changeCount + index])]))
        }
    }
}

/// Daylight saving as POSIX spells it, such as `CET-1CEST,M3.5.0,M10.5.0/3`.
struct YearlyRule {
    /// On a `weekday` (0 is Sunday) in a `week` (5 is the last) of a month, at a local time.
    typealias Change = (month: Int, week: Int, weekday: Int, time: Int)

    let standard: ZonePeriod
    let daylight: ZonePeriod
    let start: Change
    let end: Change

    init?(_ text: String) {
        var reader = TextReader(text[...])
        func name() -> String {
            String(
                reader.skip("<")
                    ? reader.take { $0 != ">" } + reader.take { $0 == ">" }.dropFirst() : reader.take { $0.isLetter })
        }
        func change() -> Change? {
            guard reader.skip(",M"), let month = reader.number(), reader.skip("."), let week = reader.number(),
                reader.skip("."),
                let weekday = reader.number()
            else { return nil }
            return (month, week, weekday, (reader.skip("/") ? reader.clockTime() : nil) ?? 7200)
        }
        let standardName = name()
        guard let behind = reader.clockTime() else { return nil }
        standard = ZonePeriod(offset: -behind, isDaylight: false, name: standardName)
        let daylightName = name()
        daylight = ZonePeriod(offset: -(reader.clockTime() ?? behind - 3600), isDaylight: true, name: daylightName)
        guard let first = change(), let second = change() else { return nil }
        (start, end) = (first, second)
    }

    func period(at time: Int) -> ZonePeriod {
        let year = CivilTime(localSeconds: time + standard.offset).year
        func instant(of change: Change, in period: ZonePeriod) -> Int {
            let first = dayNumber(year: year, month: change.month, day: 1)
            var day = floorModulo(change.weekday + 1 - weekday(ofDay: first), 7) + 7 * (change.week - 1)
            if day >= monthLength(year: year, month: change.month) { day -= 7 }
            return (first + day) * secondsPerDay + change.time - period.offset
        }
        let (from, to) = (instant(of: start, in: standard), instant(of: end, in: daylight))
        return (from < to ? from <= time && time < to : time < to || from <= time) ? daylight : standard
    }
}
