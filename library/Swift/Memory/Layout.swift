// Sizes, reinterpreted bits, and the lifetimes of values.

public enum MemoryLayout<T> {
    @_transparent public static var size: Int { Builtin.size(T.self) }
    @_transparent public static var stride: Int { Builtin.stride(T.self) }
    @_transparent public static var alignment: Int { Builtin.alignment(T.self) }

    @_transparent public static func size(ofValue value: T) -> Int { Builtin.size(T.self) }
    @_transparent public static func stride(ofValue value: T) -> Int { Builtin.stride(T.self) }
    @_transparent public static func alignment(ofValue value: T) -> Int { Builtin.alignment(T.self) }
}

@_transparent public func unsafeBitCast<T, U>(_ x: T, to type: U.Type) -> U {
    if Builtin.equal(Builtin.size(T.self), Builtin.size(U.self)) { return Builtin.bitCast(x) }
    Builtin.trapIf(true, "Can't unsafeBitCast between types of different sizes")
    Builtin.unreachable()
}

/// `value`, if its static type is `U`.
@_transparent public func _specialize<T, U>(_ value: T, for type: U.Type) -> U? {
    if Builtin.isSameType(T.self, U.self) { return .some(Builtin.bitCast(value)) }
    return .none
}

@_transparent public func unsafeDowncast<T: AnyObject>(_ x: AnyObject, to type: T.Type) -> T {
    if Builtin.isDebugBuild() { Builtin.trapIf(!(x is T), "invalid unsafeDowncast") }
    return Builtin.castReference(x)
}

@_transparent public func swap<T>(_ a: inout T, _ b: inout T) {
    let saved = consume a
    a = consume b
    b = consume saved
}

/// Stores `newValue` and returns what it replaces.
@_transparent public func exchange<T>(_ item: inout T, with newValue: consuming T) -> T {
    let old = consume item
    item = newValue
    return consume old
}

@_transparent public func isKnownUniquelyReferenced<T: AnyObject>(_ object: inout T) -> Bool {
    Builtin.isUnique(&object)
}
@_transparent public func isKnownUniquelyReferenced<T: AnyObject>(_ object: inout T?) -> Bool {
    Builtin.isUnique(&object)
}

@_transparent public func extendLifetime<T>(_ x: T) { Builtin.keepAlive(x) }

@inline(__always) public func withExtendedLifetime<T, Result>(_ x: T, _ body: () throws -> Result) rethrows -> Result {
    defer { Builtin.keepAlive(x) }
    return try body()
}

@inline(__always) public func withExtendedLifetime<T, Result>(_ x: T, _ body: (T) throws -> Result) rethrows -> Result {
    defer { Builtin.keepAlive(x) }
    return try body(x)
}

/// Traps unless `index` is in `0..<count`, with one comparison.
@_transparent func _checkIndex(_ index: Int, below count: Int) {
    Builtin.trapIf(
        Builtin.lessOrEqual(Builtin.convert(count) as UInt, Builtin.convert(index) as UInt), "Index out of range")
}
