// Checked views of contiguous bytes.

public struct RawSpan {
    let _bytes: Span<UInt8>

    init(_bytes bytes: Span<UInt8>) { _bytes = bytes }
    public init() { _bytes = Span<UInt8>() }

    public var byteCount: Int { _bytes.count }
    public var isEmpty: Bool { _bytes.isEmpty }
    public var byteOffsets: Range<Int> { _bytes.indices }

    public func extracting<R: RangeExpression>(_ bounds: R) -> RawSpan where R.Bound == Int {
        RawSpan(_bytes: _bytes.extracting(bounds))
    }

    public func extracting(unchecked bounds: Range<Int>) -> RawSpan {
        RawSpan(_bytes: _bytes.extracting(unchecked: bounds))
    }
    public func extracting(first maxLength: Int) -> RawSpan { RawSpan(_bytes: _bytes.extracting(first: maxLength)) }
    public func extracting(last maxLength: Int) -> RawSpan { RawSpan(_bytes: _bytes.extracting(last: maxLength)) }
    public func extracting(droppingFirst k: Int) -> RawSpan { RawSpan(_bytes: _bytes.extracting(droppingFirst: k)) }
    public func extracting(droppingLast k: Int) -> RawSpan { RawSpan(_bytes: _bytes.extracting(droppingLast: k)) }
    public func isIdentical(to other: RawSpan) -> Bool { _bytes.isIdentical(to: other._bytes) }
    public func byteOffsets(of other: RawSpan) -> Range<Int>? { _bytes.indices(of: other._bytes) }

    public func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R {
        try _bytes.withUnsafeBytes(body)
    }

    public func unsafeLoad<T>(fromByteOffset offset: Int = 0, as type: T.Type) -> T {
        _checkRoom(for: type, at: offset)
        return unsafeLoad(fromUncheckedByteOffset: offset, as: type)
    }

    public func unsafeLoad<T>(fromUncheckedByteOffset offset: Int, as type: T.Type) -> T {
        withUnsafeBytes { $0.load(fromByteOffset: offset, as: type) }
    }

    public func unsafeLoadUnaligned<T>(fromByteOffset offset: Int = 0, as type: T.Type) -> T {
        _checkRoom(for: type, at: offset)
        return unsafeLoadUnaligned(fromUncheckedByteOffset: offset, as: type)
    }

    public func unsafeLoadUnaligned<T>(fromUncheckedByteOffset offset: Int, as type: T.Type) -> T {
        withUnsafeBytes { $0.loadUnaligned(fromByteOffset: offset, as: type) }
    }

    @_transparent func _checkRoom<T>(for type: T.Type, at offset: Int) {
        Builtin.trapIf(offset < 0 || offset > byteCount &- Builtin.size(T.self), "Byte offset range out of bounds")
    }
}

public struct MutableRawSpan {
    public let bytes: RawSpan

    init(bytes: RawSpan) { self.bytes = bytes }
    public init() { bytes = RawSpan() }

    public var byteCount: Int { bytes.byteCount }
    public var isEmpty: Bool { bytes.isEmpty }
    public var byteOffsets: Range<Int> { bytes.byteOffsets }

    public func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R {
        try bytes.withUnsafeBytes(body)
    }

    public mutating func withUnsafeMutableBytes<R>(_ body: (UnsafeMutableRawBufferPointer) throws -> R) rethrows -> R {
        try bytes.withUnsafeBytes { try body(UnsafeMutableRawBufferPointer(mutating: $0)) }
    }

    public func unsafeLoad<T>(fromByteOffset offset: Int = 0, as type: T.Type) -> T {
        bytes.unsafeLoad(fromByteOffset: offset, as: type)
    }

    public func unsafeLoad<T>(fromUncheckedByteOffset offset: Int, as type: T.Type) -> T {
        bytes.unsafeLoad(fromUncheckedByteOffset: offset, as: type)
    }

    public func unsafeLoadUnaligned<T>(fromByteOffset offset: Int = 0, as type: T.Type) -> T {
        bytes.unsafeLoadUnaligned(fromByteOffset: offset, as: type)
    }

    public func unsafeLoadUnaligned<T>(fromUncheckedByteOffset offset: Int, as type: T.Type) -> T {
        bytes.unsafeLoadUnaligned(fromUncheckedByteOffset: offset, as: type)
    }

    public mutating func storeBytes<T>(of value: T, toByteOffset offset: Int = 0, as type: T.Type) {
        bytes._checkRoom(for: type, at: offset)
        storeBytes(of: value, toUncheckedByteOffset: offset, as: type)
    }

    public mutating func storeBytes<T>(of value: T, toUncheckedByteOffset offset: Int, as type: T.Type) {
        withUnsafeMutableBytes { $0.storeBytes(of: value, toByteOffset: offset, as: type) }
    }
}
