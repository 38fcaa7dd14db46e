// Pointers to values of one type.

@_primitive(pointer)
public struct UnsafePointer<Pointee>: _Pointer {
    public typealias Stride = Int

    @_transparent public init(_ other: UnsafeMutablePointer<Pointee>) { self = Builtin.convert(other) }
    @_transparent public init?(_ other: UnsafeMutablePointer<Pointee>?) { self.init(_casting: other) }

    @_transparent public var pointee: Pointee {
        unsafeAddress { self }
    }

    @_transparent public subscript(i: Int) -> Pointee {
        unsafeAddress { Builtin.index(self, i, Pointee.self) }
    }

    @inline(__always) public func withMemoryRebound<T, Result>(
        to type: T.Type, capacity count: Int, _ body: (UnsafePointer<T>) throws -> Result
    ) rethrows -> Result {
        try body(Builtin.convert(self))
    }
}

@_primitive(pointer)
public struct UnsafeMutablePointer<Pointee>: _Pointer {
    public typealias Stride = Int

    @_transparent public init(mutating other: UnsafePointer<Pointee>) { self = Builtin.convert(other) }
    @_transparent public init?(mutating other: UnsafePointer<Pointee>?) { self.init(_casting: other) }

    @inline(__always) public static func allocate(capacity count: Int) -> UnsafeMutablePointer<Pointee> {
        Builtin.convert(_allocateRaw(count * Builtin.stride(Pointee.self), Builtin.alignment(Pointee.self)))
    }

    @_transparent public var pointee: Pointee {
        unsafeAddress { Builtin.convert(self) }
        nonmutating unsafeMutableAddress { self }
    }

    @_transparent public subscript(i: Int) -> Pointee {
        unsafeAddress { Builtin.convert(Builtin.index(self, i, Pointee.self)) }
        nonmutating unsafeMutableAddress { Builtin.index(self, i, Pointee.self) }
    }

    @_transparent public func initialize(to value: consuming Pointee) { Builtin.initialize(self, value) }
    @_transparent public func move() -> Pointee { Builtin.take(self) }

    public func initialize(repeating value: Pointee, count: Int) {
        var i = 0
        while i < count {
            Builtin.initialize(self + i, value)
            i &+= 1
        }
    }

    public func update(repeating value: Pointee, count: Int) {
        var i = 0
        while i < count {
            self[i] = value
            i &+= 1
        }
    }

    public func initialize(from source: UnsafePointer<Pointee>, count: Int) {
        if Builtin.isTrivial(Pointee.self) { return _moveBytes(from: source, count: count) }
        var i = 0
        while i < count {
            Builtin.initialize(self + i, source[i])
            i &+= 1
        }
    }

    /// The two ranges may overlap.
    public func update(from source: UnsafePointer<Pointee>, count: Int) {
        if Builtin.isTrivial(Pointee.self) { return _moveBytes(from: source, count: count) }
        let isForward = UnsafePointer<Pointee>(self) < source
        var done = 0
        while done < count {
            let i = isForward ? done : count &- 1 &- done
            let value = source[i]
            self[i] = value
            done &+= 1
        }
    }

    /// The two ranges may overlap.
    @_transparent public func moveInitialize(from source: UnsafeMutablePointer<Pointee>, count: Int) {
        _moveBytes(from: UnsafePointer<Pointee>(source), count: count)
    }

    public func moveUpdate(from source: UnsafeMutablePointer<Pointee>, count: Int) {
        deinitialize(count: count)
        moveInitialize(from: source, count: count)
    }

    @discardableResult
    public func deinitialize(count: Int) -> UnsafeMutableRawPointer {
        if Builtin.isTrivial(Pointee.self) { return Builtin.convert(self) }
        var i = 0
        while i < count {
            Builtin.destroy(self + i, Pointee.self)
            i &+= 1
        }
        return Builtin.convert(self)
    }

    @inline(__always) public func withMemoryRebound<T, Result>(
        to type: T.Type, capacity count: Int, _ body: (UnsafeMutablePointer<T>) throws -> Result
    ) rethrows -> Result {
        try body(Builtin.convert(self))
    }

    @_transparent func _moveBytes(from source: UnsafePointer<Pointee>, count: Int) {
        Builtin.moveBytes(self, source, Builtin.multiply(count, Builtin.stride(Pointee.self)))
    }
}
