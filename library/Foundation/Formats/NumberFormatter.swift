// Numbers to and from text.

open class NumberFormatter: Formatter, @unchecked Sendable {
    public enum Style: UInt, Sendable {
        case none, decimal, currency, percent, scientific, spellOut, ordinal
        case currencyISOCode = 8
        case currencyAccounting = 10
    }

    public enum RoundingMode: UInt, Sendable {
        case ceiling, floor, down, up, halfEven, halfDown, halfUp
    }

    public enum PadPosition: UInt, Sendable {
        case beforePrefix, afterPrefix, beforeSuffix, afterSuffix
    }

    open var numberStyle = Style.none
    open var locale: Locale! = Locale.current
    open var roundingMode = RoundingMode.halfEven
    open var roundingIncrement: NSNumber! = 0
    open var groupingSize = 3
    open var secondaryGroupingSize = 0
    open var minimumIntegerDigits = 1
    open var maximumIntegerDigits = 2_000_000_000
    open var usesSignificantDigits = false
    open var minimumSignificantDigits = 1 { didSet { usesSignificantDigits = true } }
    open var maximumSignificantDigits = 6 { didSet { usesSignificantDigits = true } }
    open var alwaysShowsDecimalSeparator = false
    open var formatWidth = 0
    open var paddingCharacter: String! = " "
    open var paddingPosition = PadPosition.beforePrefix
    open var minusSign: String! = "-"
    open var plusSign: String! = "+"
    open var percentSymbol: String! = "%"
    open var exponentSymbol: String! = "E"
    open var zeroSymbol: String?
    open var notANumberSymbol: String! = "NaN"
    open var positiveInfinitySymbol = "+∞"
    open var negativeInfinitySymbol = "-∞"
    open var multiplier: NSNumber?
    open var minimum: NSNumber?
    open var maximum: NSNumber?
    open var allowsFloats = true
    open var isLenient = false
    open var generatesDecimalNumbers = false

    private var isCurrency: Bool { [.currency, .currencyISOCode, .currencyAccounting].contains(numberStyle) }
    private var stylePlaces: Int { isCurrency ? NumberLayout.places(ofCurrency: currencyCode) : 0 }
    private var scale: Decimal { multiplier?.decimalValue ?? (numberStyle == .percent ? 100 : 1) }

    private var styleAffixes: (prefix: String, suffix: String) {
        guard isCurrency || numberStyle == .percent else { return ("", "") }
        let pattern =
            isCurrency ? locale.currencyPattern : locale.conventions.percentPattern
        return NumberLayout.affixes(
            of: pattern.replacingOccurrences(of: "%", with: percentSymbol),
            currency: numberStyle == .currencyISOCode ? currencyCode : currencySymbol)
    }

    open var usesGroupingSeparator: Bool {
        get { setting() ?? (numberStyle != .none && numberStyle != .scientific) }
        set { choose(newValue) }
    }

    open var groupingSeparator: String! {
        get { setting() ?? locale.groupingSeparator }
        set { choose(newValue) }
    }

    open var decimalSeparator: String! {
        get { setting() ?? locale.decimalSeparator }
        set { choose(newValue) }
    }

    open var currencyGroupingSeparator: String! {
        get { setting() ?? groupingSeparator }
        set { choose(newValue) }
    }

    open var currencyDecimalSeparator: String! {
        get { setting() ?? decimalSeparator }
        set { choose(newValue) }
    }

    open var currencyCode: String! {
        get { setting() ?? locale.currencyCode ?? "" }
        set { choose(newValue) }
    }

    open var currencySymbol: String! {
        get { setting() ?? (currencyCode.isEmpty ? "¤" : locale.symbol(ofCurrency: currencyCode)) }
        set { choose(newValue) }
    }

    open var minimumFractionDigits: Int {
        get { setting() ?? min(stylePlaces, setting("maximumFractionDigits") ?? stylePlaces) }
        set { choose(newValue) }
    }

    open var maximumFractionDigits: Int {
        get { setting() ?? max(minimumFractionDigits, numberStyle == .decimal ? 3 : stylePlaces) }
        set { choose(newValue) }
    }

    open var positivePrefix: String! {
        get { setting() ?? styleAffixes.prefix }
        set { choose(newValue) }
    }

    open var positiveSuffix: String! {
        get { setting() ?? styleAffixes.suffix }
        set { choose(newValue) }
    }

    open var negativePrefix: String! {
        get { setting() ?? (numberStyle == .currencyAccounting ? "(" : minusSign) + styleAffixes.prefix }
        set { choose(newValue) }
    }

    open var negativeSuffix: String! {
        get { setting() ?? styleAffixes.suffix + (numberStyle == .currencyAccounting ? ")" : "") }
        set { choose(newValue) }
    }

    /// A pattern such as `$#,##0.00`, which sets the digits, the groups and what goes around them.
    open var positiveFormat: String! {
        didSet {
            let (prefix, digits, suffix) = split(pattern: positiveFormat ?? "#")
            let parts = digits.components(separatedBy: ".") + [""]
            (positivePrefix, positiveSuffix, usesGroupingSeparator) = (prefix, suffix, parts[0].contains(","))
            if negativeFormat == nil { (negativePrefix, negativeSuffix) = (minusSign + prefix, suffix) }
            if usesGroupingSeparator { groupingSize = parts[0].components(separatedBy: ",").last?.count ?? 3 }
            if suffix.contains("%") { multiplier = 100 }
            minimumIntegerDigits = parts[0].count { $0 == "0" }
            (minimumFractionDigits, maximumFractionDigits) = (parts[1].count { $0 == "0" }, parts[1].count)
        }
    }

    open var negativeFormat: String! {
        didSet {
            let (prefix, _, suffix) = split(pattern: negativeFormat ?? "-#")
            (negativePrefix, negativeSuffix) = (prefix, suffix)
        }
    }

    private func split(pattern: String) -> (prefix: String, digits: String, suffix: String) {
        var reader = TextReader(pattern.replacingOccurrences(of: "¤", with: currencySymbol)[...])
        return (
            String(reader.take { !"#0".contains($0) }), String(reader.take { "#0,.".contains($0) }), String(reader.rest)
        )
    }

    private var layout: NumberLayout {
        let isExact = numberStyle == .scientific && maximumFractionDigits == 0
        return NumberLayout(
            notation: numberStyle == .scientific ? .scientific : .plain, roundingMode: roundingMode,
            increment: roundingIncrement.decimalValue,
            integerDigits: min(minimumIntegerDigits, maximumIntegerDigits)...maximumIntegerDigits,
            fractionDigits: minimumFractionDigits...max(minimumFractionDigits, isExact ? 99 : maximumFractionDigits),
            significantDigits: usesSignificantDigits
                ? min(minimumSignificantDigits, maximumSignificantDigits)...maximumSignificantDigits : nil,
            groupSizes: usesGroupingSeparator
                ? [groupingSize] + (secondaryGroupingSize > 0 ? [secondaryGroupingSize] : []) : [0],
            groupingSeparator: isCurrency ? currencyGroupingSeparator : groupingSeparator,
            decimalSeparator: isCurrency ? currencyDecimalSeparator : decimalSeparator,
            alwaysShowsSeparator: alwaysShowsDecimalSeparator)
    }

    open override func copy(with zone: NSZone? = nil) -> Any {
        let copy = NumberFormatter()
        func take<T>(_ paths: ReferenceWritableKeyPath<NumberFormatter, T>...) {
            for path in paths { copy[keyPath: path] = self[keyPath: path] }
        }
        take(
            \.groupingSize, \.secondaryGroupingSize, \.minimumIntegerDigits, \.maximumIntegerDigits,
            \.minimumSignificantDigits, \.maximumSignificantDigits, \.formatWidth)
        take(
            \.usesSignificantDigits, \.alwaysShowsDecimalSeparator, \.allowsFloats, \.isLenient,
            \.generatesDecimalNumbers)
        take(
            \.paddingCharacter, \.minusSign, \.plusSign, \.percentSymbol, \.exponentSymbol, \.zeroSymbol,
            \.notANumberSymbol)
        take(\.positiveInfinitySymbol, \.negativeInfinitySymbol)
        take(\.roundingIncrement, \.multiplier, \.minimum, \.maximum)
        (copy.numberStyle, copy.locale, copy.roundingMode) = (numberStyle, locale, roundingMode)
        (copy.paddingPosition, copy.chosen) = (paddingPosition, chosen)
        return copy
    }

    open class func localizedString(from number: NSNumber, number style: Style) -> String {
        let formatter = NumberFormatter()
        formatter.numberStyle = style
        return formatter.string(from: number) ?? ""
    }

    open override func string(for value: Any?) -> String? { (value as? NSNumber).flatMap { string(from: $0) } }

    open func string(from number: NSNumber) -> String? {
        let (value, real) = (number.decimalValue * scale, number.doubleValue)
        if value.isNaN {
            return real.isNaN ? notANumberSymbol : real < 0 ? negativeInfinitySymbol : positiveInfinitySymbol
        }
        if value.isZero, let zeroSymbol { return zeroSymbol }
        if numberStyle == .spellOut { return spelled(value) }
        var digits = layout.text(of: value)
        if numberStyle == .scientific { digits = digits.replacingOccurrences(of: "E", with: exponentSymbol) }
        if numberStyle == .ordinal { digits += ordinalSuffix(Int(digits.suffix(2)) ?? 0) }
        var parts: [String] =
            real.sign == .minus ? [negativePrefix, digits, negativeSuffix] : [positivePrefix, digits, positiveSuffix]
        parts.insert(
            String(repeating: paddingCharacter, count: max(0, formatWidth - parts.joined().count)),
            at: Int(paddingPosition.rawValue))
        return parts.joined()
    }

    /// What follows the number and its suffix is ignored.
    open func number(from text: String) -> NSNumber? {
        var reader = TextReader(text.drop { $0.isWhitespace })
        let isNegative = reader.skip(negativePrefix) || isLenient && reader.skip(minusSign)
        guard isNegative || reader.skip(positivePrefix) || isLenient else { return nil }
        let (digits, rest) = layout.read(reader.rest)
        guard isLenient || rest.hasPrefix(isNegative ? negativeSuffix : positiveSuffix),
            let magnitude = Decimal(string: digits)
        else { return nil }
        let value = (isNegative ? -magnitude : magnitude) / scale
        guard allowsFloats || value.exponent >= 0, minimum?.decimalValue ?? value <= value,
            value <= maximum?.decimalValue ?? value
        else { return nil }
        return generatesDecimalNumbers ? NSDecimalNumber(decimal: value) : NSNumber(_bridging: value)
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
