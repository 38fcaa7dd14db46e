// The Unicode encoding forms, and strings made from their code units.

public enum UnicodeDecodingResult: Equatable, Sendable {
    case scalarValue(Unicode.Scalar)
    case emptyInput
    case error
}

public protocol UnicodeCodec {
    associatedtype CodeUnit: FixedWidthInteger & UnsignedInteger

    init()
    mutating func decode<I: IteratorProtocol>(_ input: inout I) -> UnicodeDecodingResult where I.Element == CodeUnit
    static func encode(_ input: Unicode.Scalar, into processCodeUnit: (CodeUnit) -> Void)

    /// Whether the last `decode` read a unit that belongs to the next scalar.
    var _holdsUnit: Bool { get }
}

extension UnicodeCodec {
    public var _holdsUnit: Bool { false }
}

public typealias _UnicodeEncoding = UnicodeCodec
public typealias UTF8 = Unicode.UTF8
public typealias UTF16 = Unicode.UTF16
public typealias UTF32 = Unicode.UTF32

extension Unicode {
    public typealias Encoding = UnicodeCodec

    public struct UTF8: UnicodeCodec, Sendable {
        public typealias CodeUnit = UInt8

        /// The unit that showed the last scalar to be cut short.
        var _unused: UInt8? = nil

        public var _holdsUnit: Bool { _unused != nil }

        public init() {}

        public mutating func decode<I: IteratorProtocol>(_ input: inout I) -> UnicodeDecodingResult
        where I.Element == UInt8 {
            guard let lead = _unused.take() ?? input.next() else { return .emptyInput }
            if lead < 0x80 { return .scalarValue(Unicode.Scalar(lead)) }
            guard _isMultibyteLead(lead) else { return .error }
            let length = _scalarLength(lead)
            var bytes = UInt64(lead)
            for position in 1..<length {
                guard let byte = input.next() else { return .error }
                guard _canContinue(lead, with: byte, at: position) else {
                    _unused = byte
                    return .error
                }
                bytes |= UInt64(byte) &<< _word(position &* 8)
            }
            return .scalarValue(Unicode.Scalar(_unchecked: String(_smallUTF8: bytes, 0, count: length)._scalar(at: 0)))
        }

        public static func encode(_ input: Unicode.Scalar, into processCodeUnit: (UInt8) -> Void) {
            for unit in input.utf8 { processCodeUnit(unit) }
        }

        public static func width(_ scalar: Unicode.Scalar) -> Int { scalar.utf8.count }
        public static func isASCII(_ unit: UInt8) -> Bool { unit < 0x80 }
        public static func isContinuation(_ unit: UInt8) -> Bool { _isContinuation(unit) }
    }

    public struct UTF16: UnicodeCodec, Sendable {
        public typealias CodeUnit = UInt16

        /// The unit that followed a lead surrogate without completing it.
        var _unused: UInt16? = nil

        public var _holdsUnit: Bool { _unused != nil }

        public init() {}

        public mutating func decode<I: IteratorProtocol>(_ input: inout I) -> UnicodeDecodingResult
        where I.Element == UInt16 {
            guard let lead = _unused.take() ?? input.next() else { return .emptyInput }
            if let scalar = Unicode.Scalar(lead) { return .scalarValue(scalar) }
            guard Unicode.UTF16.isLeadSurrogate(lead), let trail = input.next() else { return .error }
            guard Unicode.UTF16.isTrailSurrogate(trail) else {
                _unused = trail
                return .error
            }
            let offset: UInt32 = UInt32(lead & 0x3FF) &<< 10 | UInt32(trail & 0x3FF)
            return .scalarValue(Unicode.Scalar(_unchecked: offset &+ 0x10000))
        }

        public static func encode(_ input: Unicode.Scalar, into processCodeUnit: (UInt16) -> Void) {
            for unit in input.utf16 { processCodeUnit(unit) }
        }

        public static func width(_ scalar: Unicode.Scalar) -> Int { scalar.value < 0x10000 ? 1 : 2 }
        public static func isASCII(_ unit: UInt16) -> Bool { unit < 0x80 }
        public static func isSurrogate(_ unit: UInt16) -> Bool { unit & 0xF800 == 0xD800 }
        public static func isLeadSurrogate(_ unit: UInt16) -> Bool { unit & 0xFC00 == 0xD800 }
        public static func isTrailSurrogate(_ unit: UInt16) -> Bool { unit & 0xFC00 == 0xDC00 }

        public static func leadSurrogate(_ scalar: Unicode.Scalar) -> UInt16 {
            0xD800 | UInt16(truncatingIfNeeded: (scalar.value - 0x10000) &>> 10)
        }

        public static func trailSurrogate(_ scalar: Unicode.Scalar) -> UInt16 {
            0xDC00 | UInt16(truncatingIfNeeded: scalar.value & 0x3FF)
        }
    }

    public struct UTF32: UnicodeCodec, Sendable {
        public typealias CodeUnit = UInt32

        public init() {}

        public mutating func decode<I: IteratorProtocol>(_ input: inout I) -> UnicodeDecodingResult
        where I.Element == UInt32 {
            guard let unit = input.next() else { return .emptyInput }
            guard let scalar = Unicode.Scalar(unit) else { return .error }
            return .scalarValue(scalar)
        }

        public static func encode(_ input: Unicode.Scalar, into processCodeUnit: (UInt32) -> Void) {
            processCodeUnit(input.value)
        }
        public static func isASCII(_ unit: UInt32) -> Bool { unit < 0x80 }
    }

    public struct ASCII: UnicodeCodec, Sendable {
        public typealias CodeUnit = UInt8

        public init() {}

        public mutating func decode<I: IteratorProtocol>(_ input: inout I) -> UnicodeDecodingResult
        where I.Element == UInt8 {
            guard let unit = input.next() else { return .emptyInput }
            return unit < 0x80 ? .scalarValue(Unicode.Scalar(unit)) : .error
        }

        /// What ASCII lacks becomes its substitute character.
        public static func encode(_ input: Unicode.Scalar, into processCodeUnit: (UInt8) -> Void) {
            processCodeUnit(input.isASCII ? UInt8(truncatingIfNeeded: input.value) : 0x1A)
        }

        public static func isASCII(_ unit: UInt8) -> Bool { unit < 0x80 }
    }
}

/// Returns whether the input had errors. Unless it stops at the first, each becomes U+FFFD.
public func transcode<Input: IteratorProtocol, InputEncoding: UnicodeCodec, OutputEncoding: UnicodeCodec>(
    _ input: Input, from inputEncoding: InputEncoding.Type, to outputEncoding: OutputEncoding.Type,
    stoppingOnError stopOnError: Bool, into processCodeUnit: (OutputEncoding.CodeUnit) -> Void
) -> Bool where InputEncoding.CodeUnit == Input.Element {
    var units = input
    var decoder = InputEncoding()
    var hadError = false
    while true {
        switch decoder.decode(&units) {
        case .emptyInput:
            return hadError
        case .scalarValue(let scalar):
            OutputEncoding.encode(scalar, into: processCodeUnit)
        case .error:
            if stopOnError { return true }
            hadError = true
            OutputEncoding.encode(Unicode.Scalar(_unchecked: 0xFFFD), into: processCodeUnit)
        }
    }
}

extension String {
    public init<C: Collection, Encoding: UnicodeCodec>(decoding codeUnits: C, as encoding: Encoding.Type)
    where C.Element == Encoding.CodeUnit {
        if Builtin.isSameType(Encoding.self, Unicode.UTF8.self) {
            let text: String? = codeUnits.withContiguousStorageIfAvailable {
                (buffer: UnsafeBufferPointer<C.Element>) -> String in
                guard let start = buffer.baseAddress else { return String() }
                return String(_repairing: Builtin.convert(start), count: buffer.count)
            }
            self = text ?? String(decoding: codeUnits._copyToArray(), as: encoding)
        } else {
            self.init()
            _ = _append(decoding: codeUnits, as: encoding)
        }
    }

    public init?<S: Sequence, Encoding: UnicodeCodec>(validating codeUnits: S, as encoding: Encoding.Type)
    where S.Element == Encoding.CodeUnit {
        if Builtin.isSameType(Encoding.self, UTF8.self),
            let checked = codeUnits.withContiguousStorageIfAvailable({ buffer -> String? in
                guard let start = buffer.baseAddress else { return "" }
                let bytes: UnsafePointer<UInt8> = Builtin.convert(start)
                if _isASCII(bytes, buffer.count) { return String(_bytes: bytes, count: buffer.count, isASCII: true) }
                let isValid = _validUTF8Length(bytes, buffer.count) == buffer.count
                return isValid ? String(_validUTF8: bytes, count: buffer.count) : nil
            })
        {
            guard let checked else { return nil }
            self = checked
            return
        }
        self.init()
        guard _append(decoding: codeUnits, as: encoding) else { return nil }
    }

    /// Returns whether the units were valid.
    mutating func _append<S: Sequence, Encoding: UnicodeCodec>(
        decoding codeUnits: S, as encoding: Encoding.Type
    ) -> Bool
    where S.Element == Encoding.CodeUnit {
        !transcode(codeUnits.makeIterator(), from: encoding, to: Unicode.UTF32.self, stoppingOnError: false) {
            (value: UInt32) -> Void in append(String(_scalar: value))
        }
    }
}

extension StringProtocol {
    public init<C: Collection, Encoding: UnicodeCodec>(decoding codeUnits: C, as encoding: Encoding.Type)
    where C.Element == Encoding.CodeUnit {
        self.init(stringLiteral: String(decoding: codeUnits, as: encoding))
    }
}
