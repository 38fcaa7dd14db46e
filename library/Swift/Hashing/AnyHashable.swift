// A hashable value of any type.

public struct AnyHashable: Hashable, CustomStringConvertible, CustomDebugStringConvertible {
    let _box: _AnyHashableBox

    public init<H: Hashable>(_ base: H) {
        if let custom = base._toCustomAnyHashable() {
            self = custom
        } else if H.self is AnyObject.Type {
            _box = _classDeclaringHashable(H.self)._box(object: base as AnyObject)
        } else {
            _box = _HashableBox<H>(base)
        }
    }

    fileprivate init<Erased: Hashable>(_ collection: Any, comparedAs erased: Erased) {
        _box = _CollectionBox<Erased>(base: collection, erased: erased)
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
        guard let box = other as? _HashableBox<Base> else { return false }
        return value == box.value
    }

    func hash(into hasher: inout Hasher) { value.hash(into: &hasher) }
}

/// Objects are boxed as this class, so that its `==` compares those of all its subclasses.
private func _classDeclaringHashable<H: Hashable>(_ type: H.Type) -> any Hashable.Type {
    let known: (any Hashable.Type)? = Builtin.firstConformer(type)
    if let known { return known }
    var found: any Hashable.Type = type
    while let superclass = _superclass(found) as? any Hashable.Type { found = superclass }
    return found
}

extension Hashable {
    fileprivate static func _box(object: AnyObject) -> _AnyHashableBox { _HashableBox<Self>(object as! Self) }
}

/// Arrays, sets and dictionaries are equal if their elements are equal as `AnyHashable`, whatever their types.
private final class _CollectionBox<Erased: Hashable>: _AnyHashableBox {
    let base: Any
    let erased: Erased

    init(base: Any, erased: Erased) {
        self.base = base
        self.erased = erased
    }

    var numericIdentity: _NumericIdentity? { nil }

    func isEqual(to other: _AnyHashableBox) -> Bool {
        guard let box = other as? _CollectionBox<Erased> else { return false }
        return erased == box.erased
    }

    func hash(into hasher: inout Hasher) { erased.hash(into: &hasher) }
}

extension Array where Element: Hashable {
    public func _toCustomAnyHashable() -> AnyHashable? { AnyHashable(self, comparedAs: self as [AnyHashable]) }
}

extension Set {
    public func _toCustomAnyHashable() -> AnyHashable? { AnyHashable(self, comparedAs: self as Set<AnyHashable>) }
}

extension Dictionary where Value: Hashable {
    public func _toCustomAnyHashable() -> AnyHashable? {
        AnyHashable(self, comparedAs: self as [AnyHashable: AnyHashable])
    }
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
