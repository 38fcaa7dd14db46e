// A slice of a buffer has the buffer's operations, and reports indices of its base.

extension Slice where Base: _BufferPointer {
    var _bounds: Range<Int> { Range<Int>(_unchecked: startIndex, endIndex) }
}

/// Names `UnsafeMutableBufferPointer` of any element type in a constraint.
public protocol _MutableTypedBuffer: _BufferPointer where _Start == UnsafeMutablePointer<Element> {}
extension UnsafeMutableBufferPointer: _MutableTypedBuffer {}

extension Slice where Base: _MutableTypedBuffer {
    public typealias _Buffer = UnsafeMutableBufferPointer<Base.Element>

    var _buffer: _Buffer { _Buffer(start: base._start(of: _bounds), count: endIndex &- startIndex) }

    public func initialize(repeating value: Base.Element) { _buffer.initialize(repeating: value) }
    public func update(repeating value: Base.Element) { _buffer.update(repeating: value) }
    public func initializeElement(at index: Int, to value: Base.Element) {
        _buffer.initializeElement(at: index - startIndex, to: value)
    }
    public func moveElement(from index: Int) -> Base.Element { _buffer.moveElement(from: index - startIndex) }
    public func deinitializeElement(at index: Int) { _buffer.deinitializeElement(at: index - startIndex) }
    @discardableResult public func deinitialize() -> UnsafeMutableRawBufferPointer { _buffer.deinitialize() }
    public func moveInitialize(fromContentsOf source: _Buffer) -> Int {
        startIndex + _buffer.moveInitialize(fromContentsOf: source)
    }
    public func moveUpdate(fromContentsOf source: _Buffer) -> Int {
        startIndex + _buffer.moveUpdate(fromContentsOf: source)
    }
    public func moveInitialize(fromContentsOf source: Slice<Base>) -> Int {
        moveInitialize(fromContentsOf: source._buffer)
    }
    public func moveUpdate(fromContentsOf source: Slice<Base>) -> Int { moveUpdate(fromContentsOf: source._buffer) }

    public func initialize<S: Sequence>(from source: S) -> (unwritten: S.Iterator, index: Int)
    where S.Element == Base.Element {
        let result = _buffer.initialize(from: source)
        return (result.unwritten, startIndex + result.index)
    }

    public func update<S: Sequence>(from source: S) -> (unwritten: S.Iterator, index: Int)
    where S.Element == Base.Element {
        let result = _buffer.update(from: source)
        return (result.unwritten, startIndex + result.index)
    }

    public func initialize<C: Collection>(fromContentsOf source: C) -> Int where C.Element == Base.Element {
        startIndex + _buffer.initialize(fromContentsOf: source)
    }

    public func update<C: Collection>(fromContentsOf source: C) -> Int where C.Element == Base.Element {
        startIndex + _buffer.update(fromContentsOf: source)
    }

    public func withMemoryRebound<T, R>(
        to type: T.Type, _ body: (UnsafeMutableBufferPointer<T>) throws -> R
    ) rethrows -> R {
        try _buffer.withMemoryRebound(to: type, body)
    }
}

extension Slice where Base: _RawBufferPointer {
    var _bytes: Base { base._part(_bounds) }

    public func load<T>(fromByteOffset offset: Int = 0, as type: T.Type) -> T {
        _bytes.load(fromByteOffset: offset, as: type)
    }

    public func loadUnaligned<T>(fromByteOffset offset: Int = 0, as type: T.Type) -> T {
        _bytes.loadUnaligned(fromByteOffset: offset, as: type)
    }
}

extension Slice where Base == UnsafeRawBufferPointer {
    @discardableResult public func bindMemory<T>(to type: T.Type) -> UnsafeBufferPointer<T> {
        _bytes.bindMemory(to: type)
    }
    public func assumingMemoryBound<T>(to type: T.Type) -> UnsafeBufferPointer<T> { _bytes.bindMemory(to: type) }
}

extension Slice where Base == UnsafeMutableRawBufferPointer {
    @discardableResult public func bindMemory<T>(to type: T.Type) -> UnsafeMutableBufferPointer<T> {
        _bytes.bindMemory(to: type)
    }
    public func assumingMemoryBound<T>(to type: T.Type) -> UnsafeMutableBufferPointer<T> { _bytes.bindMemory(to: type) }
    public func copyBytes<C: Collection>(from source: C) where C.Element == UInt8 { _bytes.copyBytes(from: source) }

    public func storeBytes<T>(of value: T, toByteOffset offset: Int = 0, as type: T.Type) {
        _bytes.storeBytes(of: value, toByteOffset: offset, as: type)
    }

    @discardableResult
    public func initializeMemory<T>(as type: T.Type, repeating value: T) -> UnsafeMutableBufferPointer<T> {
        _bytes.initializeMemory(as: type, repeating: value)
    }

    public func initializeMemory<S: Sequence>(
        as type: S.Element.Type, from source: S
    ) -> (unwritten: S.Iterator, initialized: UnsafeMutableBufferPointer<S.Element>) {
        _bytes.initializeMemory(as: type, from: source)
    }

    public func initializeMemory<C: Collection>(
        as type: C.Element.Type, fromContentsOf source: C
    ) -> UnsafeMutableBufferPointer<C.Element> {
        _bytes.initializeMemory(as: type, fromContentsOf: source)
    }

    @discardableResult
    public func moveInitializeMemory<T>(
        as type: T.Type, fromContentsOf source: UnsafeMutableBufferPointer<T>
    ) -> UnsafeMutableBufferPointer<T> {
        _bytes.moveInitializeMemory(as: type, fromContentsOf: source)
    }
}
