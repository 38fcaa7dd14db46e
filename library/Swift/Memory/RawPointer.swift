// Pointers to untyped bytes.

public protocol _RawPointer: _Pointer where Pointee == UInt8 {}

extension _RawPointer {
    @inline(__always) public func load<T>(fromByteOffset offset: Int = 0, as type: T.Type) -> T {
        if Builtin.isDebugBuild() {
            Builtin.trapIf(
                (self + offset).alignedDown(for: T.self) != self + offset, "load from misaligned raw pointer")
        }
        return loadUnaligned(fromByteOffset: offset, as: T.self)
    }

    @inline(__always) public func loadUnaligned<T>(fromByteOffset offset: Int = 0, as type: T.Type) -> T {
        if Builtin.isTrivial(T.self) { return Builtin.loadUnaligned(self + offset) }
        return Builtin.load(self + offset)
    }

    public func alignedDown<T>(for type: T.Type) -> Self { alignedDown(toMultipleOf: Builtin.alignment(T.self)) }
    public func alignedUp<T>(for type: T.Type) -> Self { alignedUp(toMultipleOf: Builtin.alignment(T.self)) }

    public func alignedDown(toMultipleOf alignment: Int) -> Self {
        let address: Int = Builtin.convert(self)
        return self - (address & (alignment &- 1))
    }

    public func alignedUp(toMultipleOf alignment: Int) -> Self {
        advanced(by: alignment &- 1).alignedDown(toMultipleOf: alignment)
    }
}

@_primitive(pointer)
public struct UnsafeRawPointer: _RawPointer {
    public typealias Pointee = UInt8
    public typealias Stride = Int

    @_transparent public init<T>(_ other: UnsafePointer<T>) { self = Builtin.convert(other) }
    @_transparent public init<T>(_ other: UnsafeMutablePointer<T>) { self = Builtin.convert(other) }
    @_transparent public init(_ other: UnsafeMutableRawPointer) { self = Builtin.convert(other) }
    @_transparent public init?<T>(_ other: UnsafePointer<T>?) { self.init(_casting: other) }
    @_transparent public init?<T>(_ other: UnsafeMutablePointer<T>?) { self.init(_casting: other) }
    @_transparent public init?(_ other: UnsafeMutableRawPointer?) { self.init(_casting: other) }

    @_transparent public func assumingMemoryBound<T>(to type: T.Type) -> UnsafePointer<T> { Builtin.convert(self) }

    @discardableResult @_transparent
    public func bindMemory<T>(to type: T.Type, capacity count: Int) -> UnsafePointer<T> { Builtin.convert(self) }

    @inline(__always) public func withMemoryRebound<T, Result>(
        to type: T.Type, capacity count: Int, _ body: (UnsafePointer<T>) throws -> Result
    ) rethrows -> Result {
        try body(Builtin.convert(self))
    }
}

@_primitive(pointer)
public struct UnsafeMutableRawPointer: _RawPointer {
    public typealias Pointee = UInt8
    public typealias Stride = Int

    @_transparent public init<T>(_ other: UnsafeMutablePointer<T>) { self = Builtin.convert(other) }
    @_transparent public init(mutating other: UnsafeRawPointer) { self = Builtin.convert(other) }
    @_transparent public init?<T>(_ other: UnsafeMutablePointer<T>?) { self.init(_casting: other) }
    @_transparent public init?(mutating other: UnsafeRawPointer?) { self.init(_casting: other) }

    @_transparent public static func allocate(byteCount: Int, alignment: Int) -> UnsafeMutableRawPointer {
        _allocateRaw(byteCount, alignment)
    }

    @_transparent public func assumingMemoryBound<T>(to type: T.Type) -> UnsafeMutablePointer<T> {
        Builtin.convert(self)
    }

    @discardableResult @_transparent
    public func bindMemory<T>(to type: T.Type, capacity count: Int) -> UnsafeMutablePointer<T> { Builtin.convert(self) }

    @inline(__always) public func withMemoryRebound<T, Result>(
        to type: T.Type, capacity count: Int, _ body: (UnsafeMutablePointer<T>) throws -> Result
    ) rethrows -> Result {
        try body(Builtin.convert(self))
    }

    @inline(__always) public func storeBytes<T>(of value: T, toByteOffset offset: Int = 0, as type: T.Type) {
        if Builtin.isTrivial(T.self) { return Builtin.storeUnaligned(self + offset, value) }
        withUnsafePointer(to: value) { (source: UnsafePointer<T>) -> Void in
            Builtin.moveBytes(self + offset, source, Builtin.size(T.self))
        }
    }

    @_transparent public func copyMemory(from source: UnsafeRawPointer, byteCount: Int) {
        Builtin.moveBytes(self, source, byteCount)
    }

    @discardableResult
    public func initializeMemory<T>(as type: T.Type, to value: consuming T) -> UnsafeMutablePointer<T> {
        let typed = assumingMemoryBound(to: T.self)
        typed.initialize(to: value)
        return typed
    }

    @discardableResult
    public func initializeMemory<T>(as type: T.Type, repeating value: T, count: Int) -> UnsafeMutablePointer<T> {
        let typed = assumingMemoryBound(to: T.self)
        typed.initialize(repeating: value, count: count)
        return typed
    }

    @discardableResult
    public func initializeMemory<T>(
        as type: T.Type, from source: UnsafePointer<T>, count: Int
    ) -> UnsafeMutablePointer<T> {
        let typed = assumingMemoryBound(to: T.self)
        typed.initialize(from: source, count: count)
        return typed
    }

    @discardableResult
    public func moveInitializeMemory<T>(
        as type: T.Type, from source: UnsafeMutablePointer<T>, count: Int
    ) -> UnsafeMutablePointer<T> {
        let typed = assumingMemoryBound(to: T.self)
        typed.moveInitialize(from: source, count: count)
        return typed
    }
}
