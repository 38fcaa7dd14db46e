// Decimal floating point with 38 digits.

public struct Decimal: Hashable, Sendable {
    public enum RoundingMode: UInt, Sendable {
        case plain, down, up, bankers
    }

    public enum CalculationError: UInt, Sendable {
        case noError, lossOfPrecision, underflow, overflow, divideByZero
    }

    // The value is `digits` times ten to the `exponent`. `digits` has no trailing zero and zero has no
    // sign, so equal values have equal parts.
    let digits: UInt128
    public let exponent: Int
    public let isSignMinus: Bool

    init(digits: UInt128, exponent: Int, isNegative: Bool) {
        var (digits, exponent) = (digits, digits == 0 ? 0 : exponent)
        while digits != 0 && digits % 10 == 0 {
            digits /= 10
            exponent += 1
        }
        if exponent > 165 || exponent < -165 {
            self = exponent > 0 ? .nan : .zero
            return
        }
        self.digits = digits
        self.exponent = exponent
        isSignMinus = isNegative && digits != 0
    }

    /// Zero with a sign stands for NaN.
    private init(zeroWithSign: Bool) { (digits, exponent, isSignMinus) = (0, 0, zeroWithSign) }

    public init() { self.init(zeroWithSign: false) }
    public init<T: BinaryInteger>(_ value: T) {
        self.init(digits: UInt128(value.magnitude), exponent: 0, isNegative: value < 0)
    }

    /// Scales in binary to 64 bits of digits, as swiftc's does, so 19.99 becomes 19.98999999999999488.
    public init(_ value: Double) {
        var (scaled, exponent) = (value.magnitude, 0)
        guard scaled > 0 && scaled.isFinite else {
            self = scaled == 0 ? .zero : .nan
            return
        }
        while scaled < 0x1p64 { (scaled, exponent) = (scaled * 10, exponent - 1) }
        while scaled >= 0x1p64 { (scaled, exponent) = (scaled / 10, exponent + 1) }
        self.init(digits: UInt128(scaled), exponent: exponent, isNegative: value < 0)
    }

    public init(signOf: Decimal, magnitudeOf: Decimal) {
        self = signOf.isSignMinus ? -magnitudeOf.magnitude : magnitudeOf.magnitude
    }

    public init(sign: FloatingPointSign, exponent: Int, significand: Decimal) {
        let isNegative = (sign == .minus) != significand.isSignMinus
        self.init(digits: significand.digits, exponent: significand.exponent + exponent, isNegative: isNegative)
    }

    public init?(string: String, locale: Locale?) {
        let point = locale?.decimalSeparator ?? "."
        self.init(
            string: point == "." ? string : string.prefix { $0 != "." }.replacingOccurrences(of: point, with: "."))
    }

    /// Reads the number at the start of the text.
    public init?(string: String) {
        var rest = string.drop { $0.isWhitespace }
        let isNegative = rest.first == "-"
        if isNegative || rest.first == "+" { rest.removeFirst() }
        var (digits, exponent) = (UInt128.zero, 0)
        var (hasDigit, isInFraction) = (false, false)
        while let character = rest.popFirst() {
            if character.isASCII, let digit = character.wholeNumberValue {
                hasDigit = true
                if isInFraction { exponent -= 1 }
                if digits < Decimal.fullDigits { digits = digits * 10 + UInt128(digit) } else { exponent += 1 }
            } else if character == "." && !isInFraction {
                isInFraction = true
            } else {
                if character == "e" || character == "E" {
                    exponent += Int(Int16(rest.prefix { "+-0123456789".contains($0) }) ?? 0)
                }
                break
            }
        }
        // A sign or a point alone counts as zero.
        if !hasDigit && !isNegative && !isInFraction { return nil }
        self.init(digits: digits, exponent: exponent, isNegative: isNegative)
    }

    /// From here on, another digit might not fit.
    static var fullDigits: UInt128 { UInt128.max / 10 }

    public static var zero: Decimal { Decimal() }
    public static var nan: Decimal { Decimal(zeroWithSign: true) }
    public static var quietNaN: Decimal { nan }
    public static var radix: Int { 10 }
    public static var pi: Decimal { Decimal(string: "3.14159265358979323846264338327950288419")! }
    public static var greatestFiniteMagnitude: Decimal { Decimal(digits: .max, exponent: 127, isNegative: false) }
    public static var leastFiniteMagnitude: Decimal { -greatestFiniteMagnitude }
    public static var leastNonzeroMagnitude: Decimal { Decimal(digits: 1, exponent: -127, isNegative: false) }
    public static var leastNormalMagnitude: Decimal { leastNonzeroMagnitude }

    public var floatingPointClass: FloatingPointClassification {
        if digits == 0 { return isNaN ? .quietNaN : .positiveZero }
        return isSignMinus ? .negativeNormal : .positiveNormal
    }

    public func isEqual(to other: Decimal) -> Bool { self == other }
    public func isLess(than other: Decimal) -> Bool { self < other }
    public func isLessThanOrEqualTo(_ other: Decimal) -> Bool { self <= other }

    public var isNaN: Bool { digits == 0 && isSignMinus }
    public var isZero: Bool { digits == 0 && !isSignMinus }
    public var isFinite: Bool { !isNaN }
    public var isInfinite: Bool { false }
    public var isNormal: Bool { digits != 0 }
    public var sign: FloatingPointSign { isSignMinus ? .minus : .plus }
    public var significand: Decimal { Decimal(digits: digits, exponent: 0, isNegative: false) }
    public var isSubnormal: Bool { false }
    public var isSignalingNaN: Bool { false }
    public var isCanonical: Bool { true }
    public var nextUp: Decimal { self + ulp }
    public var nextDown: Decimal { self - ulp }

    public var ulp: Decimal {
        var (widest, place) = (digits, exponent)
        while widest < Decimal.fullDigits && place > -128 { (widest, place) = (widest * 10, place - 1) }
        return isNaN ? self : Decimal(1).scaled(by: place)
    }

    public mutating func add(_ other: Decimal) { self += other }
    public mutating func subtract(_ other: Decimal) { self -= other }
    public mutating func multiply(by other: Decimal) { self *= other }
    public mutating func divide(by other: Decimal) { self /= other }

    func scaled(by powerOfTen: Int) -> Decimal {
        isNaN ? self : Decimal(sign: .plus, exponent: powerOfTen, significand: self)
    }
    var doubleValue: Double { Double(description) ?? .nan }

    func rounded(places: Int, _ mode: RoundingMode) -> Decimal {
        if isNaN || exponent >= -places { return self }
        var (kept, lastDropped) = (digits, UInt128.zero)
        for _ in exponent..<(-places) { (kept, lastDropped) = kept.quotientAndRemainder(dividingBy: 10) }
        let isTie = lastDropped == 5 && exponent == -places - 1
        let growsAway: Bool
        switch mode {
        case .plain: growsAway = lastDropped >= 5
        case .down: growsAway = isSignMinus
        case .up: growsAway = !isSignMinus
        case .bankers: growsAway = isTie ? kept % 2 == 1 : lastDropped >= 5
        }
        return Decimal(digits: kept + (growsAway ? 1 : 0), exponent: -places, isNegative: isSignMinus)
    }
}

// MARK: Arithmetic. Digits that do not fit are dropped.

extension Decimal: SignedNumeric, Strideable, ExpressibleByFloatLiteral {
    public typealias Magnitude = Decimal
    public typealias Stride = Decimal

    public init(integerLiteral value: Int) { self.init(value) }
    public init(floatLiteral value: Double) { self.init(value) }

    public init?<T: BinaryInteger>(exactly source: T) {
        if UInt128(exactly: source.magnitude) == nil { return nil }
        self.init(source)
    }

    public var magnitude: Decimal { isSignMinus ? -self : self }
    public func distance(to other: Decimal) -> Decimal { other - self }
    public func advanced(by n: Decimal) -> Decimal { self + n }

    public mutating func negate() {
        if !isNaN { self = Decimal(digits: digits, exponent: exponent, isNegative: !isSignMinus) }
    }

    public static func == (lhs: Decimal, rhs: Decimal) -> Bool {
        lhs.digits == rhs.digits && lhs.exponent == rhs.exponent && lhs.isSignMinus == rhs.isSignMinus
    }

    public static func < (lhs: Decimal, rhs: Decimal) -> Bool { !rhs.isNaN && (lhs - rhs).isSignMinus }
    public static func - (lhs: Decimal, rhs: Decimal) -> Decimal { lhs + -rhs }
    public static func *= (lhs: inout Decimal, rhs: Decimal) { lhs = lhs * rhs }
    public static func /= (lhs: inout Decimal, rhs: Decimal) { lhs = lhs / rhs }

    public static func + (lhs: Decimal, rhs: Decimal) -> Decimal {
        if lhs.isNaN || rhs.isNaN { return .nan }
        if lhs.isZero || rhs.isZero { return lhs.isZero ? rhs : lhs }
        if lhs.exponent < rhs.exponent { return rhs + lhs }
        var (left, right, exponent) = (lhs.digits, rhs.digits, lhs.exponent)
        while exponent > rhs.exponent && left < fullDigits {
            left *= 10
            exponent -= 1
        }
        for _ in rhs.exponent..<exponent { right /= 10 }
        if lhs.isSignMinus != rhs.isSignMinus {
            let isNegative = left < right ? rhs.isSignMinus : lhs.isSignMinus
            return Decimal(digits: max(left, right) - min(left, right), exponent: exponent, isNegative: isNegative)
        }
        let sum = left.addingReportingOverflow(right)
        return Decimal(
            high: sum.overflow ? 1 : 0, low: sum.partialValue, exponent: exponent, isNegative: lhs.isSignMinus)
    }

    public static func * (lhs: Decimal, rhs: Decimal) -> Decimal {
        if lhs.isNaN || rhs.isNaN { return .nan }
        let (high, low) = lhs.digits.multipliedFullWidth(by: rhs.digits)
        return Decimal(
            high: high, low: low, exponent: lhs.exponent + rhs.exponent, isNegative: lhs.isSignMinus != rhs.isSignMinus)
    }

    public static func / (lhs: Decimal, rhs: Decimal) -> Decimal {
        if lhs.isNaN || rhs.digits == 0 { return .nan }
        var (quotient, rest) = lhs.digits.quotientAndRemainder(dividingBy: rhs.digits)
        var exponent = lhs.exponent - rhs.exponent
        while rest != 0 && quotient < fullDigits && exponent > lhs.exponent - rhs.exponent - 38 {
            let step =
                rest < fullDigits
                ? (rest * 10).quotientAndRemainder(dividingBy: rhs.digits)
                : rhs.digits.dividingFullWidth(rest.multipliedFullWidth(by: 10))
            (quotient, rest) = (quotient * 10 + step.quotient, step.remainder)
            exponent -= 1
        }
        return Decimal(digits: quotient, exponent: exponent, isNegative: lhs.isSignMinus != rhs.isSignMinus)
    }

    private init(high: UInt128, low: UInt128, exponent: Int, isNegative: Bool) {
        var (high, low, exponent) = (high, low, exponent)
        while high != 0 {
            low = UInt128(10).dividingFullWidth((high % 10, low)).quotient
            high /= 10
            exponent += 1
        }
        self.init(digits: low, exponent: exponent, isNegative: isNegative)
    }
}

@_disfavoredOverload
public func pow(_ base: Decimal, _ power: Int) -> Decimal {
    if power < 0 { return 1 / pow(base, -power) }
    if power == 0 { return 1 }
    return power % 2 == 0 ? pow(base * base, power / 2) : base * pow(base, power - 1)
}

extension Decimal: CustomStringConvertible {
    public var description: String {
        if isNaN { return "NaN" }
        let sign: String = isSignMinus ? "-" : ""
        if exponent >= 0 { return sign + digits.description + String(repeating: "0", count: exponent) }
        let text = zeroPadded(digits.description, to: 1 - exponent)
        return "\(sign)\(text.dropLast(-exponent)).\(text.suffix(-exponent))"
    }
}

/// The JSON coders read and write the digits themselves.
extension Decimal: Codable {
    public func encode(to encoder: any Encoder) throws { try description.encode(to: encoder) }
    public init(from decoder: any Decoder) throws { self = Decimal(string: try String(from: decoder)) ?? .nan }
}
