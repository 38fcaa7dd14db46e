// How a string holds its UTF-8, and the operations that depend on that.

/// The bytes follow in the tail. A literal has capacity 0 and ends in a NUL. Any other has 16 spare bytes after
/// its capacity, so that a small string can be appended with two stores. All strings that share one have one count.
final class _StringStorage {
    var capacity: Int = 0

    static func allocate(capacity minimum: Int) -> _StringStorage {
        let capacity = (minimum + 15) & ~15
        let storage = Builtin.allocateWithTail(_StringStorage.self, capacity + 16)
        storage.capacity = capacity
        return storage
    }
}

/// A small string has up to 15 bytes in its two words, padded with zeros. Its last byte is `0x80`, plus `0x40` if
/// it is known to be ASCII, plus the count.
///
/// A large string has its count in `_low`, with the top bit set if it is known to be ASCII, and its storage in `_high`.
public struct String {
    var _low: UInt64
    var _high: _TaggedObject

    @_transparent
    init(_small low: UInt64, _ bits: UInt64) {
        _low = low
        _high = Builtin.taggedImmediate(bits)
    }

    @inline(__always)
    init(_storage storage: __owned _StringStorage, count: Int, isASCII: Bool) {
        _low = _word(count) | (isASCII ? _topBit : 0)
        _high = Builtin.castReference(storage)
    }
}

@_transparent var _topBit: UInt64 { 0x8000_0000_0000_0000 }
@_transparent var _smallASCIITag: UInt64 { 0xC000_0000_0000_0000 }
/// The bits of a small string's second word that hold text.
@_transparent var _smallTextMask: UInt64 { 0x00FF_FFFF_FFFF_FFFF }
/// The bits that are clear in eight ASCII bytes.
@_transparent var _nonASCIIBits: UInt64 { 0x8080_8080_8080_8080 }

@_transparent func _word(_ value: Int) -> UInt64 { Builtin.convert(value) }
@_transparent func _smallCount(_ bits: UInt64) -> Int { Builtin.convert(Builtin.shiftRight(bits, 56) & 15) }

@inline(__always)
private func _joinWords(_ low: UInt64, _ high: UInt64) -> UInt128 {
    let upper: UInt128 = Builtin.convert(high)
    return Builtin.or(Builtin.convert(low), Builtin.shiftLeft(upper, 64))
}

@inline(__always)
private func _storeWords(_ bytes: UnsafeMutablePointer<UInt8>, _ low: UInt64, _ high: UInt64) {
    Builtin.storeUnaligned(bytes, low)
    Builtin.storeUnaligned(bytes + 8, high)
}

// MARK: Reading

extension String {
    @_transparent var _bits: UInt64 { Builtin.taggedBits(_high) }
    @_transparent var _isSmall: Bool { _bits >= _topBit }
    @_transparent var _isSmallASCII: Bool { _bits >= _smallASCIITag }
    @_transparent var _storage: _StringStorage { Builtin.castReference(_high) }
    @_transparent var _largeBytes: UnsafeMutablePointer<UInt8> { Builtin.tail(_storage, UInt8.self) }
    @_transparent var _largeCount: Int { Builtin.convert(_low & 0x7FFF_FFFF_FFFF_FFFF) }

    /// The number of UTF-8 bytes.
    @inline(__always) package var _count: Int { _isSmall ? _smallCount(_bits) : _largeCount }

    /// May be false for text that is ASCII.
    @inline(__always) package var _isKnownASCII: Bool { _isSmall ? _isSmallASCII : _low >= _topBit }

    @inline(__always)
    package func _byte(at offset: Int) -> UInt8 {
        guard _isSmall else { return _largeBytes[offset] }
        return Builtin.convert(Builtin.shiftRight(offset < 8 ? _low : _bits, _word(offset &* 8) & 63))
    }

    /// The text of a small string as one number, first byte lowest.
    @inline(__always)
    var _smallText: UInt128 { _joinWords(_low, _bits & _smallTextMask) }

    /// Calls `body` with the bytes and their count. Those of a small string are followed by a NUL.
    @inline(__always)
    package func _withUTF8<R>(_ body: (UnsafePointer<UInt8>, Int) throws -> R) rethrows -> R {
        var buffer: UInt128 = 0
        return try _withUTF8(spillingTo: &buffer, body)
    }

    @inline(__always)
    private func _withUTF8<R>(
        spillingTo buffer: inout UInt128, _ body: (UnsafePointer<UInt8>, Int) throws -> R
    ) rethrows -> R {
        var bytes: UnsafeMutablePointer<UInt8> = Builtin.convert(Builtin.address(&buffer))
        if _isSmall { _storeWords(bytes, _low, _bits & _smallTextMask) } else { bytes = _largeBytes }
        return try body(UnsafePointer<UInt8>(bytes), _count)
    }

    /// A string of the bytes in `start..<end`.
    @inline(never)
    func _copy(_ start: Int, _ end: Int) -> String {
        let count = end &- start
        if count == _count { return self }
        guard _isSmall else {
            let bytes = UnsafePointer<UInt8>(_largeBytes + start)
            return count > 15 && _isKnownASCII
                ? String(_ascii: bytes, count: count) : String(_validUTF8: bytes, count: count)
        }
        let shifted: UInt128 = Builtin.shiftRight(_smallText, Builtin.convert(start &* 8))
        let mask: UInt128 = Builtin.shiftLeft(1, Builtin.convert(count &* 8)) &- 1
        return String(_smallText: shifted & mask, count: count)
    }
}

// MARK: Making

extension String {
    @_transparent
    public init() { self.init(_small: 0, _smallASCIITag) }

    @inline(__always)
    package init(_smallASCII low: UInt64, _ high: UInt64, count: Int) {
        self.init(_small: low, high | _smallASCIITag | Builtin.shiftLeft(_word(count), 56))
    }

    @inline(__always)
    init(_smallUTF8 low: UInt64, _ high: UInt64, count: Int) {
        let tag = (low | high) & _nonASCIIBits == 0 ? _smallASCIITag : _topBit
        self.init(_small: low, high | tag | Builtin.shiftLeft(_word(count), 56))
    }

    @inline(__always)
    init(_smallText text: UInt128, count: Int) {
        self.init(_smallUTF8: Builtin.convert(text), Builtin.convert(Builtin.shiftRight(text, 64)), count: count)
    }

    /// Up to 15 bytes, read with overlapping loads that stay within them.
    @inline(__always)
    init(_smallBytes bytes: UnsafePointer<UInt8>, count: Int) {
        var low: UInt64 = 0
        var high: UInt64 = 0
        if count >= 8 {
            low = Builtin.loadUnaligned(bytes)
            let last: UInt64 = Builtin.loadUnaligned(bytes + (count &- 8))
            high = (last &>> 8) &>> _word((15 &- count) &* 8)
        } else if count >= 4 {
            let first: UInt32 = Builtin.loadUnaligned(bytes)
            let last: UInt32 = Builtin.loadUnaligned(bytes + (count &- 4))
            low = UInt64(first) | UInt64(last) &<< _word((count &- 4) &* 8)
        } else if count > 0 {
            let middle: UInt64 = UInt64(bytes[count &>> 1]) &<< _word((count &>> 1) &* 8)
            let last: UInt64 = UInt64(bytes[count &- 1]) &<< _word((count &- 1) &* 8)
            low = UInt64(bytes[0]) | middle | last
        }
        self.init(_smallUTF8: low, high, count: count)
    }

    package init(_ascii bytes: UnsafePointer<UInt8>, count: Int) {
        self.init(_bytes: bytes, count: count, isASCII: true)
    }

    package init(_validUTF8 bytes: UnsafePointer<UInt8>, count: Int) {
        self.init(_bytes: bytes, count: count, isASCII: count > 15 && _isASCII(bytes, count))
    }

    @inline(never)
    init(_bytes bytes: UnsafePointer<UInt8>, count: Int, isASCII: Bool) {
        if count <= 15 {
            self.init(_smallBytes: bytes, count: count)
        } else {
            self.init(_storage: _StringStorage.allocate(capacity: count), count: count, isASCII: isASCII)
            Builtin.moveBytes(_largeBytes, bytes, count)
        }
    }
}

// MARK: Changing

extension String {
    public mutating func append(_ other: String) {
        if other._isSmall { _append(small: other._low, other._bits) } else { _append(other, 0, other._largeCount) }
    }

    /// The common cases call nothing, so this needs no stack frame.
    @inline(never)
    mutating func _append(small low: UInt64, _ bits: UInt64) {
        let extra = _smallCount(bits)
        if _isSmall {
            let count = _smallCount(_bits)
            guard count &+ extra <= 15 else { return _growAndAppend(small: low, bits) }
            let text =
                _smallText | Builtin.shiftLeft(_joinWords(low, bits & _smallTextMask), Builtin.convert(count &* 8))
            let tag = (_bits & bits & _smallASCIITag) | Builtin.shiftLeft(_word(count &+ extra), 56)
            // A small string owns nothing, so it can be overwritten without being destroyed.
            let joined = String(_small: Builtin.convert(text), tag | Builtin.convert(Builtin.shiftRight(text, 64)))
            Builtin.initialize(Builtin.address(&self), joined)
        } else if Builtin.isUnique(&_high) && extra <= _storage.capacity &- _largeCount {
            _storeWords(_takeRoom(extra, isASCII: bits >= _smallASCIITag), low, bits)
        } else {
            _growAndAppend(small: low, bits)
        }
    }

    @inline(never)
    private mutating func _growAndAppend(small low: UInt64, _ bits: UInt64) {
        let extra = _smallCount(bits)
        if extra > 0 { _storeWords(_extend(by: extra, isASCII: bits >= _smallASCIITag), low, bits) }
    }

    /// Appends the bytes of `other` in `start..<end`.
    @inline(never)
    mutating func _append(_ other: String, _ start: Int, _ end: Int) {
        let extra = end &- start
        if extra <= 15 {
            let piece =
                other._isSmall
                ? other._copy(start, end)
                : String(_smallBytes: UnsafePointer<UInt8>(other._largeBytes + start), count: extra)
            _append(small: piece._low, piece._bits)
        } else {
            let bytes = UnsafePointer<UInt8>(other._largeBytes + start)
            Builtin.moveBytes(_extend(by: extra, isASCII: other._isKnownASCII || _isASCII(bytes, extra)), bytes, extra)
        }
    }

    @inline(never)
    package mutating func _append(validUTF8 bytes: UnsafePointer<UInt8>, count: Int) {
        if count <= 15 {
            append(String(_smallBytes: bytes, count: count))
        } else {
            Builtin.moveBytes(_extend(by: count, isASCII: _isASCII(bytes, count)), bytes, count)
        }
    }

    @inline(__always)
    mutating func _append(ascii byte: UInt8) {
        if Builtin.isUnique(&_high) && _largeCount < _storage.capacity {
            _largeBytes[_largeCount] = byte
            _low &+= 1
        } else {
            _append(small: UInt64(byte), 0xC100_0000_0000_0000)
        }
    }

    /// Makes the string large and `extra` bytes longer, and returns the address of those bytes.
    @inline(__always)
    mutating func _extend(by extra: Int, isASCII: Bool) -> UnsafeMutablePointer<UInt8> {
        let isUnique = Builtin.isUnique(&_high)
        if Builtin.expect(!isUnique, false) || Builtin.expect(extra > _storage.capacity &- _largeCount, false) {
            _reallocate(capacity: isUnique ? Swift.max(_count + extra, _storage.capacity &* 2) : _count + extra + 16)
        }
        return _takeRoom(extra, isASCII: isASCII)
    }

    @inline(__always)
    private mutating func _takeRoom(_ extra: Int, isASCII: Bool) -> UnsafeMutablePointer<UInt8> {
        let end = _largeBytes + _largeCount
        _low &+= _word(extra)
        if !isASCII { _low &= ~_topBit }
        return end
    }

    @inline(never)
    mutating func _reallocate(capacity: Int) {
        let result = String(
            _storage: _StringStorage.allocate(capacity: capacity), count: _count, isASCII: _isKnownASCII)
        if _isSmall {
            _storeWords(result._largeBytes, _low, _bits)
        } else {
            Builtin.moveBytes(result._largeBytes, _largeBytes, _largeCount)
        }
        self = result
    }

    public mutating func reserveCapacity(_ n: Int) {
        if n <= 15 || (Builtin.isUnique(&_high) && n <= _storage.capacity) { return }
        _reallocate(capacity: Swift.max(n, _count))
    }

    /// Replaces the bytes in `start..<end`.
    @inline(never)
    mutating func _replace(_ start: Int, _ end: Int, with text: String) {
        let count = _count
        let length = text._count
        let newCount = count &- (end &- start) &+ length
        if Builtin.isUnique(&_high) && newCount <= _storage.capacity {
            let gap = _largeBytes + start
            Builtin.moveBytes(gap + length, _largeBytes + end, count &- end)
            text._withUTF8 { (bytes: UnsafePointer<UInt8>, _: Int) -> Void in Builtin.moveBytes(gap, bytes, length) }
            _low = _word(newCount) | (text._isKnownASCII ? _low & _topBit : 0)
        } else {
            var result = String()
            result.reserveCapacity(newCount > 15 && newCount > count ? newCount + newCount / 2 : newCount)
            result._append(self, 0, start)
            result.append(text)
            result._append(self, end, count)
            self = result
        }
    }
}
