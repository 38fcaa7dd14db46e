// Objects that write themselves to an archive and read themselves back.

public protocol NSCoding {
    func encode(with coder: NSCoder)
    init?(coder: NSCoder)
}

public protocol NSSecureCoding: NSCoding {
    static var supportsSecureCoding: Bool { get }
}

/// A subclass overrides the methods that it supports. Here they all lead to those for objects.
open class NSCoder: NSObject {
    public enum DecodingFailurePolicy: Int, Sendable {
        case raiseException, setErrorAndReturn
    }

    private var failure: (any Error)?
    /// Values without a key get `$0`, `$1` and so on, within each object.
    final var unkeyedCount = 0

    open var requiresSecureCoding = false
    open var decodingFailurePolicy = DecodingFailurePolicy.setErrorAndReturn
    open var allowsKeyedCoding: Bool { true }
    open var error: (any Error)? { failure }
    open func failWithError(_ error: any Error) { failure = failure ?? error }

    func store(_ value: PropertyList, forKey key: String) { encode(value.untyped, forKey: key) }
    func encode(objects: [NSObject], forKey key: String) { encode(objects, forKey: key) }
    func decodeObjects(forKey key: String) -> [Any] { decodeObject(forKey: key) as? [Any] ?? [] }

    private func nextKey() -> String {
        unkeyedCount += 1
        return "$\(unkeyedCount - 1)"
    }

    open func encode(_ object: Any?, forKey key: String) { fatalError("\(type(of: self)) does not encode") }
    open func encode(_ object: Any?) { encode(object, forKey: nextKey()) }
    open func encode(_ value: Bool, forKey key: String) { store(.truth(value), forKey: key) }
    open func encode(_ value: Int, forKey key: String) { store(.integer(Int128(value)), forKey: key) }
    open func encode(_ value: Int32, forKey key: String) { encode(Int(value), forKey: key) }
    open func encode(_ value: Int64, forKey key: String) { encode(Int(value), forKey: key) }
    open func encode(_ value: Double, forKey key: String) { store(.real(value), forKey: key) }
    open func encode(_ value: Float, forKey key: String) { encode(Double(value), forKey: key) }

    open func containsValue(forKey key: String) -> Bool { decodeObject(forKey: key) != nil }
    open func decodeObject(forKey key: String) -> Any? { fatalError("\(type(of: self)) does not decode") }
    open func decodeObject() -> Any? { decodeObject(forKey: nextKey()) }
    open func decodeObject(of classes: [AnyClass]?, forKey key: String) -> Any? { decodeObject(forKey: key) }
    open func decodeObject<T: NSObject & NSCoding>(of type: T.Type, forKey key: String) -> T? {
        decodeObject(of: [type], forKey: key).flatMap { bridged($0) as? T }
    }

    private func number(forKey key: String) -> NSNumber { decodeObject(forKey: key) as? NSNumber ?? 0 }
    open func decodeBool(forKey key: String) -> Bool { number(forKey: key).boolValue }
    open func decodeInteger(forKey key: String) -> Int { number(forKey: key).intValue }
    open func decodeInt32(forKey key: String) -> Int32 { number(forKey: key).int32Value }
    open func decodeInt64(forKey key: String) -> Int64 { number(forKey: key).int64Value }
    open func decodeDouble(forKey key: String) -> Double { number(forKey: key).doubleValue }
    open func decodeFloat(forKey key: String) -> Float { number(forKey: key).floatValue }
}
