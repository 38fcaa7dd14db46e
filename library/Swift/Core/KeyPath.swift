// Key paths: a property's accessors as a value. A path's spelling, `\Person.address.city`, is its identity.

public class AnyKeyPath: Hashable, CustomDebugStringConvertible, _AppendKeyPath {
    let _name: String

    init(_name name: String) { _name = name }

    public class var rootType: Any.Type { Any.self }
    public class var valueType: Any.Type { Any.self }

    public static func == (lhs: AnyKeyPath, rhs: AnyKeyPath) -> Bool {
        lhs._name == rhs._name && type(of: lhs).rootType == type(of: rhs).rootType
    }

    public final func hash(into hasher: inout Hasher) { _name.hash(into: &hasher) }
    public final var debugDescription: String { _name }

    /// `nil` when `root` is not of the path's root type.
    func _value(inAny root: Any) -> Any? { nil }

    /// The spelling of this path followed by the components of `next`.
    final func _spelling(appending next: AnyKeyPath) -> String {
        let components = next._name.dropFirst(1 + _typeName(type(of: next).rootType, qualified: false).count)
        return components == ".self" ? _name : _name + String(components)
    }
}

public class PartialKeyPath<Root>: AnyKeyPath {
    public override class var rootType: Any.Type { Root.self }

    /// Every instance is a `KeyPath`, which overrides this.
    func _value(in root: Root) -> Any { Builtin.unreachable() }

    override func _value(inAny root: Any) -> Any? {
        guard let typedRoot = root as? Root else { return nil }
        return .some(_value(in: typedRoot))
    }
}

public class KeyPath<Root, Value>: PartialKeyPath<Root> {
    let _get: (Root) -> Value

    init(_name name: String, get: @escaping (Root) -> Value) {
        _get = get
        super.init(_name: name)
    }

    public override class var valueType: Any.Type { Value.self }

    override func _value(in root: Root) -> Any { _get(root) }
}

public class WritableKeyPath<Root, Value>: KeyPath<Root, Value> {
    let _set: (inout Root, Value) -> Void

    init(_name name: String, get: @escaping (Root) -> Value, set: @escaping (inout Root, Value) -> Void) {
        _set = set
        super.init(_name: name, get: get)
    }
}

public final class ReferenceWritableKeyPath<Root, Value>: WritableKeyPath<Root, Value> {
    /// The setter changes an object that the root refers to, never the root itself.
    func _write(_ value: Value, through root: Root) {
        var copy = root
        _set(&copy, value)
    }
}

/// Every type conforms, which gives it `value[keyPath: path]`.
@_marker public protocol _KeyPathRoot {}

extension _KeyPathRoot {
    public subscript(keyPath path: AnyKeyPath) -> Any? { path._value(inAny: self) }
    public subscript(keyPath path: PartialKeyPath<Self>) -> Any { path._value(in: self) }
    @inline(__always) public subscript<Value>(keyPath path: KeyPath<Self, Value>) -> Value { path._get(self) }

    @inline(__always) public subscript<Value>(keyPath path: WritableKeyPath<Self, Value>) -> Value {
        get { path._get(self) }
        set { path._set(&self, newValue) }
    }

    @inline(__always) public subscript<Value>(keyPath path: ReferenceWritableKeyPath<Self, Value>) -> Value {
        get { path._get(self) }
        nonmutating set { path._write(newValue, through: self) }
    }
}

func _makeKeyPath<R, V>(_ name: String, _ get: @escaping (R) -> V) -> KeyPath<R, V> {
    KeyPath<R, V>(_name: name, get: get)
}

func _makeWritableKeyPath<R, V>(
    _ name: String, _ get: @escaping (R) -> V, _ set: @escaping (inout R, V) -> Void
) -> WritableKeyPath<R, V> {
    WritableKeyPath<R, V>(_name: name, get: get, set: set)
}

func _makeReferenceWritableKeyPath<R, V>(
    _ name: String, _ get: @escaping (R) -> V, _ set: @escaping (R, V) -> Void
) -> ReferenceWritableKeyPath<R, V> {
    ReferenceWritableKeyPath<R, V>(_name: name, get: get, set: { (root: inout R, value: V) -> Void in set(root, value) })
}

// MARK: Appending

/// Holds the overloads of `appending`, which as methods of the classes would override each other.
public protocol _AppendKeyPath {}

extension _AppendKeyPath {
    public func appending<Root, Value, Next>(path: KeyPath<Value, Next>) -> KeyPath<Root, Next>
    where Self: KeyPath<Root, Value> {
        _makeKeyPath(self._spelling(appending: path), self._getter(then: path))
    }

    public func appending<Root, Value, Next>(path: WritableKeyPath<Value, Next>) -> WritableKeyPath<Root, Next>
    where Self == WritableKeyPath<Root, Value> {
        _makeWritableKeyPath(self._spelling(appending: path), self._getter(then: path), self._setter(then: path))
    }

    public func appending<Root, Value, Next>(
        path: WritableKeyPath<Value, Next>
    ) -> ReferenceWritableKeyPath<Root, Next> where Self == ReferenceWritableKeyPath<Root, Value> {
        ReferenceWritableKeyPath<Root, Next>(
            _name: self._spelling(appending: path), get: self._getter(then: path), set: self._setter(then: path))
    }

    public func appending<Root, Value, Next>(
        path: ReferenceWritableKeyPath<Value, Next>
    ) -> ReferenceWritableKeyPath<Root, Next> where Self == KeyPath<Root, Value> {
        let setter = { (root: Root, value: Next) -> Void in path._write(value, through: self._get(root)) }
        return _makeReferenceWritableKeyPath(self._spelling(appending: path), self._getter(then: path), setter)
    }
}

extension KeyPath {
    final func _getter<Next>(then path: KeyPath<Value, Next>) -> (Root) -> Next {
        return { (root: Root) -> Next in path._get(self._get(root)) }
    }
}

extension WritableKeyPath {
    final func _setter<Next>(then path: WritableKeyPath<Value, Next>) -> (inout Root, Next) -> Void {
        return { (root: inout Root, value: Next) -> Void in
            var middle = self._get(root)
            path._set(&middle, value)
            self._set(&root, middle)
        }
    }
}
