// An object with a header and room for elements in the same allocation.

/// The tail holds the header, and then the elements.
open class ManagedBuffer<Header, Element> {
    final var _capacity: Int

    init(_capacity capacity: Int) { _capacity = capacity }

    deinit { Builtin.destroy(_headerAddress, Header.self) }

    /// The elements start uninitialized, and a subclass's `deinit` must destroy those in use.
    public final class func create(
        minimumCapacity: Int, makingHeaderWith factory: (ManagedBuffer<Header, Element>) throws -> Header
    ) rethrows -> ManagedBuffer<Header, Element> {
        let padding = 16 + Builtin.alignment(Element.self)
        let bytes = Builtin.size(Header.self) + padding + minimumCapacity * Builtin.stride(Element.self)
        let buffer: ManagedBuffer<Header, Element> = Builtin.allocateWithTail(self, bytes)
        buffer._capacity = minimumCapacity
        // If `factory` throws, the extra count keeps `deinit` from destroying a header that was never made.
        Builtin.retain(buffer)
        buffer._headerAddress.initialize(to: try factory(buffer))
        Builtin.release(buffer)
        return buffer
    }

    public final var capacity: Int { _capacity }

    public final var header: Header {
        get { _headerAddress.pointee }
        _modify { yield &_headerAddress.pointee }
    }

    public final func withUnsafeMutablePointerToHeader<R>(
        _ body: (UnsafeMutablePointer<Header>) throws -> R
    ) rethrows -> R {
        try body(_headerAddress)
    }

    public final func withUnsafeMutablePointerToElements<R>(
        _ body: (UnsafeMutablePointer<Element>) throws -> R
    ) rethrows -> R {
        try body(_elementsAddress)
    }

    public final func withUnsafeMutablePointers<R>(
        _ body: (UnsafeMutablePointer<Header>, UnsafeMutablePointer<Element>) throws -> R
    ) rethrows -> R {
        try body(_headerAddress, _elementsAddress)
    }

    final var _headerAddress: UnsafeMutablePointer<Header> { Builtin.tail(self, Header.self) }

    final var _elementsAddress: UnsafeMutablePointer<Element> {
        let headerEnd = UnsafeMutableRawPointer(_headerAddress) + Builtin.size(Header.self)
        return headerEnd.alignedUp(for: Element.self).assumingMemoryBound(to: Element.self)
    }
}

/// A value's handle on a `ManagedBuffer`.
public struct ManagedBufferPointer<Header, Element>: Equatable {
    var _buffer: ManagedBuffer<Header, Element>

    /// Its element type is not checked, since collections of every type may share one empty buffer.
    public init(unsafeBufferObject buffer: AnyObject) { _buffer = Builtin.castReference(buffer) }

    public init(
        bufferClass: AnyClass, minimumCapacity: Int,
        makingHeaderWith factory: (_ buffer: AnyObject, _ capacity: (AnyObject) -> Int) throws -> Header
    ) rethrows {
        let type = bufferClass as! ManagedBuffer<Header, Element>.Type
        _buffer = try type.create(minimumCapacity: minimumCapacity) { try factory($0) { _ in minimumCapacity } }
    }

    public var buffer: AnyObject { _buffer }
    public var capacity: Int { _buffer.capacity }

    public var header: Header {
        get { _buffer.header }
        _modify { yield &_buffer.header }
    }

    public mutating func isUniqueReference() -> Bool { isKnownUniquelyReferenced(&_buffer) }
    public static func == (lhs: Self, rhs: Self) -> Bool { lhs._buffer === rhs._buffer }

    public func withUnsafeMutablePointerToHeader<R>(_ body: (UnsafeMutablePointer<Header>) throws -> R) rethrows -> R {
        try _buffer.withUnsafeMutablePointerToHeader(body)
    }

    public func withUnsafeMutablePointerToElements<R>(_ body: (UnsafeMutablePointer<Element>) throws -> R) rethrows -> R
    {
        try _buffer.withUnsafeMutablePointerToElements(body)
    }

    public func withUnsafeMutablePointers<R>(
        _ body: (UnsafeMutablePointer<Header>, UnsafeMutablePointer<Element>) throws -> R
    ) rethrows -> R {
        try _buffer.withUnsafeMutablePointers(body)
    }
}
