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

    public struct UTF8View: RandomAccessCollection, Sendable {
        let _value: UInt32

        public var startIndex: Int { 0 }
        public var endIndex: Int { _value < 0x80 ? 1 : _value < 0x800 ? 2 : _value < 0x10000 ? 3 : 4 }

        public subscript(position: Int) -> UInt8 {
            let count = endIndex
            Builtin.trapIf(position < 0 || position >= count, "Unicode.Scalar.UTF8View index is out of bounds")
            let bits = UInt8(truncatingIfNeeded: _value &>> UInt32(6 &* (count &- 1 &- position)))
            if count == 1 { return bits }
            return position == 0 ? bits | ~(0xFF &>> UInt8(count)) : 0x80 | (bits & 0x3F)
        }
    }

    public struct UTF16View: RandomAccessCollection, Sendable {
        let _scalar: Unicode.Scalar

        public var startIndex: Int { 0 }
        public var endIndex: Int { Unicode.UTF16.width(_scalar) }

        public subscript(position: Int) -> UInt16 {
            if endIndex == 1 { return UInt16(truncatingIfNeeded: _scalar.value) }
            return position == 0 ? Unicode.UTF16.leadSurrogate(_scalar) : Unicode.UTF16.trailSurrogate(_scalar)
        }
    }

    public var utf8: UTF8View { UTF8View(_value: value) }
    public var utf16: UTF16View { UTF16View(_scalar: self) }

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
