// A hashable value of any type.

public struct AnyHashable: Hashable, CustomStringConvertible, CustomDebugStringConvertible {
    let _box: _AnyHashableBox

    public init<H: Hashable>(_ base: H) {
        if let custom = base._toCustomAnyHashable() { self = custom } else { _box = _HashableBox<H>(base) }
    }

    public func _toCustomAnyHashable() -> AnyHashable? { self }

    public var base: Any { _box.base }

    public static func == (a: AnyHashable, b: AnyHashable) -> Bool {
        if let integer = a._box.integerIdentity { return integer == b._box.integerIdentity }
        return a._box.isEqual(to: b._box)
    }

    public func hash(into hasher: inout Hasher) {
        if let integer = _box.integerIdentity { hasher.combine(integer) } else { _box.hash(into: &hasher) }
    }

    public var description: String { String(describing: base) }
    public var debugDescription: String { "AnyHashable(\(String(reflecting: base)))" }
}

protocol _AnyHashableBox: AnyObject {
    var base: Any { get }
    var integerIdentity: Int? { get }
    func isEqual(to other: _AnyHashableBox) -> Bool
    func hash(into hasher: inout Hasher)
}

private final class _HashableBox<Base: Hashable>: _AnyHashableBox {
    let value: Base

    init(_ value: Base) { self.value = value }

    var base: Any { value }
    var integerIdentity: Int? { value._integerIdentity }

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

extension _PrimitiveInteger {
    public var _integerIdentity: Int? { Int(exactly: self) }
}

extension Double {
    public var _integerIdentity: Int? { Int(exactly: self) }
}

extension Float {
    public var _integerIdentity: Int? { Int(exactly: self) }
}

/// Converts a value implicitly.
func _makeAnyHashable<H: Hashable>(_ value: H) -> AnyHashable { AnyHashable(value) }
