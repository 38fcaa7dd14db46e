// The root class, and how values become objects and back.

public protocol NSObjectProtocol: AnyObject {
    func isEqual(_ object: Any?) -> Bool
    var hash: Int { get }
    var description: String { get }
}

extension NSObjectProtocol {
    /// Lets a literal or `.member` on one side take the class of the other.
    @_disfavoredOverload public static func == (lhs: Self, rhs: Self) -> Bool { lhs.isEqual(rhs) }
}

public struct NSZone {}

public protocol NSCopying {
    func copy(with zone: NSZone?) -> Any
}

extension NSCopying {
    public func copy() -> Any { copy(with: nil) }
}

public protocol NSMutableCopying {
    func mutableCopy(with zone: NSZone?) -> Any
}

@_silgen_name("apus_is_subclass") func isClass(_ type: Any.Type, kindOf ancestor: Any.Type) -> Bool

open class NSObject: NSObjectProtocol, Hashable, CustomStringConvertible, CustomDebugStringConvertible {
    public init() {}

    open func isEqual(_ object: Any?) -> Bool { object as? NSObject === self }
    open var hash: Int { ObjectIdentifier(self).hashValue }
    open var description: String { "<\(type(of: self)): \(Builtin.objectAddress(self))>" }
    open var debugDescription: String { description }
    open func copy() -> Any { (self as? any NSCopying)?.copy(with: nil) ?? self }
    open func mutableCopy() -> Any { (self as? any NSMutableCopying)?.mutableCopy(with: nil) ?? self }

    open var classForCoder: AnyClass { type(of: self) }
    open func isKind(of aClass: AnyClass) -> Bool { isClass(type(of: self), kindOf: aClass) }
    open func isMember(of aClass: AnyClass) -> Bool { type(of: self) == aClass }
    open class func isSubclass(of aClass: AnyClass) -> Bool { isClass(self, kindOf: aClass) }

    public static func == (lhs: NSObject, rhs: NSObject) -> Bool { lhs.isEqual(rhs) }
    public final var hashValue: Int { hash }
    public final func hash(into hasher: inout Hasher) { hasher.combine(hash) }
    public var _numericIdentity: _NumericIdentity? { nil }

    /// What a collection gives back for this object: the Swift value that it stands for, or itself.
    package var unbridged: Any { self }
}

public func NSStringFromClass(_ aClass: AnyClass) -> String { _typeName(aClass) }

open class NSNull: NSObject, NSCopying, NSSecureCoding, @unchecked Sendable {
    public override init() {}
    public required init?(coder: NSCoder) {}

    open func encode(with coder: NSCoder) {}
    open class var supportsSecureCoding: Bool { true }
    open func copy(with zone: NSZone? = nil) -> Any { self }
    open override func isEqual(_ object: Any?) -> Bool { object is NSNull }
    open override var hash: Int { 0 }
    open override var description: String { "<null>" }
}

public struct ObjCBool: ExpressibleByBooleanLiteral, CustomStringConvertible, Sendable {
    public let boolValue: Bool

    public init(_ value: Bool) { boolValue = value }
    public init(booleanLiteral value: Bool) { boolValue = value }

    public var description: String { boolValue.description }
}

// MARK: Bridging

/// A class whose objects cast to and from the values that they stand for. The compiler also makes `value as Class`
/// and `object as Value` into calls of `init(_bridging:)`.
package protocol Bridge: _BridgedCastSource, _CastTarget {
    var unbridged: Any { get }

    /// `nil` if the value is not of a type that this class stands for.
    static func wrapping(_ value: Any) -> NSObject?
}

public protocol _BridgedObject: AnyObject {}

extension _BridgedObject {
    /// For `as` on what already is such an object, or can be inferred to be.
    public init(_bridging object: Self) { self = object }
}

extension Bridge {
    package func _castValue(for target: Any.Type) -> Any? {
        let value = unbridged
        return value is NSObject ? nil : value
    }

    package static func _cast(_ source: Any, into result: UnsafeMutableRawPointer) -> Bool {
        guard !(source is NSObject), let object = wrapping(source), object.isKind(of: self as! AnyClass) else {
            return false
        }
        Builtin.initialize(result, object)
        return true
    }
}

/// `nil` for an optional that holds nothing.
func withoutOptionals(_ value: Any) -> Any? {
    guard _typeKind(Builtin.dynamicType(value)) == _TypeKind.optional else { return value }
    return Builtin.childCount(value) == 0 ? nil : withoutOptionals(Builtin.child(value, 0))
}

/// The object that a collection keeps for a value.
func bridged(_ wrapped: Any) -> NSObject {
    guard let value = withoutOptionals(wrapped) else { return NSNull() }
    if let object = value as? NSObject { return object }
    let wrappers: [(Any) -> NSObject?] = [
        NSString.wrapping, NSNumber.wrapping, NSArray.wrapping, NSDictionary.wrapping, NSSet.wrapping, NSData.wrapping,
        NSDate.wrapping, NSURL.wrapping, NSUUID.wrapping,
    ]
    for wrap in wrappers {
        if let object = wrap(value) { return object }
    }
    return BoxedValue(value)
}

/// A value that no class stands for.
private final class BoxedValue: NSObject {
    let value: Any

    init(_ value: Any) { self.value = value }

    private var identity: AnyHashable {
        if let hashable = value as? AnyHashable { return hashable }
        return ObjectIdentifier(type(of: value) is AnyClass ? value as! AnyObject : self)
    }

    override var unbridged: Any { value }
    override var hash: Int { identity.hashValue }
    override var description: String { String(describing: value) }
    override func isEqual(_ object: Any?) -> Bool { (object as? BoxedValue)?.identity == identity }
}

func order<T: Comparable>(of left: T, _ right: T) -> ComparisonResult {
    left == right ? .orderedSame : (left < right ? .orderedAscending : .orderedDescending)
}
