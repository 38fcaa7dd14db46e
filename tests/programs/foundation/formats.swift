// Locales, formatters, format styles, calendar helpers and measurements.
import Foundation

func show(_ values: Any?...) { print(values.map { $0.map { "\($0)" } ?? "nil" }.joined(separator: " | ")) }

let date = Date(timeIntervalSince1970: 1_000_000_000.25), american = Locale(identifier: "en_US")
let paris = TimeZone(identifier: "Europe/Paris")!
for name in ["en_US", "en_GB", "de_DE", "fr_FR", "es_ES", "ja_JP"] {
    let (locale, dates, money) = (Locale(identifier: name), DateFormatter(), NumberFormatter())
    (dates.locale, dates.timeZone, dates.dateStyle, dates.timeStyle) = (locale, paris, .full, .short)
    (money.locale, money.numberStyle) = (locale, .currency)
    show(dates.string(from: date), dates.date(from: dates.string(from: date)), locale.calendar.firstWeekday, locale.currencyCode)
    show(money.string(from: -12345.678), 12345.678.formatted(.number.locale(locale)), 0.25.formatted(.percent.locale(locale)))
}
for locale in [Locale.current, american] {
    let style = Date.FormatStyle(locale: locale, timeZone: .gmt)
    show([style, style.year().month().day(), style.weekday(.wide).month(.wide).day(), style.hour().minute().second(), style.month(.twoDigits).year(), style.weekday().hour().minute()].map { date.formatted($0) })
    show(date.formatted(Date.FormatStyle(date: .long, time: .shortened, locale: locale, timeZone: paris)), DateFormatter.dateFormat(fromTemplate: "MMddyyyyHm", options: 0, locale: locale))
}
show(date.formatted(.iso8601), date.formatted(.iso8601.year().month().day().dateSeparator(.omitted)), (date + 86400).formatted(.iso8601.year().weekOfYear().day()))
show(Date.ISO8601FormatStyle(includingFractionalSeconds: true, timeZone: paris).format(date), try Date("2020-02-29", strategy: .iso8601.year().month().day()))

let numbers = NumberFormatter()
numbers.locale = american
for style: NumberFormatter.Style in [.none, .decimal, .percent, .scientific, .currencyISOCode, .currencyAccounting] {
    numbers.numberStyle = style
    show([0, 0.5, -1234.5678].map { numbers.string(for: $0)! }, ["12", "50%", "x"].map { numbers.number(from: $0)?.doubleValue })
}
numbers.numberStyle = .decimal
numbers.positiveFormat = "00.0# m"
show(numbers.string(from: 3), numbers.string(from: 3.14159))
show(1_234_567.formatted(.number.notation(.compactName)), 999_999.formatted(.number.notation(.compactName)), 12345.678.formatted(.number.notation(.scientific)))
show(2.5.formatted(.number.precision(.fractionLength(2))), 1234.5.formatted(.number.precision(.significantDigits(2))), 7.formatted(.number.precision(.integerLength(3)).sign(strategy: .always())))
show(Decimal(string: "1234.5")!.formatted(.currency(code: "USD")), 5.formatted(.currency(code: "JPY").locale(american)), 25.formatted(.percent), try Int("1,234", format: .number))
show([0, 1, 999, 12345, 1_234_567_890].map { ByteCountFormatter.string(fromByteCount: $0, countStyle: .file) }, ["a", "b", "c"].formatted())
show(Duration.seconds(3725.5).formatted(), Duration.seconds(3725).formatted(.units(allowed: [.hours, .minutes], width: .wide)))

var calendar = Calendar(identifier: .gregorian)
calendar.timeZone = paris
show(calendar.date(byAdding: .day, value: 25, to: date, wrappingComponents: true), calendar.nextWeekend(startingAfter: date)?.start, calendar.dateIntervalOfWeekend(containing: date)?.end)
show([Date](calendar.dates(byAdding: .month, startingAt: date).prefix(2)), paris.nextDaylightSavingTimeTransition(after: date), calendar.maximumRange(of: .day))
let encoder = JSONEncoder()
encoder.outputFormatting = .sortedKeys
let parts = calendar.dateComponents([.year, .month, .calendar], from: date)
show(String(decoding: try encoder.encode(parts), as: UTF8.self), try JSONDecoder().decode(DateComponents.self, from: encoder.encode(parts)) == parts)

let run = Measurement(value: 5, unit: UnitLength.kilometers)
show(run.converted(to: .miles), run + Measurement(value: 1, unit: .meters), run * 2, run > Measurement(value: 3, unit: .miles), Measurement(value: 100, unit: UnitTemperature.celsius).converted(to: .fahrenheit))
show(try JSONDecoder().decode(Measurement<UnitLength>.self, from: encoder.encode(run)) == run)

let stamp: Date.FormatString = "\(year: .defaultDigits)-\(month: .twoDigits) at \(hour: .twoDigits(clock: .twelveHour, hourCycle: .oneBased))"
show(date.formatted(.verbatim(stamp, timeZone: paris, calendar: calendar)), try Date("3/2020", strategy: .fixed(format: "\(month: .defaultDigits)/\(year: .defaultDigits)", timeZone: .gmt)))
show([-100, -90000, 1e6].map { Date(timeIntervalSinceNow: $0).formatted(.relative(presentation: .named)) })
show(["de_DE", "en_US_POSIX"].map { String(format: "%.2f %d", locale: Locale(identifier: $0), 1234.5, -7000) })

struct Scaled: CodableWithConfiguration {
    var value = 1

    init() {}
    init(from decoder: any Decoder, configuration factor: Int) throws { value = try Int(from: decoder) / factor }
    func encode(to encoder: any Encoder, configuration factor: Int) throws { try (value * factor).encode(to: encoder) }
}
show(try JSONDecoder().decode([Scaled].self, from: encoder.encode([Scaled()], configuration: 6), configuration: 2)[0].value)

let days = DateFormatter()
(days.dateFormat, days.timeZone) = ("yyyy-MM-dd EEE", .gmt)
let reform = days.date(from: "1582-10-15 Fri")!
show([.distantPast, reform - 86400, reform, reform + 86400 * 17].map(days.string(from:)), days.date(from: "1500-02-29 Sat"))
let (otherDays, otherNumbers) = (days.copy() as! DateFormatter, numbers.copy() as! NumberFormatter)
(days.dateFormat, numbers.minimumIntegerDigits) = ("y", 5)
show(otherDays.string(from: date), otherNumbers.string(from: 3), calendar.ordinality(of: .day, in: .era, for: date))
days.dateFormat = "ss.SSS"
show(days.string(from: date + 0.7497), (date + 0.7497).formatted(.iso8601.time(includingFractionalSeconds: true)), DateFormatter.dateFormat(fromTemplate: "MMMMd", options: 0, locale: Locale(identifier: "ja_JP")))
