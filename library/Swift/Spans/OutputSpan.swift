// Memory that is being filled from its start.

public struct OutputSpan<Element> {
    public typealias Index = Int

    let _buffer: UnsafeMutableBufferPointer<Element>
    public private(set) var count: Int

    public init(buffer: UnsafeMutableBufferPointer<Element>, initializedCount: Int) {
        Builtin.trapIf(
            initializedCount < 0 || initializedCount > buffer.count, "OutputSpan count is not within capacity")
        _buffer = buffer
        count = initializedCount
    }

    public init() { self.init(buffer: UnsafeMutableBufferPointer<Element>(start: nil, count: 0), initializedCount: 0) }

    public var capacity: Int { _buffer.count }
    public var freeCapacity: Int { capacity &- count }
    public var isEmpty: Bool { count == 0 }
    public var isFull: Bool { count == capacity }
    public var indices: Range<Int> { 0..<count }
    public var span: Span<Element> { _buffer.extracting(indices).span }
    public var mutableSpan: MutableSpan<Element> { mutating get { MutableSpan<Element>(span) } }

    public subscript(position: Int) -> Element {
        get { span[position] }
        _modify {
            _checkIndex(position, below: count)
            yield &_buffer[position]
        }
    }

    public subscript(unchecked position: Int) -> Element {
        get { _buffer[position] }
        _modify { yield &_buffer[position] }
    }

    public mutating func swapAt(_ i: Int, _ j: Int) {
        var elements = mutableSpan
        elements.swapAt(i, j)
    }

    public mutating func swapAt(unchecked i: Int, unchecked j: Int) { _buffer.swapAt(i, j) }

    public mutating func append(_ value: consuming Element) {
        Builtin.trapIf(isFull, "OutputSpan capacity overflow")
        _buffer.initializeElement(at: count, to: value)
        count &+= 1
    }

    public mutating func append(repeating value: Element, count: Int) {
        for _ in 0..<count { append(value) }
    }

    @discardableResult
    public mutating func removeLast() -> Element {
        Builtin.trapIf(isEmpty, "OutputSpan underflow")
        count &-= 1
        return _buffer.moveElement(from: count)
    }

    public mutating func removeLast(_ k: Int) {
        for _ in 0..<k { removeLast() }
    }

    public mutating func removeAll() { removeLast(count) }

    public mutating func withUnsafeMutableBufferPointer<R>(
        _ body: (UnsafeMutableBufferPointer<Element>, _ initializedCount: inout Int) throws -> R
    ) rethrows -> R {
        try body(_buffer, &count)
    }

    /// The number of elements that `buffer` now holds.
    public func finalize(for buffer: UnsafeMutableBufferPointer<Element>) -> Int {
        Builtin.trapIf(!buffer.span.isIdentical(to: _buffer.span), "OutputSpan identity mismatch")
        return count
    }
}

public struct OutputRawSpan {
    var _bytes: OutputSpan<UInt8>

    public init() { _bytes = OutputSpan<UInt8>() }

    public init(buffer: UnsafeMutableRawBufferPointer, initializedCount: Int) {
        _bytes = OutputSpan<UInt8>(buffer: buffer.bindMemory(to: UInt8.self), initializedCount: initializedCount)
    }

    public var byteCount: Int { _bytes.count }
    public var capacity: Int { _bytes.capacity }
    public var freeCapacity: Int { _bytes.freeCapacity }
    public var isEmpty: Bool { _bytes.isEmpty }
    public var isFull: Bool { _bytes.isFull }
    public var bytes: RawSpan { _bytes.span.bytes }
    public var mutableBytes: MutableRawSpan { mutating get { MutableRawSpan(bytes: bytes) } }

    public mutating func append(_ value: UInt8) { _bytes.append(value) }

    public mutating func append<T>(_ value: T, as type: T.Type) {
        for byte in Swift.withUnsafeBytes(of: value, { [UInt8]($0) }) { append(byte) }
    }

    public mutating func append<T>(repeating value: T, count: Int, as type: T.Type) {
        for _ in 0..<count { append(value, as: type) }
    }

    @discardableResult public mutating func removeLast() -> UInt8 { _bytes.removeLast() }
    public mutating func removeLast(_ k: Int) { _bytes.removeLast(k) }
    public mutating func removeAll() { _bytes.removeAll() }
    public func finalize(for buffer: UnsafeMutableRawBufferPointer) -> Int {
        _bytes.finalize(for: buffer.bindMemory(to: UInt8.self))
    }

    public mutating func withUnsafeMutableBytes<R>(
        _ body: (UnsafeMutableRawBufferPointer, _ initializedCount: inout Int) throws -> R
    ) rethrows -> R {
        try _bytes.withUnsafeMutableBufferPointer { try body(UnsafeMutableRawBufferPointer($0), &$1) }
    }
}
