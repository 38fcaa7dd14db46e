// Spans of UTF-8. A short string has no address of its own, so these show a copy of the bytes.

extension String.UTF8View {
    public var span: Span<UInt8> { [UInt8](self).span }
}

extension Substring.UTF8View {
    public var span: Span<UInt8> { [UInt8](self).span }
}

extension StringProtocol {
    public var utf8Span: UTF8Span { UTF8Span(unchecked: [UInt8](utf8).span, isKnownASCII: utf8.allSatisfy { $0 < 0x80 }) }
}

/// Bytes that are valid UTF-8.
public struct UTF8Span {
    public let span: Span<UInt8>
    public private(set) var isKnownASCII: Bool

    public init(unchecked codeUnits: Span<UInt8>, isKnownASCII: Bool = false) {
        span = codeUnits
        self.isKnownASCII = isKnownASCII
    }

    public var count: Int { span.count }
    public var isEmpty: Bool { span.isEmpty }

    public mutating func checkForASCII() -> Bool {
        isKnownASCII = span.indices.allSatisfy { [span] in span[$0] < 0x80 }
        return isKnownASCII
    }

    public func bytesEqual(to other: some Sequence<UInt8>) -> Bool { span.withUnsafeBufferPointer { $0.elementsEqual(other) } }
    public func unicodeScalarsEqual(to other: some Sequence<Unicode.Scalar>) -> Bool { _text.unicodeScalars.elementsEqual(other) }
    public func charactersEqual(to other: some Sequence<Character>) -> Bool { _text.elementsEqual(other) }
    public func isCanonicallyEquivalent(to other: UTF8Span) -> Bool { _text == other._text }
    public func isCanonicallyLessThan(_ other: UTF8Span) -> Bool { _text < other._text }

    var _text: String { span.withUnsafeBufferPointer { String(decoding: $0, as: UTF8.self) } }
}

extension String {
    public init(copying codeUnits: UTF8Span) { self = codeUnits._text }
}
