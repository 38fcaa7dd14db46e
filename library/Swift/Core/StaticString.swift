// Text that is known at compile time.

public struct StaticString: _ExpressibleByBuiltinStringLiteral, ExpressibleByStringLiteral, Sendable {
    public typealias StringLiteralType = StaticString
    public typealias ExtendedGraphemeClusterLiteralType = StaticString
    public typealias UnicodeScalarLiteralType = StaticString

    let _text: String

    @_transparent public init() { _text = "" }
    @_transparent public init(_builtinLiteral text: String) { _text = text }
    @_transparent public init(stringLiteral value: StaticString) { self = value }

    public var hasPointerRepresentation: Bool { true }
    public var utf8CodeUnitCount: Int { _text.utf8.count }
    public var isASCII: Bool { _text.utf8.allSatisfy { (byte: UInt8) -> Bool in byte < 0x80 } }

    /// A short literal lives inside its value, so its bytes get an address only when they are asked for.
    public var utf8Start: UnsafePointer<UInt8> { Builtin.convert(_immortalBytes(of: _text + "\0").start) }

    public func withUTF8Buffer<R>(_ body: (UnsafeBufferPointer<UInt8>) -> R) -> R {
        _text._withUTF8 { (bytes: UnsafePointer<UInt8>, count: Int) -> R in
            body(UnsafeBufferPointer<UInt8>(start: bytes, count: count))
        }
    }
}

extension StaticString: CustomStringConvertible, CustomDebugStringConvertible {
    public var description: String { _text }
    public var debugDescription: String { _text.debugDescription }
}
