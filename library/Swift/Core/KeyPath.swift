// Key paths: a property's accessors as a value. The spelling of a path's components, `.address.city`, is its
// identity, together with its root type and the indices of its subscripts.

public class AnyKeyPath: Hashable, CustomDebugStringConvertible, _AppendKeyPath {
    let _name: String
    final var _indices: [AnyHashable] = []
    /// Where the value lies within the root, if the path crosses only stored properties of structs and tuples.
    final var _offset: Int? = nil

    init(_name name: String) { _name = name }

    public class var rootType: Any.Type { Any.self }
    public class var valueType: Any.Type { Any.self }

    public static func == (lhs: AnyKeyPath, rhs: AnyKeyPath) -> Bool {
        lhs._name == rhs._name && type(of: lhs).rootType == type(of: rhs).rootType && lhs._indices == rhs._indices
    }

    public final func hash(into hasher: inout Hasher) {
        _name.hash(into: &hasher)
        _indices.hash(into: &hasher)
    }

    public final var debugDescription: String {
        "\\" + _typeName(type(of: self).rootType, qualified: false) + (_name.isEmpty ? ".self" : _name)
    }

    /// `nil` when `root` is not of the path's root type.
    func _value(inAny root: Any) -> Any? { nil }

    // The two halves of appending when the types are known only at run time; `nil` if the paths do not meet.
    func _appendingErased(_ next: AnyKeyPath) -> AnyKeyPath? { nil }
    func _following<Start, Middle>(_ first: KeyPath<Start, Middle>) -> AnyKeyPath? { nil }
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
    override func _appendingErased(_ next: AnyKeyPath) -> AnyKeyPath? { next._following(self) }

    override func _following<Start, Middle>(_ first: KeyPath<Start, Middle>) -> AnyKeyPath? {
        (first as? KeyPath<Start, Root>)?._followed(by: self)
    }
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
    @_disfavoredOverload public subscript(keyPath path: AnyKeyPath) -> Any? { path._value(inAny: self) }
    @_disfavoredOverload public subscript(keyPath path: PartialKeyPath<Self>) -> Any { path._value(in: self) }
    @inline(__always) public subscript<Value>(keyPath path: KeyPath<Self, Value>) -> Value { path._get(self) }

    @inline(__always) public subscript<Value>(keyPath path: WritableKeyPath<Self, Value>) -> Value {
        get { path._get(self) }
        set { path._set(&self, newValue) }
        _modify {
            // Changing a copy of an array or a string would copy all its contents.
            if !Builtin.isTrivial(Value.self), let offset = path._offset {
                let root: UnsafeMutableRawPointer = _pointerTo(&self)
                yield &(root + offset).assumingMemoryBound(to: Value.self).pointee
            } else {
                var value = path._get(self)
                defer { path._set(&self, value) }
                yield &value
            }
        }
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
    ReferenceWritableKeyPath<R, V>(
        _name: name, get: get, set: { (root: inout R, value: V) -> Void in set(root, value) })
}

/// The compiler calls this once for each subscript index of a new path.
func _keyPathWithIndex<K: AnyKeyPath, H: Hashable>(_ path: K, _ index: H) -> K {
    path._indices.append(AnyHashable(index))
    return path
}

/// The compiler calls this on a new path of stored properties. `address` reads no memory, so any aligned root will do.
@inline(__always)
func _keyPathWithAddress<K: AnyKeyPath, R>(_ path: K, _ address: @escaping (inout R) -> UnsafeRawPointer) -> K {
    let root: UnsafeMutablePointer<R> = Builtin.convert(Builtin.alignment(R.self))
    path._offset = address(&root.pointee) - UnsafeRawPointer(root)
    return path
}

extension MemoryLayout {
    public static func offset(of key: PartialKeyPath<T>) -> Int? { key._offset }
}

extension UnsafePointer {
    public func pointer<Property>(to property: KeyPath<Pointee, Property>) -> UnsafePointer<Property>? {
        guard let offset = property._offset else { return nil }
        return (UnsafeRawPointer(self) + offset).assumingMemoryBound(to: Property.self)
    }
}

extension UnsafeMutablePointer {
    public func pointer<Property>(to property: KeyPath<Pointee, Property>) -> UnsafePointer<Property>? {
        UnsafePointer<Pointee>(self).pointer(to: property)
    }

    public func pointer<Property>(to property: WritableKeyPath<Pointee, Property>) -> UnsafeMutablePointer<Property>? {
        UnsafeMutablePointer<Property>(mutating: UnsafePointer<Pointee>(self).pointer(to: property))
    }
}

// MARK: Appending

/// Holds the overloads of `appending`, which as methods of the classes would override each other.
public protocol _AppendKeyPath {}

extension _AppendKeyPath {
    public func appending<Root, Value, Next>(path: KeyPath<Value, Next>) -> KeyPath<Root, Next>
    where Self: KeyPath<Root, Value> {
        self._followed(by: path)
    }

    public func appending<Root, Value, Next>(path: WritableKeyPath<Value, Next>) -> WritableKeyPath<Root, Next>
    where Self == WritableKeyPath<Root, Value> {
        Builtin.castReference(self._followed(by: path))
    }

    public func appending<Root, Value, Next>(
        path: WritableKeyPath<Value, Next>
    ) -> ReferenceWritableKeyPath<Root, Next> where Self == ReferenceWritableKeyPath<Root, Value> {
        Builtin.castReference(self._followed(by: path))
    }

    public func appending<Root, Value, Next>(
        path: ReferenceWritableKeyPath<Value, Next>
    ) -> ReferenceWritableKeyPath<Root, Next> where Self == KeyPath<Root, Value> {
        Builtin.castReference(self._followed(by: path))
    }

    public func appending(path: AnyKeyPath) -> AnyKeyPath? where Self == AnyKeyPath { self._appendingErased(path) }

    public func appending<Root>(path: AnyKeyPath) -> PartialKeyPath<Root>? where Self == PartialKeyPath<Root> {
        self._appendingErased(path) as? PartialKeyPath<Root>
    }

    public func appending<Root, Middle, Next>(path: KeyPath<Middle, Next>) -> KeyPath<Root, Next>?
    where Self == PartialKeyPath<Root> {
        (self as? KeyPath<Root, Middle>)?._followed(by: path)
    }
}

extension KeyPath {
    /// The joined path, of the most capable class that the two allow.
    final func _followed<Next>(by next: KeyPath<Value, Next>) -> KeyPath<Root, Next> {
        let name = _name + next._name
        let get = { (root: Root) -> Next in next._get(self._get(root)) }
        var joined = KeyPath<Root, Next>(_name: name, get: get)
        if let last = next as? ReferenceWritableKeyPath<Value, Next> {
            joined = _makeReferenceWritableKeyPath(name, get) { (root: Root, value: Next) -> Void in
                last._write(value, through: self._get(root))
            }
        } else if let first = self as? WritableKeyPath<Root, Value>, let last = next as? WritableKeyPath<Value, Next> {
            let set = { (root: inout Root, value: Next) -> Void in last._set(&root[keyPath: first], value) }
            if first is ReferenceWritableKeyPath<Root, Value> {
                joined = ReferenceWritableKeyPath<Root, Next>(_name: name, get: get, set: set)
            } else {
                joined = WritableKeyPath<Root, Next>(_name: name, get: get, set: set)
            }
        }
        joined._indices = _indices + next._indices
        if let outer = _offset, let inner = next._offset { joined._offset = outer + inner }
        return joined
    }
}
