// One grapheme cluster.

/// A character is two plain words, so it costs no reference counting, and comparing or hashing it looks at one.
/// Clusters that are not a single scalar in NFC are interned, and stay in memory once for the rest of the run.
public struct Character: @unchecked Sendable {
    /// The same for canonically equivalent characters: the NFC form if that is one scalar, and otherwise
    /// the address of the interned NFC form with the top bit set.
    let _key: UInt64
    /// The interned text, or address 1 if the text is the scalar `_key`.
    let _spelling: UnsafePointer<Int>

    @_transparent
    init(_normalScalar value: UInt32) {
        _key = Builtin.convert(value)
        _spelling = Builtin.convert(1 as Int)
    }

    /// The bytes of `text` in `start..<end`, which are one cluster.
    @inline(never)
    init(_in text: String, _ start: Int, _ end: Int) {
        let scalarStart = text._scalarStart(at: start)
        let first = text._scalar(at: scalarStart)
        let isOneScalar = text._scalarEnd(from: scalarStart) >= end
        if isOneScalar && (first < 0x300 || _isPlainScalar(first)) {
            self.init(_normalScalar: first)
        } else {
            self.init(_cluster: text._copy(scalarStart, end), isOneScalar: isOneScalar)
        }
    }

    private init(_cluster text: String, isOneScalar: Bool) {
        let isNormal = text._withUTF8 { (bytes: UnsafePointer<UInt8>, count: Int) -> Bool in
            _isNFC(UnsafeRawPointer(bytes), count)
        }
        let normal = isNormal ? text : text._substring._transformed(_TextForm.nfc)
        _spelling = isNormal && isOneScalar ? Builtin.convert(1 as Int) : text._interned
        if normal._scalarEnd(from: 0) == normal._count {
            _key = UInt64(normal._scalar(at: 0))
        } else {
            let address: UInt64 = Builtin.convert(isNormal ? _spelling : normal._interned)
            _key = address | _topBit
        }
    }

    @inline(__always)
    public init(_ scalar: Unicode.Scalar) {
        if scalar.value < 0x300 { self.init(_normalScalar: scalar.value) } else { self.init(_whole: String(scalar)) }
    }

    public init(_ text: String) {
        Builtin.trapIf(text.isEmpty, "Can't form a Character from an empty String")
        Builtin.trapIf(
            text._characterEnd(from: 0, text._count) != text._count,
            "Can't form a Character from a String containing more than one extended grapheme cluster")
        self.init(_builtinLiteral: text)
    }

    @inline(never)
    init(_whole text: String) { self.init(_in: text, 0, text._count) }

    @_transparent
    var _isNormalScalar: Bool { Builtin.equal(Builtin.convert(_spelling), 1 as Int) }

    @_transparent
    var _isASCIIScalar: Bool { Builtin.and(_key < 0x80, _isNormalScalar) }

    @inline(__always)
    var _string: String { _isASCIIScalar ? String(_smallASCII: _key, 0, count: 1) : _nonASCIIString }

    @inline(never)
    var _nonASCIIString: String {
        if _isNormalScalar { return String(_scalar: UInt32(truncatingIfNeeded: _key)) }
        return String(_validUTF8: Builtin.convert(_spelling + 1), count: _spelling.pointee)
    }

    public typealias UTF8View = String.UTF8View
    public typealias UTF16View = String.UTF16View
    public typealias UnicodeScalarView = String.UnicodeScalarView

    public var utf8: String.UTF8View { _string.utf8 }
    public var utf16: String.UTF16View { _string.utf16 }
    public var unicodeScalars: String.UnicodeScalarView { _string.unicodeScalars }

    public func lowercased() -> String { _string.lowercased() }
    public func uppercased() -> String { _string.uppercased() }
}

extension String {
    fileprivate var _interned: UnsafePointer<Int> {
        _withUTF8 { (bytes: UnsafePointer<UInt8>, count: Int) -> UnsafePointer<Int> in
            _intern(UnsafeRawPointer(bytes), count)
        }
    }
}

extension Character: _ExpressibleByBuiltinStringLiteral, ExpressibleByExtendedGraphemeClusterLiteral {
    public typealias ExtendedGraphemeClusterLiteralType = Character
    public typealias UnicodeScalarLiteralType = Character

    @_transparent
    public init(_builtinLiteral text: String) {
        if text._bits == 0xC100_0000_0000_0000 {
            self.init(_normalScalar: Builtin.convert(text._low))
        } else {
            self.init(_whole: text)
        }
    }

    @_transparent
    public init(extendedGraphemeClusterLiteral value: Character) { self = value }
}

extension Character: Hashable, Comparable {
    @_transparent
    public static func == (a: Character, b: Character) -> Bool { a._key == b._key }

    @inline(__always)
    public static func < (a: Character, b: Character) -> Bool {
        Builtin.expect(a._key | b._key < _topBit, true) ? a._key < b._key : a._isLess(than: b)
    }

    @inline(never)
    func _isLess(than other: Character) -> Bool { _string < other._string }

    @inline(__always)
    public func hash(into hasher: inout Hasher) { hasher._combine(_key, byteCount: 8) }
}

extension Character: LosslessStringConvertible, CustomDebugStringConvertible, TextOutputStreamable {
    public var description: String { _string }
    public var debugDescription: String { _string.debugDescription }

    public func write<Target: TextOutputStream>(to target: inout Target) { target.write(_string) }
}
