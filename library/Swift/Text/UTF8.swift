// Scanning, decoding and validating UTF-8 in memory.

@_silgen_name("memchr")
func _findByte(_ bytes: UnsafePointer<UInt8>, _ byte: Int32, _ count: Int) -> UnsafePointer<UInt8>?

@_silgen_name("memmem")
func _findBytes(
    _ bytes: UnsafePointer<UInt8>, _ count: Int, _ pattern: UnsafePointer<UInt8>, _ patternCount: Int
) -> UnsafePointer<UInt8>?

@_silgen_name("strlen")
func _countBytesBeforeNUL(_ bytes: UnsafePointer<UInt8>) -> Int

@inline(never)
func _isASCII(_ bytes: UnsafePointer<UInt8>, _ count: Int) -> Bool {
    if count < 8 { return String(_smallBytes: bytes, count: count)._isSmallASCII }
    var seen: UInt64 = Builtin.loadUnaligned(bytes + (count &- 8))
    for index in 0..<count &>> 3 {
        let word: UInt64 = Builtin.loadUnaligned(bytes + index &* 8)
        seen |= word
    }
    return seen & _nonASCIIBits == 0
}

@_transparent
func _isContinuation(_ byte: UInt8) -> Bool { byte & 0xC0 == 0x80 }

/// The length of the scalar that starts with `byte`.
@inline(__always)
func _scalarLength(_ byte: UInt8) -> Int { byte < 0x80 ? 1 : Int(truncatingIfNeeded: Builtin.leadingZeros(~byte)) }

/// Whether `byte` may be at `position` in a scalar that starts with `lead`. The limits on the second byte rule out
/// overlong forms, surrogates and values above U+10FFFF.
func _canContinue(_ lead: UInt8, with byte: UInt8, at position: Int) -> Bool {
    if position > 1 { return _isContinuation(byte) }
    let least: UInt8 = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80
    let greatest: UInt8 = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF
    return byte >= least && byte <= greatest
}

func _isMultibyteLead(_ byte: UInt8) -> Bool { byte >= 0xC2 && byte <= 0xF4 }

/// How many bytes at `offset` belong to one scalar: positive if they are a whole valid one, and otherwise negated.
private func _measureScalar(_ bytes: UnsafePointer<UInt8>, _ count: Int, _ offset: Int) -> Int {
    let lead = bytes[offset]
    if lead < 0x80 { return 1 }
    guard _isMultibyteLead(lead) else { return -1 }
    let length = _scalarLength(lead)
    for taken in 1..<length {
        guard offset &+ taken < count, _canContinue(lead, with: bytes[offset &+ taken], at: taken) else {
            return -taken
        }
    }
    return length
}

/// The length of the longest prefix that is valid.
func _validUTF8Length(_ bytes: UnsafePointer<UInt8>, _ count: Int) -> Int {
    var offset = 0
    while offset < count {
        let length = _measureScalar(bytes, count, offset)
        if length < 0 { break }
        offset &+= length
    }
    return offset
}

extension String {
    /// Each invalid sequence becomes U+FFFD.
    @inline(never)
    package init(_repairing bytes: UnsafePointer<UInt8>, count: Int) {
        if _isASCII(bytes, count) {
            self.init(_ascii: bytes, count: count)
            return
        }
        self.init()
        var offset = 0
        while true {
            let length = _validUTF8Length(bytes + offset, count &- offset)
            _append(validUTF8: bytes + offset, count: length)
            offset &+= length
            if offset == count { return }
            append("\u{FFFD}")
            offset &-= _measureScalar(bytes, count, offset)
        }
    }

    @inline(__always)
    init(_scalar value: UInt32) {
        if value < 0x80 {
            self.init(_smallASCII: UInt64(value), 0, count: 1)
        } else {
            self.init(_multibyteScalar: value)
        }
    }

    @inline(never)
    init(_multibyteScalar value: UInt32) {
        let count = value < 0x800 ? 2 : value < 0x10000 ? 3 : 4
        var rest = UInt64(value)
        var bytes: UInt64 = 0
        for _ in 1..<count {
            bytes = (bytes | 0x80 | (rest & 0x3F)) &<< 8
            rest &>>= 6
        }
        let marker: UInt64 = (0xF00 &>> _word(count)) & 0xFF
        self.init(_smallUTF8: bytes | marker | rest, 0, count: count)
    }

    /// The scalar that starts at `offset`.
    @inline(__always)
    func _scalar(at offset: Int) -> UInt32 {
        let lead = _byte(at: offset)
        return lead < 0x80 ? UInt32(lead) : _multibyteScalar(at: offset)
    }

    @inline(never)
    func _multibyteScalar(at offset: Int) -> UInt32 {
        let lead = _byte(at: offset)
        let length = _scalarLength(lead)
        var value = UInt32(lead) & (0x7F &>> UInt32(truncatingIfNeeded: length))
        for position in 1..<length { value = value &<< 6 | UInt32(_byte(at: offset &+ position) & 0x3F) }
        return value
    }

    @inline(__always)
    package func _scalarEnd(from offset: Int) -> Int { offset &+ _scalarLength(_byte(at: offset)) }

    /// The start of the scalar that contains `offset`, which may also be the end of the string.
    @inline(__always)
    package func _scalarStart(at offset: Int) -> Int { _isKnownASCII ? offset : _findScalarStart(at: offset) }

    @inline(never)
    private func _findScalarStart(at offset: Int) -> Int {
        if offset >= _count { return offset }
        var start = offset
        while _isContinuation(_byte(at: start)) { start &-= 1 }
        return start
    }
}
