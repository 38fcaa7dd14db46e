// Quantities with units.

open class UnitConverter: NSObject, @unchecked Sendable {
    open func baseUnitValue(fromValue value: Double) -> Double { value }
    open func value(fromBaseUnitValue value: Double) -> Double { value }
}

open class UnitConverterLinear: UnitConverter, @unchecked Sendable {
    public let coefficient: Double
    public let constant: Double

    public init(coefficient: Double, constant: Double = 0) {
        (self.coefficient, self.constant) = (coefficient, constant)
    }

    open override func baseUnitValue(fromValue value: Double) -> Double { value * coefficient + constant }
    open override func value(fromBaseUnitValue value: Double) -> Double { (value - constant) / coefficient }
    open override var hash: Int { coefficient.hashValue }
    open override func isEqual(_ object: Any?) -> Bool {
        (object as? UnitConverterLinear).map { ($0.coefficient, $0.constant) == (coefficient, constant) } ?? false
    }
}

open class Unit: NSObject, @unchecked Sendable {
    public let symbol: String

    public required init(symbol: String) { self.symbol = symbol }

    open override var hash: Int { symbol.hashValue }
    open override func isEqual(_ object: Any?) -> Bool {
        (object as? Unit).map { $0.symbol == symbol && $0.isKind(of: type(of: self)) } ?? false
    }
}

open class Dimension: Unit, @unchecked Sendable {
    public let converter: UnitConverter

    public required init(symbol: String, converter: UnitConverter) {
        self.converter = converter
        super.init(symbol: symbol)
    }

    public required convenience init(symbol: String) { self.init(symbol, 1) }
    convenience init(_ symbol: String, _ coefficient: Double, plus constant: Double = 0) {
        self.init(symbol: symbol, converter: UnitConverterLinear(coefficient: coefficient, constant: constant))
    }

    open class func baseUnit() -> Self { fatalError("\(self) must override baseUnit()") }
    open override func isEqual(_ object: Any?) -> Bool {
        super.isEqual(object) && (object as? Dimension)?.converter == converter
    }
}

public struct Measurement<UnitType: Unit>: Hashable, Comparable, CustomStringConvertible, CustomDebugStringConvertible,
    Sendable
{
    public var value: Double
    public let unit: UnitType

    public init(value: Double, unit: UnitType) { (self.value, self.unit) = (value, unit) }

    public var description: String { "\(value) \(unit.symbol)" }
    public var debugDescription: String { description }

    private var baseValue: Double { (unit as? Dimension)?.converter.baseUnitValue(fromValue: value) ?? value }

    public func hash(into hasher: inout Hasher) { hasher.combine(baseValue) }
    public static func == (lhs: Self, rhs: Self) -> Bool {
        lhs.unit == rhs.unit ? lhs.value == rhs.value : lhs.unit is Dimension && lhs.baseValue == rhs.baseValue
    }
    public static func < (lhs: Self, rhs: Self) -> Bool { (lhs - rhs).value < 0 }
    public static func - (lhs: Self, rhs: Self) -> Self { lhs.combined(with: rhs, -) }
    public static func * (lhs: Self, rhs: Double) -> Self { Self(value: lhs.value * rhs, unit: lhs.unit) }
    public static func * (lhs: Double, rhs: Self) -> Self { rhs * lhs }
    public static func / (lhs: Self, rhs: Double) -> Self { Self(value: lhs.value / rhs, unit: lhs.unit) }
    public static func / (lhs: Double, rhs: Self) -> Self { Self(value: lhs / rhs.value, unit: rhs.unit) }
    public static func + (lhs: Self, rhs: Self) -> Self { lhs.combined(with: rhs, +) }

    /// In the base unit, if the units differ.
    private func combined(with other: Self, _ operation: (Double, Double) -> Double) -> Self {
        if unit == other.unit { return Self(value: operation(value, other.value), unit: unit) }
        guard let dimension = unit as? Dimension else {
            fatalError("Attempt to combine measurements with non-equal units")
        }
        return Self(value: operation(baseValue, other.baseValue), unit: type(of: dimension).baseUnit() as! UnitType)
    }
}

extension Measurement where UnitType: Dimension {
    public func converted(to other: UnitType) -> Self {
        Self(value: unit == other ? value : other.converter.value(fromBaseUnitValue: baseValue), unit: other)
    }
    public mutating func convert(to other: UnitType) { self = converted(to: other) }
}

extension Measurement: Codable {
    private struct Record: Codable {
        struct Line: Codable { let coefficient, constant: Double }
        struct Scale: Codable {
            let symbol: String
            let converter: Line?
        }

        let value: Double
        let unit: Scale
    }

    public func encode(to encoder: any Encoder) throws {
        let line = ((unit as? Dimension)?.converter as? UnitConverterLinear).map {
            Record.Line(coefficient: $0.coefficient, constant: $0.constant)
        }
        try Record(value: value, unit: Record.Scale(symbol: unit.symbol, converter: line)).encode(to: encoder)
    }

    public init(from decoder: any Decoder) throws {
        let record = try Record(from: decoder)
        let dimension = record.unit.converter.flatMap {
            (UnitType.self as? Dimension.Type)?.init(
                symbol: record.unit.symbol,
                converter: UnitConverterLinear(coefficient: $0.coefficient, constant: $0.constant))
        }
        self.init(value: record.value, unit: dimension as? UnitType ?? UnitType(symbol: record.unit.symbol))
    }
}
