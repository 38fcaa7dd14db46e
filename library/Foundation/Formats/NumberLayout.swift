// The digits of a number, and what goes around them.

struct NumberLayout: Hashable, Sendable {
    enum Notation { case plain, scientific, compact }

    var notation = Notation.plain
    var roundingMode = NumberFormatter.RoundingMode.halfEven
    var increment: Decimal = 0
    var integerDigits = 1...Int.max
    var fractionDigits = 0...0
    /// Takes the place of `fractionDigits`.
    var significantDigits: ClosedRange<Int>?
    /// From the right, and the last repeats. Zero means no groups.
    var groupSizes = [0]
    var groupingSeparator = ","
    var decimalSeparator = "."
    var alwaysShowsSeparator = false

    /// Without its sign.
    func text(of value: Decimal) -> String {
        var step = notation == .plain || value.isZero ? 0 : value.leadingPlace
        if notation == .compact { step = min(max(step / 3, 0), 4) * 3 }
        let shown = rounded(value.scaled(by: -step))
        let carries =
            notation == .scientific
            ? shown.leadingPlace > 0 : notation == .compact && shown.leadingPlace > 2 && step < 12
        if carries { return text(of: shown.scaled(by: step)) }
        return digits(of: shown) + (notation == .scientific ? "E\(step)" : ["", "K", "M", "B", "T"][step / 3])
    }

    private func digits(of value: Decimal) -> String {
        let parts = value.description.split(separator: ".")
        var fraction = parts.count > 1 ? String(parts[1]) : ""
        let leastPlaces = significantDigits.map { $0.lowerBound - 1 - value.leadingPlace } ?? fractionDigits.lowerBound
        fraction += String(repeating: "0", count: max(0, leastPlaces - fraction.count))
        let whole = zeroPadded(
            parts[0] == "0" && !fraction.isEmpty ? "" : String(parts[0]), to: integerDigits.lowerBound)
        return grouped(whole.suffix(integerDigits.upperBound))
            + (fraction.isEmpty && !alwaysShowsSeparator ? "" : decimalSeparator + fraction)
    }

    func grouped(_ digits: Substring) -> String {
        var (rest, groups) = (digits, [Substring]())
        while !rest.isEmpty {
            let size = groupSizes[min(groups.count, groupSizes.count - 1)]
            groups.append(size > 0 ? rest.suffix(size) : rest)
            rest = rest[..<groups[groups.count - 1].startIndex]
        }
        return groups.reversed().joined(separator: groupingSeparator)
    }

    /// The magnitude that is shown.
    func rounded(_ value: Decimal) -> Decimal {
        func round(_ value: Decimal, places: Int) -> Decimal {
            switch roundingMode {
            case .ceiling: value.rounded(places: places, .up).magnitude
            case .floor: value.rounded(places: places, .down).magnitude
            case .down: value.magnitude.rounded(places: places, .down)
            case .up: value.magnitude.rounded(places: places, .up)
            case .halfEven: value.magnitude.rounded(places: places, .bankers)
            case .halfUp: value.magnitude.rounded(places: places, .plain)
            case .halfDown: (value.magnitude - Decimal(5).scaled(by: -places - 1)).rounded(places: places, .up)
            }
        }
        if !increment.isZero { return round(value / increment, places: 0) * increment }
        return round(
            value,
            places: significantDigits.map { min($0.upperBound, 99) - 1 - value.leadingPlace }
                ?? min(fractionDigits.upperBound, 999))
    }

    /// The number at the start of the text, in Swift's spelling, and what follows it.
    func read(_ text: Substring) -> (number: String, rest: Substring) {
        var reader = TextReader(text)
        var number = String(reader.digits(atMost: .max))
        while groupSizes[0] > 0, !groupingSeparator.isEmpty, !number.isEmpty, reader.skip(groupingSeparator) {
            number += reader.digits(atMost: .max)
        }
        if reader.skip(decimalSeparator) { number += "." + reader.digits(atMost: .max) }
        var ahead = reader
        if ahead.skip("e"), let exponent = Int(ahead.take(atMost: 1) { "+-".contains($0) } + ahead.digits()) {
            (number, reader) = (number + "e\(exponent)", ahead)
        }
        return (number == "." ? "" : number, reader.rest)
    }

    /// The text before and after the number. A currency's letters keep apart from the digits.
    static func affixes(of pattern: String, currency: String) -> (prefix: String, suffix: String) {
        let spaced = pattern.hasPrefix("¤#") && currency.last?.isLetter == true ? currency + "\u{A0}" : currency
        let parts = pattern.components(separatedBy: "#").map { $0.replacingOccurrences(of: "¤", with: spaced) }
        return (parts[0], parts[parts.count - 1])
    }

    static func places(ofCurrency code: String?) -> Int {
        ["JPY", "KRW", "VND", "CLP", "ISK"].contains(code)
            ? 0 : ["BHD", "KWD", "OMR", "JOD", "TND"].contains(code) ? 3 : 2
    }
}

extension Decimal {
    /// The power of ten of the first digit.
    var leadingPlace: Int { exponent + digits.description.utf8.count - 1 }
}

extension Locale {
    var currencyPattern: String { isPOSIX ? "¤\u{A0}#" : conventions.currencyPattern }
}
