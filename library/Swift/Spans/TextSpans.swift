// Spans of UTF-8. A short string has no address of its own, so these show a copy of the bytes.

extension String.UTF8View {
    public var span: Span<UInt8> { [UInt8](self).span }
}

extension Substring.UTF8View {
    public var span: Span<UInt8> { [UInt8](self).span }
}

extension StringProtocol {
    public var utf8Span: UTF8Span {
        UTF8Span(unchecked: [UInt8](utf8).span, isKnownASCII: utf8.allSatisfy { $0 < 0x80 })
    }
}

/// Bytes that are valid UTF-8.
public struct UTF8Span {
    public typealias UnicodeScalarIterator = _UTF8Cursor<Unicode.Scalar>
    public typealias CharacterIterator = _UTF8Cursor<Character>

    public let span: Span<UInt8>
    public private(set) var isKnownASCII: Bool
    public private(set) var isKnownNFC: Bool

    public init(unchecked codeUnits: Span<UInt8>, isKnownASCII: Bool = false) {
        span = codeUnits
        self.isKnownASCII = isKnownASCII
        isKnownNFC = isKnownASCII
    }

    public var count: Int { span.count }
    public var isEmpty: Bool { span.isEmpty }

    public mutating func checkForASCII() -> Bool {
        isKnownASCII = span.indices.allSatisfy { [span] in span[$0] < 0x80 }
        return isKnownASCII
    }

    public mutating func checkForNFC(quickCheck: Bool) -> Bool {
        isKnownNFC = span.withUnsafeBytes { bytes in bytes.baseAddress.map { _isNFC($0, bytes.count) } ?? true }
        return isKnownNFC
    }

    public func makeUnicodeScalarIterator() -> UnicodeScalarIterator { UnicodeScalarIterator(self) }
    public func makeCharacterIterator() -> CharacterIterator { CharacterIterator(self) }

    public func bytesEqual(to other: some Sequence<UInt8>) -> Bool {
        span.withUnsafeBufferPointer { $0.elementsEqual(other) }
    }
    public func unicodeScalarsEqual(to other: some Sequence<Unicode.Scalar>) -> Bool {
        _text.unicodeScalars.elementsEqual(other)
    }
    public func charactersEqual(to other: some Sequence<Character>) -> Bool { _text.elementsEqual(other) }
    public func isCanonicallyEquivalent(to other: UTF8Span) -> Bool { _text == other._text }
    public func isCanonicallyLessThan(_ other: UTF8Span) -> Bool { _text < other._text }

    func _part(_ bounds: Range<Int>) -> UTF8Span {
        UTF8Span(unchecked: span.extracting(bounds), isKnownASCII: isKnownASCII)
    }
    var _text: String { span.withUnsafeBufferPointer { String(decoding: $0, as: UTF8.self) } }
}

extension String {
    public init(copying codeUnits: UTF8Span) { self = codeUnits._text }
}

// MARK: Walking

/// A scalar or a character, as a run of UTF-8.
public protocol _UTF8Unit {
    init(_unit text: String)
    static func _boundary(after offset: Int, in bytes: UnsafeRawBufferPointer) -> Int
    static func _boundary(before offset: Int, in bytes: UnsafeRawBufferPointer) -> Int
}

extension Unicode.Scalar: _UTF8Unit {
    public init(_unit text: String) { self = text.unicodeScalars.first! }

    public static func _boundary(after offset: Int, in bytes: UnsafeRawBufferPointer) -> Int {
        offset + Swift.max(1, (~bytes[offset]).leadingZeroBitCount)
    }

    public static func _boundary(before offset: Int, in bytes: UnsafeRawBufferPointer) -> Int {
        bytes[..<offset].lastIndex { !UTF8.isContinuation($0) } ?? 0
    }
}

extension Character: _UTF8Unit {
    public init(_unit text: String) { self.init(text) }

    public static func _boundary(after offset: Int, in bytes: UnsafeRawBufferPointer) -> Int {
        _nextGraphemeBoundary(bytes.baseAddress!, bytes.count, offset)
    }

    public static func _boundary(before offset: Int, in bytes: UnsafeRawBufferPointer) -> Int {
        _previousGraphemeBoundary(bytes.baseAddress!, bytes.count, offset)
    }
}

/// A position between two units of a `UTF8Span`, which moves either way.
public struct _UTF8Cursor<Unit: _UTF8Unit> {
    public let codeUnits: UTF8Span
    public private(set) var currentCodeUnitOffset = 0

    public init(_ codeUnits: UTF8Span) { self.codeUnits = codeUnits }

    public func prefix() -> UTF8Span { codeUnits._part(0..<currentCodeUnitOffset) }
    public func suffix() -> UTF8Span { codeUnits._part(currentCodeUnitOffset..<codeUnits.count) }

    public mutating func next() -> Unit? {
        let start = currentCodeUnitOffset
        return skipForward() == 0 ? nil : Unit(_unit: codeUnits._part(start..<currentCodeUnitOffset)._text)
    }

    public mutating func previous() -> Unit? {
        let end = currentCodeUnitOffset
        return skipBack() == 0 ? nil : Unit(_unit: codeUnits._part(currentCodeUnitOffset..<end)._text)
    }

    // These return how many units they passed.

    public mutating func skipForward() -> Int {
        let offset = currentCodeUnitOffset
        if offset == codeUnits.count { return 0 }
        currentCodeUnitOffset = codeUnits.span.withUnsafeBytes { Unit._boundary(after: offset, in: $0) }
        return 1
    }

    public mutating func skipBack() -> Int {
        let offset = currentCodeUnitOffset
        if offset == 0 { return 0 }
        currentCodeUnitOffset = codeUnits.span.withUnsafeBytes { Unit._boundary(before: offset, in: $0) }
        return 1
    }

    public mutating func skipForward(by n: Int) -> Int {
        var passed = 0
        while passed < n, skipForward() == 1 { passed += 1 }
        return passed
    }

    public mutating func skipBack(by n: Int) -> Int {
        var passed = 0
        while passed < n, skipBack() == 1 { passed += 1 }
        return passed
    }

    public mutating func reset(toUnchecked offset: Int) { currentCodeUnitOffset = offset }

    public mutating func reset(roundingForwardsFrom offset: Int) {
        currentCodeUnitOffset = 0
        while currentCodeUnitOffset < offset, skipForward() == 1 {}
    }

    public mutating func reset(roundingBackwardsFrom offset: Int) {
        reset(roundingForwardsFrom: offset)
        if currentCodeUnitOffset > offset { _ = skipBack() }
    }
}
