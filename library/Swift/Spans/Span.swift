// Checked views of contiguous elements. A span holds the object that owns its memory, and each access
// keeps that alive, so a span that outlives its source still reads valid memory.

public struct Span<Element> {
    public typealias Index = Int

    let _buffer: UnsafeBufferPointer<Element>
    let _owner: AnyObject?

    @_transparent init(_ buffer: UnsafeBufferPointer<Element>, owner: AnyObject?) {
        _buffer = buffer
        _owner = owner
    }

    public init() { self.init(UnsafeBufferPointer<Element>(start: nil, count: 0), owner: nil) }

    @_transparent public var count: Int { _buffer.count }
    @_transparent public var isEmpty: Bool { count == 0 }
    @_transparent public var indices: Range<Int> { _buffer.indices }
    public var bytes: RawSpan {
        RawSpan(_bytes: Span<UInt8>(_buffer._rebound(to: UInt8.self)._immutable, owner: _owner))
    }

    @inline(__always) public subscript(position: Int) -> Element {
        _checkIndex(position, below: count)
        return self[unchecked: position]
    }

    @inline(__always) public subscript(unchecked position: Int) -> Element {
        defer { Builtin.keepAlive(_owner) }
        return _buffer[position]
    }

    public func extracting(_ bounds: Range<Int>) -> Span<Element> {
        Builtin.trapIf(bounds.lowerBound < 0 || bounds.upperBound > count, "Index range out of bounds")
        return extracting(unchecked: bounds)
    }

    public func extracting<R: RangeExpression>(_ bounds: R) -> Span<Element> where R.Bound == Int {
        extracting(bounds.relative(to: indices))
    }

    public func extracting(unchecked bounds: Range<Int>) -> Span<Element> {
        Span(_buffer.extracting(bounds), owner: _owner)
    }
    public func extracting(first maxLength: Int) -> Span<Element> { extracting(indices.prefix(maxLength)) }
    public func extracting(last maxLength: Int) -> Span<Element> { extracting(indices.suffix(maxLength)) }
    public func extracting(droppingFirst k: Int) -> Span<Element> { extracting(indices.dropFirst(k)) }
    public func extracting(droppingLast k: Int) -> Span<Element> { extracting(indices.dropLast(k)) }

    public func isIdentical(to other: Span<Element>) -> Bool {
        _buffer.baseAddress == other._buffer.baseAddress && count == other.count
    }

    /// Where `other` lies within this span, if it does.
    public func indices(of other: Span<Element>) -> Range<Int>? {
        guard let start = _buffer.baseAddress, let otherStart = other._buffer.baseAddress else {
            return isIdentical(to: other) ? 0..<0 : nil
        }
        let offset: Int = otherStart - start
        return offset >= 0 && offset + other.count <= count ? offset..<offset + other.count : nil
    }

    public func withUnsafeBufferPointer<R>(_ body: (UnsafeBufferPointer<Element>) throws -> R) rethrows -> R {
        try withExtendedLifetime(_owner) { try body(_buffer) }
    }

    public func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R {
        try withExtendedLifetime(_owner) { try body(UnsafeRawBufferPointer(_buffer)) }
    }
}

public struct MutableSpan<Element> {
    public typealias Index = Int

    public let span: Span<Element>

    @_transparent init(_ span: Span<Element>) { self.span = span }
    public init() { span = Span<Element>() }

    @_transparent var _buffer: UnsafeMutableBufferPointer<Element> {
        UnsafeMutableBufferPointer<Element>(mutating: span._buffer)
    }
    @_transparent public var count: Int { span.count }
    @_transparent public var isEmpty: Bool { span.isEmpty }
    @_transparent public var indices: Range<Int> { span.indices }
    public var bytes: RawSpan { span.bytes }
    public var mutableBytes: MutableRawSpan { mutating get { MutableRawSpan(bytes: span.bytes) } }

    @inline(__always) public subscript(position: Int) -> Element {
        get { span[position] }
        _modify {
            _checkIndex(position, below: count)
            yield &self[unchecked: position]
        }
    }

    @inline(__always) public subscript(unchecked position: Int) -> Element {
        get { span[unchecked: position] }
        _modify {
            defer { Builtin.keepAlive(span._owner) }
            yield &_buffer[position]
        }
    }

    public mutating func swapAt(_ i: Int, _ j: Int) {
        _checkIndex(i, below: count)
        _checkIndex(j, below: count)
        swapAt(unchecked: i, unchecked: j)
    }

    public mutating func swapAt(unchecked i: Int, unchecked j: Int) {
        withUnsafeMutableBufferPointer { $0.swapAt(i, j) }
    }
    public mutating func update(repeating value: Element) {
        withUnsafeMutableBufferPointer { $0.update(repeating: value) }
    }

    public func withUnsafeBufferPointer<R>(_ body: (UnsafeBufferPointer<Element>) throws -> R) rethrows -> R {
        try span.withUnsafeBufferPointer(body)
    }

    public func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R {
        try span.withUnsafeBytes(body)
    }

    public mutating func withUnsafeMutableBufferPointer<R>(
        _ body: (UnsafeMutableBufferPointer<Element>) throws -> R
    ) rethrows -> R {
        try span.withUnsafeBufferPointer { try body(UnsafeMutableBufferPointer<Element>(mutating: $0)) }
    }

    public mutating func withUnsafeMutableBytes<R>(_ body: (UnsafeMutableRawBufferPointer) throws -> R) rethrows -> R {
        try span.withUnsafeBytes { try body(UnsafeMutableRawBufferPointer(mutating: $0)) }
    }
}

// MARK: Where spans come from

extension UnsafeBufferPointer {
    @_transparent public var span: Span<Element> { Span<Element>(self, owner: nil) }
}

extension UnsafeMutableBufferPointer {
    @_transparent var _immutable: UnsafeBufferPointer<Element> { UnsafeBufferPointer<Element>(self) }
    @_transparent public var span: Span<Element> { _immutable.span }
    @_transparent public var mutableSpan: MutableSpan<Element> { MutableSpan<Element>(span) }
}

extension _RawBufferPointer {
    public var bytes: RawSpan { _rebound(to: UInt8.self).span.bytes }
}

extension UnsafeMutableRawBufferPointer {
    public var mutableBytes: MutableRawSpan { MutableRawSpan(bytes: bytes) }
}

extension _ArrayProtocol {
    @inline(__always) public var span: Span<Element> {
        let buffer = UnsafeBufferPointer<Element>(start: UnsafePointer<Element>(_elements), count: count)
        return Span<Element>(buffer, owner: _makeSlice(startIndex..<startIndex)._array._storage)
    }

    @inline(__always) public var mutableSpan: MutableSpan<Element> {
        mutating get {
            _makeUnique()
            return MutableSpan<Element>(span)
        }
    }
}

// These have no address of their own, so their spans show a copy.

extension CollectionOfOne {
    public var span: Span<Element> { [Element](self).span }
}

extension KeyValuePairs {
    public var span: Span<Element> { [Element](self).span }
}
