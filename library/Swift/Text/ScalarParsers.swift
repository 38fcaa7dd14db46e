// Reading and writing the code units of one scalar at a time.

extension Unicode {
    public typealias Parser = _UnicodeParser

    public enum ParseResult<T> {
        case valid(T)
        case emptyInput
        case error(length: Int)
    }
}

/// The code units of one scalar.
public struct _EncodedScalar<CodeUnit>: RandomAccessCollection {
    let _units: [CodeUnit]

    init(_units units: [CodeUnit]) { _units = units }
    public init(_ unit: CodeUnit) { _units = [unit] }

    public var startIndex: Int { 0 }
    public var endIndex: Int { _units.count }
    public subscript(position: Int) -> CodeUnit { _units[position] }
}

public protocol _UnicodeParser {
    associatedtype Encoding: UnicodeCodec

    init()
    mutating func parseScalar<I: IteratorProtocol>(from input: inout I) -> Unicode.ParseResult<Encoding.EncodedScalar>
    where I.Element == Encoding.CodeUnit
}

public struct _ForwardParser<Encoding: UnicodeCodec>: _UnicodeParser {
    var _window: [Encoding.CodeUnit] = []

    public init() {}

    public mutating func parseScalar<I: IteratorProtocol>(
        from input: inout I
    ) -> Unicode.ParseResult<Encoding.EncodedScalar>
    where I.Element == Encoding.CodeUnit {
        while _window.count < 4, let unit = input.next() { _window.append(unit) }
        let first = Encoding._parseFirst(_window[...])
        _window.removeFirst(first.length)
        return first.result
    }
}

/// Takes code units from the last to the first.
public struct _ReverseParser<Encoding: UnicodeCodec>: _UnicodeParser {
    var _window: [Encoding.CodeUnit] = []

    public init() {}

    public mutating func parseScalar<I: IteratorProtocol>(
        from input: inout I
    ) -> Unicode.ParseResult<Encoding.EncodedScalar>
    where I.Element == Encoding.CodeUnit {
        while _window.count < 4, let unit = input.next() { _window.insert(unit, at: 0) }
        var length = _window.count
        while Encoding._parseFirst(_window.suffix(length)).length != length { length -= 1 }
        defer { _window.removeLast(length) }
        return Encoding._parseFirst(_window.suffix(length)).result
    }
}

extension UnicodeCodec {
    public typealias EncodedScalar = _EncodedScalar<CodeUnit>
    public typealias ForwardParser = _ForwardParser<Self>
    public typealias ReverseParser = _ReverseParser<Self>

    static func _parseFirst(_ units: ArraySlice<CodeUnit>) -> (result: Unicode.ParseResult<EncodedScalar>, length: Int) {
        var decoder = Self()
        var iterator = units.makeIterator()
        let outcome = decoder.decode(&iterator)
        let length = iterator._position - units.startIndex - (decoder._holdsUnit ? 1 : 0)
        switch outcome {
        case .scalarValue: return (.valid(EncodedScalar(_units: Array(units.prefix(length)))), length)
        case .emptyInput: return (.emptyInput, 0)
        case .error: return (.error(length: length), length)
        }
    }

    public static var encodedReplacementCharacter: EncodedScalar { _units(of: "\u{FFFD}") }

    public static func decode(_ content: EncodedScalar) -> Unicode.Scalar {
        String(decoding: content, as: Self.self).unicodeScalars.first ?? "\u{FFFD}"
    }

    /// Gives `nil` for a scalar that the encoding lacks.
    public static func encode(_ content: Unicode.Scalar) -> EncodedScalar? {
        let units = _units(of: content)
        return decode(units) == content ? units : nil
    }

    public static func transcode<Source: UnicodeCodec>(
        _ content: Source.EncodedScalar, from source: Source.Type
    ) -> EncodedScalar? {
        encode(Source.decode(content))
    }

    static func _units(of scalar: Unicode.Scalar) -> EncodedScalar {
        var units = Array<CodeUnit>()
        encode(scalar) { (unit: CodeUnit) -> Void in units.append(unit) }
        return EncodedScalar(_units: units)
    }
}

extension Unicode.UTF32 {
    public typealias Parser = _ForwardParser<Unicode.UTF32>
}

extension Unicode.ASCII {
    public typealias Parser = _ForwardParser<Unicode.ASCII>
}

extension Unicode.UTF16 {
    /// Gives `nil` for invalid input that is not to be repaired.
    public static func transcodedLength<Input: IteratorProtocol, Source: UnicodeCodec>(
        of input: Input, decodedAs source: Source.Type, repairingIllFormedSequences: Bool
    ) -> (count: Int, isASCII: Bool)? where Source.CodeUnit == Input.Element {
        var text = String()
        let isValid = text._append(decoding: IteratorSequence<Input>(input), as: source)
        guard isValid || repairingIllFormedSequences else { return nil }
        return (count: text.utf16.count, isASCII: text.utf16.count == text.utf8.count)
    }
}
