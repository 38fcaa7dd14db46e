// A range of untyped memory as a collection of bytes.

public protocol _RawBufferPointer: _BufferPointer where Element == UInt8, _Start: _RawPointer {
    init(start: _Start?, count: Int)
}

extension _RawBufferPointer {
    public init(_ bytes: UnsafeMutableRawBufferPointer) { self.init(_bytesOf: bytes) }
    public init<T>(_ buffer: UnsafeMutableBufferPointer<T>) { self.init(_bytesOf: buffer) }
    public init(rebasing slice: Slice<UnsafeMutableRawBufferPointer>) {
        self.init(_bytesOf: slice.base._part(slice._bounds))
    }

    @inline(__always) init<Buffer: _BufferPointer>(_bytesOf buffer: Buffer) {
        self.init(
            start: _Start(_casting: buffer.baseAddress), count: buffer.endIndex &* Builtin.stride(Buffer.Element.self))
    }

    @inline(__always) public func load<T>(fromByteOffset offset: Int = 0, as type: T.Type) -> T {
        _location(of: T.self, at: offset).load(as: T.self)
    }

    @inline(__always) public func loadUnaligned<T>(fromByteOffset offset: Int = 0, as type: T.Type) -> T {
        _location(of: T.self, at: offset).loadUnaligned(as: T.self)
    }

    @inline(__always) func _location<T>(of type: T.Type, at offset: Int) -> _Start {
        _start(of: Range<Int>(_unchecked: offset, offset &+ Builtin.size(T.self))).unsafelyUnwrapped
    }

    func _part(_ bounds: Range<Int>) -> Self {
        Self(start: _start(of: bounds), count: bounds.upperBound &- bounds.lowerBound)
    }
}

public struct UnsafeRawBufferPointer: _RawBufferPointer {
    public typealias Element = UInt8
    public typealias Index = Int
    public typealias Indices = Range<Int>
    public typealias SubSequence = Slice<UnsafeRawBufferPointer>
    public typealias Iterator = IndexingIterator<UnsafeRawBufferPointer>
    public typealias _Start = UnsafeRawPointer

    public let baseAddress: UnsafeRawPointer?
    public let count: Int

    @_transparent public init(start: UnsafeRawPointer?, count: Int) {
        self.baseAddress = start
        self.count = count
        _checkCount()
    }

    public init(_ bytes: UnsafeRawBufferPointer) { self = bytes }
    public init<T>(_ buffer: UnsafeBufferPointer<T>) { self.init(_bytesOf: buffer) }
    public init(rebasing slice: Slice<UnsafeRawBufferPointer>) { self = slice.base._part(slice._bounds) }

    @_transparent public var endIndex: Int { count }
    @_transparent public subscript(i: Int) -> UInt8 { Builtin.loadUnaligned(_address(at: i)) }

    @discardableResult
    public func bindMemory<T>(to type: T.Type) -> UnsafeBufferPointer<T> {
        UnsafeBufferPointer<T>(_rebound(to: T.self))
    }
    public func assumingMemoryBound<T>(to type: T.Type) -> UnsafeBufferPointer<T> { bindMemory(to: T.self) }

    public func withMemoryRebound<T, Result>(
        to type: T.Type, _ body: (UnsafeBufferPointer<T>) throws -> Result
    ) rethrows -> Result {
        try body(bindMemory(to: T.self))
    }
}

public struct UnsafeMutableRawBufferPointer: _RawBufferPointer, MutableCollection {
    public typealias Element = UInt8
    public typealias Index = Int
    public typealias Indices = Range<Int>
    public typealias SubSequence = Slice<UnsafeMutableRawBufferPointer>
    public typealias Iterator = IndexingIterator<UnsafeMutableRawBufferPointer>
    public typealias _Start = UnsafeMutableRawPointer

    public let baseAddress: UnsafeMutableRawPointer?
    public let count: Int

    @_transparent public init(start: UnsafeMutableRawPointer?, count: Int) {
        self.baseAddress = start
        self.count = count
        _checkCount()
    }

    public init(mutating bytes: UnsafeRawBufferPointer) { self.init(_bytesOf: bytes) }

    public static func allocate(byteCount: Int, alignment: Int) -> UnsafeMutableRawBufferPointer {
        UnsafeMutableRawBufferPointer(start: _allocateRaw(byteCount, alignment), count: byteCount)
    }

    @_transparent public var endIndex: Int { count }

    @_transparent public subscript(i: Int) -> UInt8 {
        get { Builtin.loadUnaligned(_address(at: i)) }
        nonmutating set { Builtin.storeUnaligned(_address(at: i), newValue) }
    }

    public subscript(bounds: Range<Int>) -> Slice<UnsafeMutableRawBufferPointer> {
        get { Slice<UnsafeMutableRawBufferPointer>(base: self, bounds: bounds) }
        nonmutating set { _part(bounds).copyMemory(from: UnsafeRawBufferPointer(rebasing: newValue)) }
    }

    public func swapAt(_ i: Int, _ j: Int) {
        let saved = self[i]
        self[i] = self[j]
        self[j] = saved
    }

    @inline(__always) public func storeBytes<T>(of value: T, toByteOffset offset: Int = 0, as type: T.Type) {
        _location(of: T.self, at: offset).storeBytes(of: value, as: T.self)
    }

    public func copyMemory(from source: UnsafeRawBufferPointer) {
        Builtin.trapIf(source.count > count, "UnsafeMutableRawBufferPointer.copyMemory source has too many elements")
        if let start = source.baseAddress { baseAddress?.copyMemory(from: start, byteCount: source.count) }
    }

    public func copyBytes<C: Collection>(from source: C) where C.Element == UInt8 {
        Builtin.trapIf(source.count > count, "UnsafeMutableRawBufferPointer.copyBytes source has too many elements")
        var index = 0
        for byte in source {
            self[index] = byte
            index &+= 1
        }
    }

    @discardableResult
    public func bindMemory<T>(to type: T.Type) -> UnsafeMutableBufferPointer<T> { _rebound(to: T.self) }
    public func assumingMemoryBound<T>(to type: T.Type) -> UnsafeMutableBufferPointer<T> { _rebound(to: T.self) }

    public func withMemoryRebound<T, Result>(
        to type: T.Type, _ body: (UnsafeMutableBufferPointer<T>) throws -> Result
    ) rethrows -> Result {
        try body(_rebound(to: T.self))
    }

    public mutating func withContiguousMutableStorageIfAvailable<R>(
        _ body: (inout UnsafeMutableBufferPointer<UInt8>) throws -> R
    ) rethrows -> R? {
        var bytes = _rebound(to: UInt8.self)
        return .some(try body(&bytes))
    }

    @discardableResult
    public func initializeMemory<T>(as type: T.Type, repeating value: T) -> UnsafeMutableBufferPointer<T> {
        let typed = _rebound(to: T.self)
        typed.initialize(repeating: value)
        return typed
    }

    public func initializeMemory<S: Sequence>(
        as type: S.Element.Type, from source: S
    ) -> (unwritten: S.Iterator, initialized: UnsafeMutableBufferPointer<S.Element>) {
        let typed = _rebound(to: S.Element.self)
        let result = typed.initialize(from: source)
        return (result.unwritten, typed.extracting(0..<result.index))
    }

    public func initializeMemory<C: Collection>(
        as type: C.Element.Type, fromContentsOf source: C
    ) -> UnsafeMutableBufferPointer<C.Element> {
        let typed = _rebound(to: C.Element.self)
        return typed.extracting(0..<typed.initialize(fromContentsOf: source))
    }

    @discardableResult
    public func moveInitializeMemory<T>(
        as type: T.Type, fromContentsOf source: UnsafeMutableBufferPointer<T>
    ) -> UnsafeMutableBufferPointer<T> {
        let typed = _rebound(to: T.self)
        return typed.extracting(0..<typed.moveInitialize(fromContentsOf: source))
    }
}
