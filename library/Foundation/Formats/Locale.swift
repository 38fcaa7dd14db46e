// A language and a region.

public struct Locale: Hashable, CustomStringConvertible, CustomDebugStringConvertible, Sendable {
    /// A language, a region or a currency.
    public struct _Code: Hashable, ExpressibleByStringLiteral, CustomStringConvertible, Sendable {
        public let identifier: String

        public init(_ identifier: String) { self.identifier = identifier }
        public init(stringLiteral identifier: String) { self.identifier = identifier }

        public var description: String { identifier }
    }

    public typealias LanguageCode = _Code
    public typealias Region = _Code
    public typealias Currency = _Code

    public struct Language: Hashable, Sendable {
        public let languageCode: LanguageCode?
        public let region: Region?
    }

    public enum Weekday: String, Codable, Sendable {
        case sunday = "sun", monday = "mon", tuesday = "tue", wednesday = "wed", thursday = "thu", friday = "fri",
            saturday = "sat"
    }

    public let identifier: String

    public init(identifier: String) { self.identifier = identifier }

    /// International English, whatever the environment says.
    public static var current: Locale { Locale(identifier: "en_001") }
    public static var autoupdatingCurrent: Locale { current }
    public static var preferredLanguages: [String] { ["en-001"] }

    /// Those with conventions of their own here.
    public static var availableIdentifiers: [String] {
        (Conventions.byLocale.keys + ["en_US", "en_US_POSIX"]).sorted()
    }

    public var description: String { "\(identifier) (fixed \(identifier))" }
    public var debugDescription: String { description }

    private var subtags: [String] {
        identifier.prefix { $0 != "@" && $0 != "." }.split { $0 == "_" || $0 == "-" }.map { String($0) }
    }

    public var languageCode: String? { subtags.first?.lowercased() }
    public var scriptCode: String? { subtags.dropFirst().first { $0.count == 4 } }
    public var regionCode: String? { subtags.dropFirst().first { $0.count <= 3 }?.uppercased() }
    public var variantCode: String? { subtags.dropFirst().first { $0.count > 4 } }
    public var region: Region? { regionCode.map { Region($0) } }
    public var currency: Currency? { currencyCode.map { Currency($0) } }
    public var language: Language { Language(languageCode: languageCode.map { LanguageCode($0) }, region: region) }

    public var decimalSeparator: String? { conventions.decimalSeparator }
    public var groupingSeparator: String? { conventions.groupingSeparator }
    public var firstDayOfWeek: Weekday { firstWeekday == 1 ? .sunday : .monday }
    public var usesMetricSystem: Bool { likelyRegion != "US" }
    public var currencySymbol: String? { currencyCode.map(symbol(ofCurrency:)) ?? "¤" }

    public var calendar: Calendar {
        var calendar = Calendar(identifier: .gregorian)
        calendar.locale = self
        return calendar
    }

    public var currencyCode: String? {
        guard let region = regionCode else { return nil }
        if isIn("AT BE DE EE ES FI FR GR HR IE IT LT LU LV NL PT SI SK") { return "EUR" }
        return "AUD BRL CAD CHF CNY CZK DKK GBP HKD ILS INR JPY KRW MXN NOK NZD PLN RUB SEK SGD TRY TWD USD ZAR".split(
            separator: " "
        ).first { $0.hasPrefix(region) }.map { String($0) }
    }

    private var likelyRegion: String {
        let language = languageCode ?? "en"
        return regionCode ?? ["en": "US", "ja": "JP", "ko": "KR", "zh": "CN", "pt": "BR", "sv": "SE"][language]
            ?? language.uppercased()
    }

    private func isIn(_ regions: String) -> Bool { regions.split(separator: " ").contains(likelyRegion[...]) }

    var isPOSIX: Bool { identifier.hasSuffix("POSIX") }
    var isAmerican: Bool { conventions === Conventions.byLocale["en"] }
    var firstWeekday: Int { identifier.isEmpty || isIn("BR CA CN HK IL IN JP KR MX PT SG TW US ZA") ? 1 : 2 }
    var minimumDaysInFirstWeek: Int {
        !identifier.isEmpty && isIn("AT BE CH CZ DE DK EE ES FI FR GB GR IE IT LT LU NL NO PL PT RU SE SK") ? 4 : 1
    }

    private static let monitor = _Monitor.make()
    /// Formatting asks several times for each value.
    nonisolated(unsafe) private static var latest: (identifier: String, conventions: Conventions)?

    var conventions: Conventions {
        Locale.monitor.locked {
            if let latest = Locale.latest, latest.identifier == identifier { return latest.conventions }
            let found = nearestConventions
            Locale.latest = (identifier, found)
            return found
        }
    }

    private var nearestConventions: Conventions {
        let language = languageCode ?? "en"
        let name = language == "en" && likelyRegion != "US" ? "en_" + (isIn("GB CA") ? likelyRegion : "001") : language
        return Conventions.byLocale[name] ?? Conventions.byLocale["en"]!
    }

    func symbol(ofCurrency code: String) -> String {
        let isLocal = code == currencyCode
        if isLocal, let symbol = ["SEK": "kr", "NOK": "kr", "RUB": "₽", "PLN": "zł", "CNY": "¥", "JPY": "¥"][code] {
            return symbol
        }
        if isLocal && (code.hasSuffix("D") || code == "MXN") { return "$" }
        let spellsOut = !isAmerican && ["en", "zh", "ko", "pt", "nl"].contains(languageCode)
        let symbols = [
            "USD": spellsOut ? "US$" : "$", "JPY": spellsOut ? "JP¥" : "¥", "EUR": "€", "GBP": "£", "CAD": "CA$",
            "AUD": "A$", "NZD": "NZ$",
            "HKD": "HK$", "MXN": "MX$", "BRL": "R$", "INR": "₹", "CNY": "CN¥", "KRW": "₩", "ILS": "₪", "VND": "₫",
        ]
        return symbols[code] ?? code
    }
}

extension Locale: Codable {
    private struct Record: Codable {
        let identifier: String
        let current: Int?
    }

    public func encode(to encoder: any Encoder) throws {
        try Record(identifier: identifier, current: 0).encode(to: encoder)
    }
    public init(from decoder: any Decoder) throws { self.init(identifier: try Record(from: decoder).identifier) }
}
