// Decimals as objects, and the functions that work on them through pointers.

public protocol NSDecimalNumberBehaviors {
    func roundingMode() -> NSDecimalNumber.RoundingMode
    func scale() -> Int16
}

public var NSDecimalNoScale: Int32 { Int32(Int16.max) }

open class NSDecimalNumberHandler: NSObject, NSDecimalNumberBehaviors, @unchecked Sendable {
    private let mode: NSDecimalNumber.RoundingMode
    private let places: Int16

    /// Nothing is raised: a result that does not exist is NaN.
    public init(
        roundingMode: NSDecimalNumber.RoundingMode, scale: Int16, raiseOnExactness: Bool, raiseOnOverflow: Bool,
        raiseOnUnderflow: Bool, raiseOnDivideByZero: Bool
    ) {
        (mode, places) = (roundingMode, scale)
    }

    open func roundingMode() -> NSDecimalNumber.RoundingMode { mode }
    open func scale() -> Int16 { places }
}

open class NSDecimalNumber: NSNumber, @unchecked Sendable {
    public typealias RoundingMode = Decimal.RoundingMode
    public typealias CalculationError = Decimal.CalculationError
    public typealias Behavior = (any NSDecimalNumberBehaviors)?

    private let decimal: Decimal

    public init(decimal: Decimal) {
        self.decimal = decimal
        super.init(Value(decimal))
    }

    override convenience init(_ value: Value) { self.init(decimal: NSNumber(value).decimalValue) }
    public convenience init(string: String?) { self.init(decimal: Decimal(string: string ?? "") ?? .nan) }
    public convenience init(string: String?, locale: Any?) {
        self.init(decimal: Decimal(string: string ?? "", locale: locale as? Locale) ?? .nan)
    }

    public convenience init(mantissa: UInt64, exponent: Int16, isNegative: Bool) {
        self.init(decimal: Decimal(digits: UInt128(mantissa), exponent: Int(exponent), isNegative: isNegative))
    }

    public required convenience init?(coder: NSCoder) {
        self.init(string: coder.decodeObject(forKey: "NS.decimal") as? String)
    }
    open override func encode(with coder: NSCoder) { coder.encode(stringValue, forKey: "NS.decimal") }

    open class var zero: NSDecimalNumber { NSDecimalNumber(decimal: 0) }
    open class var one: NSDecimalNumber { NSDecimalNumber(decimal: 1) }
    open class var notANumber: NSDecimalNumber { NSDecimalNumber(decimal: .nan) }
    open class var maximum: NSDecimalNumber { NSDecimalNumber(decimal: .greatestFiniteMagnitude) }
    open class var minimum: NSDecimalNumber { NSDecimalNumber(decimal: .leastFiniteMagnitude) }

    open override var decimalValue: Decimal { decimal }
    open override var stringValue: String { decimal.description }
    open override var objCType: UnsafePointer<CChar> { NSNumber(value: 0.0).objCType }
    open override func compare(_ other: NSNumber) -> ComparisonResult { order(of: decimal, other.decimalValue) }

    private func result(_ value: Decimal, _ behavior: Behavior) -> NSDecimalNumber {
        NSDecimalNumber(decimal: behavior.map { value.rounded(places: Int($0.scale()), $0.roundingMode()) } ?? value)
    }

    open func rounding(accordingToBehavior behavior: Behavior) -> NSDecimalNumber { result(decimal, behavior) }
    open func adding(_ other: NSDecimalNumber, withBehavior behavior: Behavior = nil) -> NSDecimalNumber {
        result(decimal + other.decimal, behavior)
    }
    open func subtracting(_ other: NSDecimalNumber, withBehavior behavior: Behavior = nil) -> NSDecimalNumber {
        result(decimal - other.decimal, behavior)
    }
    open func multiplying(by other: NSDecimalNumber, withBehavior behavior: Behavior = nil) -> NSDecimalNumber {
        result(decimal * other.decimal, behavior)
    }
    open func dividing(by other: NSDecimalNumber, withBehavior behavior: Behavior = nil) -> NSDecimalNumber {
        result(decimal / other.decimal, behavior)
    }
    open func raising(toPower power: Int, withBehavior behavior: Behavior = nil) -> NSDecimalNumber {
        result(pow(decimal, power), behavior)
    }
    open func multiplying(byPowerOf10 power: Int16, withBehavior behavior: Behavior = nil) -> NSDecimalNumber {
        result(decimal.scaled(by: Int(power)), behavior)
    }
}

extension Decimal {
    public init(_bridging number: NSDecimalNumber) { self = number.decimalValue }

    fileprivate func store(in result: UnsafeMutablePointer<Decimal>) -> CalculationError {
        result.pointee = self
        return isNaN ? .overflow : .noError
    }
}

public func NSDecimalRound(
    _ result: UnsafeMutablePointer<Decimal>, _ number: UnsafePointer<Decimal>, _ scale: Int,
    _ mode: Decimal.RoundingMode
) {
    result.pointee = number.pointee.rounded(places: scale, mode)
}

@discardableResult
public func NSDecimalAdd(
    _ result: UnsafeMutablePointer<Decimal>, _ a: UnsafePointer<Decimal>, _ b: UnsafePointer<Decimal>,
    _ mode: Decimal.RoundingMode
) -> Decimal.CalculationError { (a.pointee + b.pointee).store(in: result) }

@discardableResult
public func NSDecimalSubtract(
    _ result: UnsafeMutablePointer<Decimal>, _ a: UnsafePointer<Decimal>, _ b: UnsafePointer<Decimal>,
    _ mode: Decimal.RoundingMode
) -> Decimal.CalculationError { (a.pointee - b.pointee).store(in: result) }

@discardableResult
public func NSDecimalMultiply(
    _ result: UnsafeMutablePointer<Decimal>, _ a: UnsafePointer<Decimal>, _ b: UnsafePointer<Decimal>,
    _ mode: Decimal.RoundingMode
) -> Decimal.CalculationError { (a.pointee * b.pointee).store(in: result) }

@discardableResult
public func NSDecimalDivide(
    _ result: UnsafeMutablePointer<Decimal>, _ a: UnsafePointer<Decimal>, _ b: UnsafePointer<Decimal>,
    _ mode: Decimal.RoundingMode
) -> Decimal.CalculationError {
    b.pointee.isZero ? .divideByZero : (a.pointee / b.pointee).store(in: result)
}

@discardableResult
public func NSDecimalPower(
    _ result: UnsafeMutablePointer<Decimal>, _ base: UnsafePointer<Decimal>, _ power: Int, _ mode: Decimal.RoundingMode
) -> Decimal.CalculationError { pow(base.pointee, power).store(in: result) }

@discardableResult
public func NSDecimalMultiplyByPowerOf10(
    _ result: UnsafeMutablePointer<Decimal>, _ number: UnsafePointer<Decimal>, _ power: Int16,
    _ mode: Decimal.RoundingMode
) -> Decimal.CalculationError { number.pointee.scaled(by: Int(power)).store(in: result) }

public func NSDecimalCompare(_ a: UnsafePointer<Decimal>, _ b: UnsafePointer<Decimal>) -> ComparisonResult {
    order(of: a.pointee, b.pointee)
}
public func NSDecimalIsNotANumber(_ number: UnsafePointer<Decimal>) -> Bool { number.pointee.isNaN }

public func NSDecimalString(_ number: UnsafePointer<Decimal>, _ locale: Any?) -> String {
    number.pointee.description.replacingOccurrences(of: ".", with: (locale as? Locale)?.decimalSeparator ?? ".")
}
