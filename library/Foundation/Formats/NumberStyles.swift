// Format styles for numbers. Integers, floats and decimals share one type, as do the plain, percent and currency styles.

public enum NumberFormatStyleConfiguration {
    public enum Grouping: Sendable { case automatic, never }
    public enum DecimalSeparatorDisplayStrategy: Sendable { case automatic, always }
    public enum Notation: Sendable { case automatic, scientific, compactName }
    public enum Presentation: Sendable { case standard, narrow, isoCode }

    public enum SignDisplayStrategy: Hashable, Sendable {
        case automatic, never, accounting
        case always(includingZero: Bool = true)
    }

    public struct Precision: Hashable, Sendable {
        var integer, fraction, significant: ClosedRange<Int>?

        private static func bounds<R: RangeExpression<Int>>(_ limits: R) -> ClosedRange<Int> {
            ClosedRange(limits.relative(to: 0..<999))
        }

        public static func fractionLength(_ count: Int) -> Self { fractionLength(count...count) }
        public static func integerLength(_ count: Int) -> Self { integerLength(count...count) }
        public static func significantDigits(_ count: Int) -> Self { significantDigits(count...count) }
        public static func integerAndFractionLength(integer: Int, fraction: Int) -> Self {
            Self(integer: integer...integer, fraction: fraction...fraction)
        }
        public static func fractionLength<R: RangeExpression<Int>>(_ limits: R) -> Self {
            Self(fraction: bounds(limits))
        }
        public static func integerLength<R: RangeExpression<Int>>(_ limits: R) -> Self { Self(integer: bounds(limits)) }
        public static func significantDigits<R: RangeExpression<Int>>(_ limits: R) -> Self {
            Self(significant: bounds(limits))
        }
        public static func integerAndFractionLength<R: RangeExpression<Int>, S: RangeExpression<Int>>(
            integerLimits: R, fractionLimits: S
        ) -> Self { Self(integer: bounds(integerLimits), fraction: bounds(fractionLimits)) }
    }
}

public enum _PlainNumber {}
public enum _Percentage {}
public enum _Money {}

public typealias IntegerFormatStyle<Value: BinaryInteger> = _NumberStyle<Value, _PlainNumber>
public typealias FloatingPointFormatStyle<Value: BinaryFloatingPoint> = _NumberStyle<Value, _PlainNumber>

public struct _NumberStyle<Value, Kind>: FormatStyle, Hashable, Sendable {
    public typealias Configuration = NumberFormatStyleConfiguration
    public typealias Percent = _NumberStyle<Value, _Percentage>
    public typealias Currency = _NumberStyle<Value, _Money>

    public var locale: Locale
    private var code: String?
    private var layout = NumberLayout(groupSizes: [3])
    private var chosenPrecision: Configuration.Precision?
    private var signStrategy = Configuration.SignDisplayStrategy.automatic
    private var currencyStyle = Configuration.Presentation.standard
    /// A whole number is already a percentage.
    private var factor: Decimal = Kind.self == _Percentage.self && !(Value.self is any BinaryInteger.Type) ? 100 : 1

    public init(locale: Locale = .current) { self.locale = locale }

    public func locale(_ locale: Locale) -> Self { with { $0.locale = locale } }
    public func precision(_ precision: Configuration.Precision) -> Self { with { $0.chosenPrecision = precision } }
    public func grouping(_ grouping: Configuration.Grouping) -> Self {
        with { $0.layout.groupSizes = [grouping == .never ? 0 : 3] }
    }
    public func sign(strategy: Configuration.SignDisplayStrategy) -> Self { with { $0.signStrategy = strategy } }
    public func decimalSeparator(strategy: Configuration.DecimalSeparatorDisplayStrategy) -> Self {
        with { $0.layout.alwaysShowsSeparator = strategy == .always }
    }
    public func notation(_ notation: Configuration.Notation) -> Self {
        with {
            $0.layout.notation = notation == .scientific ? .scientific : notation == .compactName ? .compact : .plain
        }
    }
    public func presentation(_ presentation: Configuration.Presentation) -> Self {
        with { $0.currencyStyle = presentation }
    }
    public func scale(_ factor: Double) -> Self { with { $0.factor = NSNumber(value: factor).decimalValue } }

    public func rounded(rule: FloatingPointRoundingRule = .toNearestOrEven, increment: Double? = nil) -> Self {
        let modes: [FloatingPointRoundingRule: NumberFormatter.RoundingMode] = [
            .up: .ceiling, .down: .floor, .towardZero: .down, .awayFromZero: .up, .toNearestOrAwayFromZero: .halfUp,
        ]
        return with {
            ($0.layout.roundingMode, $0.layout.increment) = (
                modes[rule] ?? .halfEven, NSNumber(value: increment ?? 0).decimalValue
            )
        }
    }

    private func finishedLayout(for value: Decimal) -> NumberLayout {
        var layout = layout
        (layout.decimalSeparator, layout.groupingSeparator) = (
            locale.conventions.decimalSeparator, locale.conventions.groupingSeparator
        )
        if locale.isPOSIX { layout.groupSizes = [0] }
        let places = NumberLayout.places(ofCurrency: code)
        layout.fractionDigits = chosenPrecision?.fraction ?? (code == nil ? 0...6 : places...places)
        layout.integerDigits = chosenPrecision?.integer ?? layout.integerDigits
        layout.significantDigits = chosenPrecision?.significant
        if layout.notation == .compact && chosenPrecision == nil {
            layout.significantDigits = 1...max(2, value.leadingPlace % 3 + 1)
        }
        return layout
    }

    private var affixes: (prefix: String, suffix: String) {
        guard let code else {
            return NumberLayout.affixes(
                of: Kind.self == _Percentage.self ? locale.conventions.percentPattern : "#", currency: "")
        }
        let symbol = currencyStyle == .isoCode ? code : locale.symbol(ofCurrency: code)
        return NumberLayout.affixes(
            of: locale.currencyPattern,
            currency: currencyStyle == .narrow && symbol != code ? String(symbol.suffix(1)) : symbol)
    }

    public func format(_ value: Value) -> String {
        let written = "\(value)"
        let number = (written.utf8.contains(where: _isDigit) ? Decimal(string: written) ?? .nan : .nan) * factor
        let digits =
            number.isNaN ? (written.lowercased() == "nan" ? "NaN" : "∞") : finishedLayout(for: number).text(of: number)
        let text = affixes.prefix + digits + affixes.suffix
        switch (signStrategy, written.hasPrefix("-")) {
        case (.never, _): return text
        case (.accounting, true): return "(" + text + ")"
        case (_, true): return "-" + text
        case (.always(let includingZero), false) where includingZero || !number.isZero: return "+" + text
        default: return text
        }
    }

    fileprivate func parse(_ text: String) throws -> Decimal {
        var reader = TextReader(text.drop { $0.isWhitespace })
        let isNegative = reader.skip("-")
        _ = reader.skip(affixes.prefix)
        guard let magnitude = Decimal(string: finishedLayout(for: 0).read(reader.rest).number) else {
            throw CocoaError(.formatting)
        }
        return (isNegative ? -magnitude : magnitude) / factor
    }
}

extension _NumberStyle where Kind == _PlainNumber {
    public static var number: Self { Self() }
}

extension _NumberStyle where Kind == _Percentage {
    public static var percent: Self { Self() }
}

extension _NumberStyle where Kind == _Money {
    public init(code: String, locale: Locale = .current) { (self.code, self.locale) = (code, locale) }
    public static func currency(code: String) -> Self { Self(code: code) }
}

extension BinaryInteger {
    public func formatted() -> String { IntegerFormatStyle<Self>().format(self) }
    public func formatted<Kind>(_ style: _NumberStyle<Self, Kind>) -> String { style.format(self) }
    public func formatted(_ style: ByteCountFormatStyle) -> String { style.format(Int64(self)) }
    @_disfavoredOverload public func formatted<Style: FormatStyle>(_ style: Style) -> Style.FormatOutput
    where Style.FormatInput == Self { style.format(self) }

    public init<Kind>(_ text: String, format: _NumberStyle<Self, Kind>, lenient: Bool = true) throws {
        guard let value = Int128(try format.parse(text).description.prefix { $0 != "." }).flatMap({ Self(exactly: $0) })
        else { throw CocoaError(.formatting) }
        self = value
    }
}

extension BinaryFloatingPoint {
    public func formatted() -> String { FloatingPointFormatStyle<Self>().format(self) }
    public func formatted<Kind>(_ style: _NumberStyle<Self, Kind>) -> String { style.format(self) }
    @_disfavoredOverload public func formatted<Style: FormatStyle>(_ style: Style) -> Style.FormatOutput
    where Style.FormatInput == Self { style.format(self) }
    public init<Kind>(_ text: String, format: _NumberStyle<Self, Kind>, lenient: Bool = true) throws {
        self.init(try format.parse(text).doubleValue)
    }
}

extension Decimal {
    public typealias FormatStyle = _NumberStyle<Decimal, _PlainNumber>

    public func formatted() -> String { FormatStyle().format(self) }
    public func formatted<Kind>(_ style: _NumberStyle<Decimal, Kind>) -> String { style.format(self) }
    public init<Kind>(_ text: String, format: _NumberStyle<Decimal, Kind>, lenient: Bool = true) throws {
        self = try format.parse(text)
    }
}
