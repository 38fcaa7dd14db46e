// Unicode scalar values.

public enum Unicode {
    public struct Scalar: Sendable {
        public let value: UInt32

        @_transparent
        package init(_unchecked value: UInt32) { self.value = value }
    }
}

public typealias UnicodeScalar = Unicode.Scalar

extension Unicode.Scalar {
    public init(_ value: UInt8) { self.init(_unchecked: UInt32(value)) }
    public init(_ scalar: Unicode.Scalar) { self = scalar }
    public init?(_ value: UInt16) { self.init(UInt32(value)) }

    public init?(_ value: UInt32) {
        guard value < 0xD800 || (value > 0xDFFF && value <= 0x10FFFF) else { return nil }
        self.init(_unchecked: value)
    }

    public init?(_ value: Int) {
        guard let narrowed = UInt32(exactly: value) else { return nil }
        self.init(narrowed)
    }

    public var isASCII: Bool { value < 0x80 }

    public typealias UTF8View = String.UTF8View
    public typealias UTF16View = String.UTF16View

    public var utf8: String.UTF8View { description.utf8 }
    public var utf16: String.UTF16View { description.utf16 }

    public func escaped(asASCII forceASCII: Bool) -> String { _escape(asASCII: forceASCII) ?? description }

    /// How the scalar is written in a literal, or `nil` if it stands for itself.
    func _escape(asASCII forceASCII: Bool) -> String? {
        switch value {
        case 0x00: return "\\0"
        case 0x09: return "\\t"
        case 0x0A: return "\\n"
        case 0x0D: return "\\r"
        case 0x22: return "\\\""
        case 0x27: return "\\'"
        case 0x5C: return "\\\\"
        default: break
        }
        if isASCII ? value >= 0x20 && value != 0x7F : !forceASCII { return nil }
        var text = "\\u{"
        var shift: UInt32 = isASCII ? 8 : value <= 0xFFFF ? 16 : 32
        while shift > 0 {
            shift &-= 4
            let digit = UInt8(truncatingIfNeeded: value &>> shift) & 15
            text._append(ascii: digit &+ (digit < 10 ? 0x30 : 0x37))
        }
        text += "}"
        return text
    }
}

extension Unicode.Scalar: _ExpressibleByBuiltinStringLiteral, ExpressibleByUnicodeScalarLiteral {
    public typealias UnicodeScalarLiteralType = Unicode.Scalar

    @_transparent
    public init(_builtinLiteral text: String) {
        self.init(_unchecked: text._low < 0x80 ? Builtin.convert(text._low) : text._multibyteScalar(at: 0))
    }

    @_transparent
    public init(unicodeScalarLiteral value: Unicode.Scalar) { self = value }
}

extension Unicode.Scalar: Hashable, Comparable {
    @_transparent public static func == (a: Unicode.Scalar, b: Unicode.Scalar) -> Bool { a.value == b.value }
    @_transparent public static func < (a: Unicode.Scalar, b: Unicode.Scalar) -> Bool { a.value < b.value }

    public func hash(into hasher: inout Hasher) { hasher.combine(value) }
}

extension Unicode.Scalar: LosslessStringConvertible, CustomDebugStringConvertible, TextOutputStreamable {
    public init?(_ description: String) {
        guard !description.isEmpty, description._scalarEnd(from: 0) == description._count else { return nil }
        self.init(_unchecked: description._scalar(at: 0))
    }

    public var description: String { String(_scalar: value) }
    public var debugDescription: String { "\"\(escaped(asASCII: true))\"" }

    public func write<Target: TextOutputStream>(to target: inout Target) { target.write(description) }
}
