// The identity of objects and types.

@_transparent public func === (lhs: AnyObject?, rhs: AnyObject?) -> Bool { _isSameWord(lhs, rhs) }
@_transparent public func !== (lhs: AnyObject?, rhs: AnyObject?) -> Bool { !_isSameWord(lhs, rhs) }
@_transparent public func == (lhs: Any.Type?, rhs: Any.Type?) -> Bool { _isSameWord(lhs, rhs) }
@_transparent public func != (lhs: Any.Type?, rhs: Any.Type?) -> Bool { !_isSameWord(lhs, rhs) }

@_transparent func _isSameWord<T>(_ lhs: T, _ rhs: T) -> Bool {
    let left: UInt = Builtin.bitCast(lhs)
    let right: UInt = Builtin.bitCast(rhs)
    return Builtin.equal(left, right)
}

public struct ObjectIdentifier: Hashable, Comparable, CustomDebugStringConvertible, Sendable {
    let _address: UnsafeRawPointer

    @_transparent public init(_ object: AnyObject) { _address = Builtin.objectAddress(object) }
    @_transparent public init(_ type: Any.Type) { _address = Builtin.bitCast(type) }

    @_transparent public static func == (lhs: ObjectIdentifier, rhs: ObjectIdentifier) -> Bool {
        lhs._address == rhs._address
    }

    @_transparent public static func < (lhs: ObjectIdentifier, rhs: ObjectIdentifier) -> Bool {
        lhs._address < rhs._address
    }

    public func hash(into hasher: inout Hasher) { _address.hash(into: &hasher) }
    public var debugDescription: String { "ObjectIdentifier(" + _address.debugDescription + ")" }
}

extension Int {
    public init(bitPattern identifier: ObjectIdentifier) { self = Builtin.convert(identifier._address) }
}

extension UInt {
    public init(bitPattern identifier: ObjectIdentifier) { self = Builtin.convert(identifier._address) }
}

public protocol Identifiable<ID> {
    associatedtype ID: Hashable
    var id: ID { get }
}

extension Identifiable where Self: AnyObject {
    public var id: ObjectIdentifier { ObjectIdentifier(self) }
}
