// The root class, and the objects that stand for numbers and for nothing.

public protocol NSObjectProtocol: AnyObject {
    func isEqual(_ object: Any?) -> Bool
    var hash: Int { get }
    var description: String { get }
}

public typealias NSZone = OpaquePointer

public protocol NSCopying {
    func copy(with zone: NSZone?) -> Any
}

open class NSObject: NSObjectProtocol, Hashable, CustomStringConvertible, CustomDebugStringConvertible {
    public init() {}

    open func isEqual(_ object: Any?) -> Bool { object as? NSObject === self }
    open var hash: Int { ObjectIdentifier(self).hashValue }
    open var description: String { "<\(type(of: self)): \(Builtin.objectAddress(self))>" }
    open var debugDescription: String { description }
    open func copy() -> Any { (self as? any NSCopying)?.copy(with: nil) ?? self }

    public static func == (lhs: NSObject, rhs: NSObject) -> Bool { lhs.isEqual(rhs) }
    public final func hash(into hasher: inout Hasher) { hasher.combine(hash) }
}

public func NSStringFromClass(_ aClass: AnyClass) -> String { _typeName(aClass) }

public final class NSNull: NSObject {
    public override init() {}

    public override func isEqual(_ object: Any?) -> Bool { object is NSNull }
    public override var hash: Int { 0 }
    public override var description: String { "<null>" }
}

public struct ObjCBool: ExpressibleByBooleanLiteral, CustomStringConvertible, Sendable {
    public let boolValue: Bool

    public init(_ value: Bool) { boolValue = value }
    public init(booleanLiteral value: Bool) { boolValue = value }

    public var description: String { boolValue.description }
}

public final class NSNumber: NSObject, ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral,
    ExpressibleByBooleanLiteral
{
    enum Value {
        case truth(Bool)
        case integer(Int128)
        case real(Double)
    }

    let value: Value

    init(_ value: Value) { self.value = value }
    public convenience init(value: Bool) { self.init(.truth(value)) }
    public convenience init<T: BinaryInteger>(value: T) { self.init(.integer(Int128(truncatingIfNeeded: value))) }
    public convenience init<T: BinaryFloatingPoint>(value: T) { self.init(.real(Double(value))) }
    public convenience init(integerLiteral value: Int) { self.init(value: value) }
    public convenience init(floatLiteral value: Double) { self.init(value: value) }
    public convenience init(booleanLiteral value: Bool) { self.init(value: value) }

    // The compiler makes `value as NSNumber` into one of these.
    public convenience init(_bridging value: Bool) { self.init(value: value) }
    public convenience init<T: BinaryInteger>(_bridging value: T) { self.init(value: value) }
    public convenience init<T: BinaryFloatingPoint>(_bridging value: T) { self.init(value: value) }
    public convenience init(_bridging value: Decimal) { self.init(value: value.doubleValue) }

    /// `nil` unless the value is a whole number.
    var exactInteger: Int128? {
        switch value {
        case .truth(let truth): return truth ? 1 : 0
        case .integer(let integer): return integer
        case .real(let real): return Int128(exactly: real)
        }
    }

    func truncated<T: FixedWidthInteger>() -> T {
        T(truncatingIfNeeded: exactInteger ?? Int128(exactly: doubleValue.rounded(.towardZero)) ?? 0)
    }

    public var doubleValue: Double {
        if case .real(let real) = value { return real }
        return Double(exactInteger ?? 0)
    }

    public var boolValue: Bool { doubleValue != 0 }
    public var floatValue: Float { Float(doubleValue) }
    public var intValue: Int { truncated() }
    public var int8Value: Int8 { truncated() }
    public var int16Value: Int16 { truncated() }
    public var int32Value: Int32 { truncated() }
    public var int64Value: Int64 { truncated() }
    public var uintValue: UInt { truncated() }
    public var uint8Value: UInt8 { truncated() }
    public var uint16Value: UInt16 { truncated() }
    public var uint32Value: UInt32 { truncated() }
    public var uint64Value: UInt64 { truncated() }
    public var decimalValue: Decimal { Decimal(string: stringValue) ?? .nan }
    public var stringValue: String { exactInteger?.description ?? doubleValue.description }

    public override var description: String { stringValue }
    public override var hash: Int { doubleValue.hashValue }
    public override func isEqual(_ object: Any?) -> Bool {
        (object as? NSNumber).map { compare($0) == .orderedSame } ?? false
    }

    public func compare(_ other: NSNumber) -> ComparisonResult {
        if let left = exactInteger, let right = other.exactInteger { return order(of: left, right) }
        return order(of: doubleValue, other.doubleValue)
    }
}

func order<T: Comparable>(of left: T, _ right: T) -> ComparisonResult {
    left == right ? .orderedSame : (left < right ? .orderedAscending : .orderedDescending)
}

/// A number casts to each type that holds it exactly, and any of those casts to a number.
extension NSNumber: _BridgedCastSource, _CastTarget {
    package func _castValue(for target: Any.Type) -> Any? {
        if target == Double.self { return doubleValue }
        if target == Float.self { return Float(exactly: doubleValue).map { $0 as Any } }
        guard let integer = exactInteger else { return nil }
        if target == Bool.self { return integer == 0 || integer == 1 ? .some(integer == 1) : nil }
        func value<T: BinaryInteger>(as type: T.Type) -> Any? {
            target == type ? T(exactly: integer).map { $0 as Any } : nil
        }
        let values: [Any?] = [
            value(as: Int.self), value(as: Int8.self), value(as: Int16.self), value(as: Int32.self),
            value(as: Int64.self),
            value(as: UInt.self), value(as: UInt8.self), value(as: UInt16.self), value(as: UInt32.self),
            value(as: UInt64.self),
        ]
        return values.first { $0 != nil } ?? nil
    }

    package static func _cast(_ source: Any, into result: UnsafeMutableRawPointer) -> Bool {
        guard let number = wrapping(source) else { return false }
        Builtin.initialize(result, number)
        return true
    }

    static func wrapping(_ source: Any) -> NSNumber? {
        if let integer = source as? any BinaryInteger { return NSNumber(value: integer) }
        if let real = source as? any BinaryFloatingPoint { return NSNumber(value: real) }
        return (source as? Bool).map { NSNumber(value: $0) }
    }
}

extension BinaryInteger where Self: FixedWidthInteger {
    public init(truncating number: NSNumber) { self = number.truncated() }
}

extension BinaryFloatingPoint {
    public init(truncating number: NSNumber) { self.init(number.doubleValue) }
}
