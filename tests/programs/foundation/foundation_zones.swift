// Calendars in zones with daylight saving, and date styles.
import Foundation

var calendar = Calendar(identifier: .gregorian)
let formatter = DateFormatter()
formatter.locale = Locale(identifier: "en_US")
formatter.dateFormat = "EEE yyyy-MM-dd HH:mm ZZZZZ"
for name in ["America/New_York", "Australia/Sydney", "Asia/Kolkata"] {
    calendar.timeZone = TimeZone(identifier: name)!
    formatter.timeZone = calendar.timeZone
    for (year, month, day, hour) in [(2024, 3, 10, 2), (2024, 11, 3, 1), (2060, 7, 1, 12), (1985, 1, 1, 0)] {
        let date = calendar.date(from: DateComponents(year: year, month: month, day: day, hour: hour, minute: 30))!
        let dayBefore = calendar.date(byAdding: .day, value: -1, to: date)!
        print(date, formatter.string(from: date), date.timeIntervalSince(dayBefore) / 3600, calendar.dateInterval(of: .day, for: date)!.duration, calendar.timeZone.isDaylightSavingTime(for: date))
    }
}
print(TimeZone(identifier: "Nowhere/Land") == nil, TimeZone(secondsFromGMT: -12600)!.identifier, TimeZone(abbreviation: "JST")!.secondsFromGMT())

calendar.timeZone = TimeZone(secondsFromGMT: 0)!
let moment = Date(timeIntervalSince1970: 1_700_000_000)
for style in [DateFormatter.Style.short, .medium, .long, .full] {
    let styled = DateFormatter()
    styled.locale = formatter.locale
    styled.timeZone = calendar.timeZone
    styled.dateStyle = style
    styled.timeStyle = .short
    print(styled.string(from: moment))
}
let span = calendar.dateComponents([.year, .month, .weekOfYear, .day, .hour, .minute], from: Date(timeIntervalSince1970: 0), to: moment)
print(span.year!, span.month!, span.weekOfYear!, span.day!, span.hour!, span.minute!)
print(calendar.date(from: DateComponents(year: 2025, month: 11, weekday: 5, weekdayOrdinal: 4))!, calendar.component(.weekOfMonth, from: moment))
print(calendar.nextDate(after: moment, matching: DateComponents(day: 13, weekday: 6), matchingPolicy: .strict)!, Date.distantFuture > moment)
formatter.timeZone = calendar.timeZone
formatter.dateFormat = "yyyyMMdd"
print(formatter.date(from: "20240229") as Any, formatter.date(from: "20231301") as Any)
