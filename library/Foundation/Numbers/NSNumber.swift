// Numbers and truth values as objects.

open class NSValue: NSObject {}

open class NSNumber: NSValue, NSCopying, NSSecureCoding, ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral,
    ExpressibleByBooleanLiteral, @unchecked Sendable
{
    enum Value {
        case truth(Bool)
        /// With the width of the narrowest signed type that holds every value of its own type.
        case integer(Int128, bits: Int)
        case single(Float)
        case real(Double)
    }

    let value: Value

    init(_ value: Value) { self.value = value }

    public convenience init(value: Bool) {
        if let shared = (value ? __NSCFBoolean.yes : __NSCFBoolean.no) as? Self {
            self.init(_bridging: shared)
        } else {
            self.init(.truth(value))
        }
    }

    public convenience init<T: BinaryInteger>(value: T) {
        self.init(.integer(Int128(truncatingIfNeeded: value), bits: value.bitWidth * (T.isSigned ? 1 : 2)))
    }

    public convenience init<T: BinaryFloatingPoint>(value: T) {
        self.init(T.significandBitCount <= Float.significandBitCount ? .single(Float(value)) : .real(Double(value)))
    }

    public required convenience init(integerLiteral value: Int) { self.init(value: value) }
    public required convenience init(floatLiteral value: Double) { self.init(value: value) }
    public required convenience init(booleanLiteral value: Bool) { self.init(value: value) }

    @_disfavoredOverload public convenience init(_bridging value: Bool) { self.init(value: value) }
    @_disfavoredOverload public convenience init<T: BinaryInteger>(_bridging value: T) { self.init(value: value) }
    @_disfavoredOverload public convenience init<T: BinaryFloatingPoint>(_bridging value: T) { self.init(value: value) }
    @_disfavoredOverload public convenience init(_bridging value: Decimal) { self.init(Value(value)) }

    public required init?(coder: NSCoder) {
        guard let number = coder.decodeObject(forKey: "NS.number") as? NSNumber else { return nil }
        value = number.value
    }

    open func encode(with coder: NSCoder) { coder.encode(NSNumber(value), forKey: "NS.number") }
    open class var supportsSecureCoding: Bool { true }
    open func copy(with zone: NSZone? = nil) -> Any { self }

    /// `nil` unless the value is a whole number.
    final var exactInteger: Int128? {
        switch value {
        case .truth(let truth): return truth ? 1 : 0
        case .integer(let integer, _): return integer
        case .single, .real: return Int128(exactly: doubleValue)
        }
    }

    final func truncated<T: BinaryInteger>() -> T {
        T(truncatingIfNeeded: exactInteger ?? Int128(exactly: doubleValue.rounded(.towardZero)) ?? 0)
    }

    open var doubleValue: Double {
        switch value {
        case .single(let real): return Double(real)
        case .real(let real): return real
        case .truth, .integer: return Double(exactInteger ?? 0)
        }
    }

    open var boolValue: Bool { doubleValue != 0 }
    open var floatValue: Float { Float(doubleValue) }
    open var intValue: Int { truncated() }
    open var int8Value: Int8 { truncated() }
    open var int16Value: Int16 { truncated() }
    open var int32Value: Int32 { truncated() }
    open var int64Value: Int64 { truncated() }
    open var uintValue: UInt { truncated() }
    open var uint8Value: UInt8 { truncated() }
    open var uint16Value: UInt16 { truncated() }
    open var uint32Value: UInt32 { truncated() }
    open var uint64Value: UInt64 { truncated() }
    open var decimalValue: Decimal { doubleValue.isFinite ? Decimal(string: stringValue) ?? .nan : .nan }

    open var stringValue: String {
        switch value {
        case .single(let real): return real.description
        case .real(let real): return real.description
        case .truth, .integer: return (exactInteger ?? 0).description
        }
    }

    /// The letter that Objective-C has for the type. Small integers are shared there, and all count as `Int32`.
    open var objCType: UnsafePointer<CChar> {
        let letter: StaticString
        switch value {
        case .truth: letter = "c"
        case .integer(-1...12, _), .integer(_, 32): letter = "i"
        case .integer(_, 8): letter = "c"
        case .integer(_, 16): letter = "s"
        case .integer(let integer, _): letter = integer > Int64.max ? "Q" : "q"
        case .single: letter = "f"
        case .real: letter = "d"
        }
        return UnsafeRawPointer(letter.utf8Start).assumingMemoryBound(to: CChar.self)
    }

    open override var description: String { stringValue }
    open func description(withLocale locale: Locale?) -> String { stringValue }
    open override var hash: Int { doubleValue.hashValue }
    open func isEqual(to other: NSNumber) -> Bool { compare(other) == .orderedSame }
    open override func isEqual(_ object: Any?) -> Bool { (object as? NSNumber).map { isEqual(to: $0) } ?? false }

    public override var _numericIdentity: _NumericIdentity? {
        exactInteger?._numericIdentity ?? doubleValue._numericIdentity
    }

    package override var unbridged: Any {
        if case .truth(let truth) = value { return truth }
        return self
    }

    /// NaN equals itself, and is less than zero and greater than negative numbers.
    open func compare(_ other: NSNumber) -> ComparisonResult {
        if let left = exactInteger, let right = other.exactInteger { return order(of: left, right) }
        let keys = [doubleValue, other.doubleValue].map { $0.isNaN ? -Double.leastNonzeroMagnitude : $0 }
        return order(of: keys[0], keys[1])
    }
}

/// Programs tell truth values from numbers by this class, by its name, or by these two objects.
final class __NSCFBoolean: NSNumber, @unchecked Sendable {
    static let yes: NSNumber = __NSCFBoolean(.truth(true))
    static let no: NSNumber = __NSCFBoolean(.truth(false))
}

extension NSNumber.Value {
    init(_ decimal: Decimal) {
        self = Int128(decimal.description).map { .integer($0, bits: 64) } ?? .real(decimal.doubleValue)
    }
}

/// A number casts to each type that holds it exactly, and any of those casts to a number.
extension NSNumber: Bridge, _BridgedObject {
    package func _castValue(for target: Any.Type) -> Any? {
        func value<T: BinaryInteger>(as type: T.Type) -> Any? {
            target == type ? T(exactly: self).map { $0 as Any } : nil
        }
        if target == Double.self { return Double(exactly: self).map { $0 as Any } }
        if target == Float.self { return Float(exactly: self).map { $0 as Any } }
        if target == CGFloat.self { return CGFloat(exactly: self).map { $0 as Any } }
        if target == Bool.self { return Bool(exactly: self).map { $0 as Any } }
        if target == Decimal.self { return (self as? NSDecimalNumber).map { $0.decimalValue as Any } }
        let values: [Any?] = [
            value(as: Int.self), value(as: Int8.self), value(as: Int16.self), value(as: Int32.self),
            value(as: Int64.self),
            value(as: UInt.self), value(as: UInt8.self), value(as: UInt16.self), value(as: UInt32.self),
            value(as: UInt64.self),
        ]
        return values.first { $0 != nil } ?? nil
    }

    package static func wrapping(_ source: Any) -> NSObject? {
        if let integer = source as? any BinaryInteger { return NSNumber(value: integer) }
        if let real = source as? any BinaryFloatingPoint { return NSNumber(value: real) }
        if let decimal = source as? Decimal { return NSDecimalNumber(decimal: decimal) }
        return (source as? Bool).map { NSNumber(value: $0) }
    }
}

extension BinaryInteger {
    public init(truncating number: NSNumber) { self = number.truncated() }

    @_disfavoredOverload public init?(exactly number: NSNumber) {
        guard let integer = number.exactInteger else { return nil }
        self.init(exactly: integer)
    }
}

extension BinaryFloatingPoint {
    public init(truncating number: NSNumber) { self.init(number.doubleValue) }

    @_disfavoredOverload public init?(exactly number: NSNumber) {
        self.init(number.doubleValue)
        if let integer = number.exactInteger { if Int128(exactly: self) != integer { return nil } }
        if !isNaN && Double(self) != number.doubleValue { return nil }
    }
}

extension Bool {
    public init(truncating number: NSNumber) { self = number.boolValue }

    public init?(exactly number: NSNumber) {
        guard let integer = number.exactInteger, integer == 0 || integer == 1 else { return nil }
        self = integer == 1
    }
}
