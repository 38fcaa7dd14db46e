// What all pointers share: comparison, arithmetic and conversion to and from integers.

/// A machine address.
public protocol _Address: Hashable, CustomDebugStringConvertible, CVarArg, BitwiseCopyable {}

extension _Address {
    @_transparent public init?(bitPattern: Int) {
        if bitPattern == 0 { return nil }
        self = Builtin.convert(bitPattern)
    }

    @_disfavoredOverload @_transparent public init?(bitPattern: UInt) {
        if bitPattern == 0 { return nil }
        self = Builtin.convert(bitPattern)
    }

    /// The same address under another pointer type.
    @_transparent init?<P: _Address>(_casting other: P?) {
        guard let address = other else { return nil }
        self = Builtin.convert(address)
    }

    public func hash(into hasher: inout Hasher) { hasher._combine(Builtin.convert(self), byteCount: 8) }

    public var debugDescription: String {
        "0x" + _digits(of: Builtin.convert(self), false, radix: 16, uppercase: false, atLeast: 16)
    }
}

extension Int {
    @_transparent public init<P: _Address>(bitPattern pointer: P?) { self = Builtin.bitCast(pointer) }
}

extension UInt {
    @_transparent public init<P: _Address>(bitPattern pointer: P?) { self = Builtin.bitCast(pointer) }
}

@_primitive(pointer)
public struct OpaquePointer: _Address {
    @_transparent public init<P: _Pointer>(_ from: P) { self = Builtin.convert(from) }
    @_transparent public init?<P: _Pointer>(_ from: P?) { self.init(_casting: from) }

    @_transparent public static func == (lhs: OpaquePointer, rhs: OpaquePointer) -> Bool { Builtin.equal(lhs, rhs) }
}

/// An address that steps by the stride of `Pointee`.
public protocol _Pointer: _Address, Strideable where Stride == Int {
    associatedtype Pointee
}

extension _Pointer {
    public typealias Distance = Int

    @_transparent public init(_ other: Self) { self = other }
    @_transparent public init?(_ other: Self?) { self.init(_casting: other) }
    @_transparent public init(_ from: OpaquePointer) { self = Builtin.convert(from) }
    @_transparent public init?(_ from: OpaquePointer?) { self.init(_casting: from) }

    @_transparent public func deallocate() { _freeRaw(Builtin.convert(self)) }

    @_transparent public func advanced(by n: Int) -> Self { Builtin.index(self, n, Pointee.self) }
    @_transparent public func successor() -> Self { advanced(by: 1) }
    @_transparent public func predecessor() -> Self { advanced(by: -1) }

    @_transparent public func distance(to end: Self) -> Int {
        let bytes: Int = Builtin.subtract(Builtin.convert(end), Builtin.convert(self))
        return Builtin.divide(bytes, Builtin.stride(Pointee.self))
    }

    @_transparent public static func + (lhs: Self, rhs: Int) -> Self { Builtin.index(lhs, rhs, Pointee.self) }
    @_transparent public static func + (lhs: Int, rhs: Self) -> Self { Builtin.index(rhs, lhs, Pointee.self) }
    @_transparent public static func - (lhs: Self, rhs: Int) -> Self { lhs.advanced(by: Builtin.negate(rhs)) }
    @_transparent public static func - (lhs: Self, rhs: Self) -> Int { rhs.distance(to: lhs) }
    @_transparent public static func += (lhs: inout Self, rhs: Int) { lhs = lhs + rhs }
    @_transparent public static func -= (lhs: inout Self, rhs: Int) { lhs = lhs - rhs }

    @_transparent public static func == (lhs: Self, rhs: Self) -> Bool { Builtin.equal(lhs, rhs) }
    @_transparent public static func < (lhs: Self, rhs: Self) -> Bool { Builtin.less(lhs, rhs) }

    @_disfavoredOverload @_transparent
    public static func == <Other: _Pointer>(lhs: Self, rhs: Other) -> Bool { Builtin.equal(lhs, Builtin.convert(rhs)) }

    @_disfavoredOverload @_transparent
    public static func < <Other: _Pointer>(lhs: Self, rhs: Other) -> Bool { Builtin.less(lhs, Builtin.convert(rhs)) }

    @_disfavoredOverload @_transparent
    public static func != <Other: _Pointer>(lhs: Self, rhs: Other) -> Bool { !(lhs == rhs) }

    @_disfavoredOverload @_transparent
    public static func <= <Other: _Pointer>(lhs: Self, rhs: Other) -> Bool { !(rhs < lhs) }

    @_disfavoredOverload @_transparent
    public static func > <Other: _Pointer>(lhs: Self, rhs: Other) -> Bool { rhs < lhs }

    @_disfavoredOverload @_transparent
    public static func >= <Other: _Pointer>(lhs: Self, rhs: Other) -> Bool { !(lhs < rhs) }
}

// MARK: Pointers to variables

@_transparent public func withUnsafeMutablePointer<T, Result>(
    to value: inout T, _ body: (UnsafeMutablePointer<T>) throws -> Result
) rethrows -> Result {
    try body(Builtin.address(&value))
}

@_transparent public func withUnsafePointer<T, Result>(
    to value: inout T, _ body: (UnsafePointer<T>) throws -> Result
) rethrows -> Result {
    try body(UnsafePointer<T>(Builtin.address(&value)))
}

@inline(__always) public func withUnsafePointer<T, Result>(
    to value: T, _ body: (UnsafePointer<T>) throws -> Result
) rethrows -> Result {
    var copy = value
    return try withUnsafePointer(to: &copy, body)
}

@_transparent public func withUnsafeMutableBytes<T, Result>(
    of value: inout T, _ body: (UnsafeMutableRawBufferPointer) throws -> Result
) rethrows -> Result {
    let start = UnsafeMutableRawPointer(Builtin.address(&value))
    return try body(UnsafeMutableRawBufferPointer(start: start, count: Builtin.size(T.self)))
}

@_transparent public func withUnsafeBytes<T, Result>(
    of value: inout T, _ body: (UnsafeRawBufferPointer) throws -> Result
) rethrows -> Result {
    let start = UnsafeRawPointer(Builtin.address(&value))
    return try body(UnsafeRawBufferPointer(start: start, count: Builtin.size(T.self)))
}

@inline(__always) public func withUnsafeBytes<T, Result>(
    of value: T, _ body: (UnsafeRawBufferPointer) throws -> Result
) rethrows -> Result {
    var copy = value
    return try withUnsafeBytes(of: &copy, body)
}

public func withUnsafeTemporaryAllocation<R>(
    byteCount: Int, alignment: Int, _ body: (UnsafeMutableRawBufferPointer) throws -> R
) rethrows -> R {
    let buffer = UnsafeMutableRawBufferPointer.allocate(byteCount: byteCount, alignment: alignment)
    defer { buffer.deallocate() }
    return try body(buffer)
}

public func withUnsafeTemporaryAllocation<T, R>(
    of type: T.Type, capacity: Int, _ body: (UnsafeMutableBufferPointer<T>) throws -> R
) rethrows -> R {
    let buffer = UnsafeMutableBufferPointer<T>.allocate(capacity: capacity)
    defer { buffer.deallocate() }
    return try body(buffer)
}
