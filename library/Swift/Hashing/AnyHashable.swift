// A hashable value of any type.

public struct AnyHashable: Hashable, CustomStringConvertible, CustomDebugStringConvertible {
    let _box: _AnyHashableBox

    public init<H: Hashable>(_ base: H) {
        if let custom = base._toCustomAnyHashable() { self = custom } else { _box = _HashableBox<H>(base) }
    }

    public func _toCustomAnyHashable() -> AnyHashable? { self }

    public var base: Any { _box.base }

    public static func == (a: AnyHashable, b: AnyHashable) -> Bool {
        if let number = a._box.numericIdentity { return number == b._box.numericIdentity }
        return a._box.isEqual(to: b._box)
    }

    public func hash(into hasher: inout Hasher) {
        if let number = _box.numericIdentity { hasher.combine(number) } else { _box.hash(into: &hasher) }
    }

    public var description: String { String(describing: base) }
    public var debugDescription: String { "AnyHashable(\(String(reflecting: base)))" }
}

/// Every `Hashable` type has this member, so conforming only says that a type gives its own.
public protocol _HasCustomAnyHashableRepresentation {
    func _toCustomAnyHashable() -> AnyHashable?
}

protocol _AnyHashableBox: AnyObject {
    var base: Any { get }
    var numericIdentity: _NumericIdentity? { get }
    func isEqual(to other: _AnyHashableBox) -> Bool
    func hash(into hasher: inout Hasher)
}

private final class _HashableBox<Base: Hashable>: _AnyHashableBox {
    let value: Base

    init(_ value: Base) { self.value = value }

    var base: Any { value }
    var numericIdentity: _NumericIdentity? { value._numericIdentity }

    func isEqual(to other: _AnyHashableBox) -> Bool {
        if let box = other as? _HashableBox<Base> { return value == box.value }
        // Instances of one class may have been wrapped under different static types.
        guard Base.self is AnyObject.Type, let object = other.base as? Base else { return false }
        return value == object
    }

    func hash(into hasher: inout Hasher) { value.hash(into: &hasher) }
}

extension Optional where Wrapped: Hashable {
    public func _toCustomAnyHashable() -> AnyHashable? {
        guard let wrapped = self else { return nil }
        return AnyHashable(wrapped)
    }
}

public enum _NumericIdentity: Hashable {
    case integer(Int)
    case other(Double)
}

extension _PrimitiveInteger {
    public var _numericIdentity: _NumericIdentity? {
        guard let integer = Int(exactly: self) else { return nil }
        return _NumericIdentity.integer(integer)
    }
}

extension Double {
    public var _numericIdentity: _NumericIdentity? {
        Int(exactly: self)?._numericIdentity ?? _NumericIdentity.other(self)
    }
}

extension Float {
    public var _numericIdentity: _NumericIdentity? { Double(self)._numericIdentity }
}

/// Converts a value implicitly.
func _makeAnyHashable<H: Hashable>(_ value: H) -> AnyHashable { AnyHashable(value) }
