// Numbers as American English writes them.

public struct Locale: Hashable, CustomStringConvertible, Sendable {
    public let identifier: String

    public init(identifier: String) { self.identifier = identifier }

    public static var current: Locale { Locale(identifier: "en_001") }
    public static var autoupdatingCurrent: Locale { current }

    public var languageCode: String? { identifier.split { $0 == "_" || $0 == "-" }.first.map { String($0) } }
    public var description: String { identifier + " (fixed)" }
}

open class Formatter: NSObject {}

open class NumberFormatter: Formatter {
    public enum Style: UInt, Sendable {
        case none, decimal, currency, percent
        case spellOut = 5
        case ordinal
    }

    public enum RoundingMode: UInt, Sendable {
        case ceiling, floor, down, up, halfEven, halfDown, halfUp
    }

    public var numberStyle = Style.none
    public var locale: Locale! = Locale.current
    public var roundingMode = RoundingMode.halfEven
    public var groupingSeparator: String! = ","
    public var groupingSize = 3
    public var decimalSeparator: String! = "."
    public var currencySymbol: String! = "$"
    public var minimumIntegerDigits = 1
    public var positivePrefix: String! = ""

    // What has not been set follows from the style.
    private var chosenGrouping: Bool?
    private var chosenMinimumDigits: Int?
    private var chosenMaximumDigits: Int?

    public override init() {}

    public var usesGroupingSeparator: Bool {
        get { chosenGrouping ?? (numberStyle != .none && locale.identifier != "en_US_POSIX") }
        set { chosenGrouping = newValue }
    }

    public var minimumFractionDigits: Int {
        get { chosenMinimumDigits ?? min(numberStyle == .currency ? 2 : 0, chosenMaximumDigits ?? 2) }
        set { chosenMinimumDigits = newValue }
    }

    public var maximumFractionDigits: Int {
        get { max(minimumFractionDigits, chosenMaximumDigits ?? (numberStyle == .decimal ? 3 : 0)) }
        set { chosenMaximumDigits = newValue }
    }

    public func string(for value: Any?) -> String? {
        if let decimal = value as? Decimal { return text(of: decimal) }
        return value.flatMap { NSNumber.wrapping($0) ?? $0 as? NSNumber }.flatMap { string(from: $0) }
    }

    public func string(from number: NSNumber) -> String? { text(of: number.decimalValue) }

    public func number(from text: String) -> NSNumber? {
        var plain = text.trimmingCharacters(in: .whitespaces)
        if usesGroupingSeparator { plain = plain.replacingOccurrences(of: groupingSeparator!, with: "") }
        if numberStyle == .currency { plain = plain.replacingOccurrences(of: currencySymbol!, with: "") }
        if numberStyle == .percent {
            return plain.hasSuffix("%") ? Double(plain.dropLast()).map { NSNumber(value: $0 / 100) } : nil
        }
        if let integer = Int(plain) { return NSNumber(value: integer) }
        return Double(plain.replacingOccurrences(of: decimalSeparator!, with: ".")).map { NSNumber(value: $0) }
    }

    private func text(of value: Decimal) -> String {
        if value.isNaN { return "NaN" }
        if numberStyle == .spellOut { return spelled(value) }
        let parts = rounded(numberStyle == .percent ? value * 100 : value).magnitude.description.split(separator: ".")
        var text: String = value.isSignMinus ? "-" : positivePrefix
        if numberStyle == .currency { text += currencySymbol }
        let whole = zeroPadded(parts[0] == "0" ? "" : String(parts[0]), to: minimumIntegerDigits)
        for (position, digit) in whole.enumerated() {
            if usesGroupingSeparator && position > 0 && (whole.count - position) % groupingSize == 0 {
                text += groupingSeparator
            }
            text.append(digit)
        }
        var fraction = parts.count > 1 ? String(parts[1]) : ""
        fraction += String(repeating: "0", count: max(0, minimumFractionDigits - fraction.count))
        if !fraction.isEmpty { text += decimalSeparator + fraction }
        if numberStyle == .ordinal { text += ordinalSuffix(Int(whole.suffix(2)) ?? 0) }
        return numberStyle == .percent ? text + "%" : text
    }

    private func rounded(_ value: Decimal) -> Decimal {
        let places = maximumFractionDigits
        switch roundingMode {
        case .ceiling: return value.rounded(places: places, .up)
        case .floor: return value.rounded(places: places, .down)
        case .down: return value.magnitude.rounded(places: places, .down)
        case .up: return value.magnitude.rounded(places: places, .up)
        case .halfEven: return value.rounded(places: places, .bankers)
        case .halfUp: return value.rounded(places: places, .plain)
        case .halfDown:
            return (value.magnitude - Decimal(sign: .plus, exponent: -places - 1, significand: 5)).rounded(
                places: places, .up)
        }
    }
}

private func ordinalSuffix(_ lastTwoDigits: Int) -> String {
    lastTwoDigits / 10 == 1 || lastTwoDigits % 10 > 3 ? "th" : ["th", "st", "nd", "rd"][lastTwoDigits % 10]
}

private func spelled(_ value: Decimal) -> String {
    let parts = value.magnitude.description.split(separator: ".")
    guard let whole = Int(parts[0]), whole < 1_000_000_000_000_000_000 else { return value.description }
    var words: [String] = value.isSignMinus ? ["minus", spelled(whole)] : [spelled(whole)]
    if parts.count > 1 { words += ["point"] + parts[1].map { spelled($0.wholeNumberValue ?? 0) } }
    return words.joined(separator: " ")
}

private func spelled(_ number: Int) -> String {
    let small = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
    if number < 20 { return String((small + " seventeen eighteen nineteen").split(separator: " ")[number]) }
    if number < 100 {
        let tens = String(
            "twenty thirty forty fifty sixty seventy eighty ninety".split(separator: " ")[number / 10 - 2])
        return number % 10 == 0 ? tens : tens + "-" + spelled(number % 10)
    }
    var (scale, name) = (100, "hundred")
    for (greater, greaterName) in zip(
        sequence(first: 1000) { $0 &* 1000 }, ["thousand", "million", "billion", "trillion", "quadrillion"])
    where greater <= number {
        (scale, name) = (greater, greaterName)
    }
    let text = spelled(number / scale) + " " + name
    return number % scale == 0 ? text : text + " " + spelled(number % scale)
}

extension BinaryInteger {
    public func formatted() -> String { Decimal(self).formatted() }
}

extension BinaryFloatingPoint {
    public func formatted() -> String {
        if isInfinite { return self < 0 ? "-∞" : "∞" }
        return Decimal(Double(self)).formatted()
    }
}

extension Decimal {
    public func formatted() -> String {
        let formatter = NumberFormatter()
        formatter.numberStyle = .decimal
        formatter.maximumFractionDigits = 6
        return formatter.string(for: self) ?? description
    }
}
