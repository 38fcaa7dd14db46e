// Finding the boundaries of characters. Common text is decided here, and the rest by the runtime's tables.
//
// Offsets count bytes. `start` and `end` are the bounds of a substring, outside which nothing is looked at.

/// Whether the scalar is in NFC by itself and always has a boundary between it and another plain scalar.
@inline(__always)
func _isPlainScalar(_ value: UInt32) -> Bool { value < 0x300 ? value != 0x0D : _isInPlainBlock(value) }

@inline(never)
private func _isInPlainBlock(_ value: UInt32) -> Bool {
    switch value {
    case 0x388...0x482, 0x5D0...0x5EA, 0x621...0x64A: return true  // Greek, Cyrillic, Hebrew and Arabic
    case 0x2010...0x2027, 0x20A0...0x20C0, 0x2190...0x2328, 0x232B...0x27FF: return true  // Punctuation and symbols
    case 0x3000...0x3029, 0x3041...0x3096, 0x30A1...0x30FC, 0xFF01...0xFF5E: return true  // Kana and wide forms
    case 0x3400...0x9FFF, 0xAC00...0xD7A3: return true  // Ideographs and Hangul syllables
    case 0x1F300...0x1F3FA, 0x1F400...0x1FAFF: return true  // Emoji
    default: return false
    }
}

extension String {
    @inline(__always)
    func _isLoneASCII(_ byte: UInt8) -> Bool { Builtin.expect(Builtin.and(_isKnownASCII, byte != 0x0D), true) }

    /// The end of the character that starts at `offset`.
    @inline(__always)
    package func _characterEnd(from offset: Int, _ end: Int) -> Int {
        _isLoneASCII(_byte(at: offset)) ? offset &+ 1 : _findCharacterEnd(from: offset, end)
    }

    /// The character that starts at `offset`, which then moves to its end.
    @inline(__always)
    func _readCharacter(at offset: inout Int, _ end: Int) -> Character {
        let byte = _byte(at: offset)
        if _isLoneASCII(byte) {
            offset &+= 1
            return Character(_normalScalar: UInt32(byte))
        }
        let start = offset
        offset = _findCharacterEnd(from: start, end)
        // An index of another view may point at the last byte of a scalar.
        let isOneByte = Builtin.and(offset == start &+ 1, byte < 0x80)
        return isOneByte ? Character(_normalScalar: UInt32(byte)) : Character(_in: self, start, offset)
    }

    @inline(never)
    func _findCharacterEnd(from offset: Int, _ end: Int) -> Int {
        let byte = _byte(at: offset)
        let next = offset &+ 1
        // Nothing below U+0300, which is `CC 80`, joins the scalar before it.
        if byte < 0x80 && byte != 0x0D && (next >= end || _byte(at: next) < 0xCC) { return next }
        return _findClusterEnd(from: offset, end)
    }

    @inline(never)
    private func _findClusterEnd(from offset: Int, _ end: Int) -> Int {
        // An index that was made for another string can point anywhere.
        let start = _scalarStart(at: offset)
        let next = _scalarEnd(from: start)
        if next < end && _byte(at: start) == 0x0D { return _byte(at: next) == 0x0A ? next &+ 1 : next }
        if next >= end || (_isPlainScalar(_scalar(at: start)) && _isPlainScalar(_scalar(at: next))) { return next }
        return _withUTF8 { (bytes: UnsafePointer<UInt8>, _: Int) -> Int in
            start &+ _nextGraphemeBoundary(UnsafeRawPointer(bytes + start), end &- start, 0)
        }
    }

    /// The start of the character that ends at `offset`.
    @inline(__always)
    package func _characterStart(before offset: Int, _ start: Int) -> Int {
        _isKnownASCII && _byte(at: offset &- 1) != 0x0A ? offset &- 1 : _findCharacterStart(before: offset, start)
    }

    @inline(never)
    func _findCharacterStart(before offset: Int, _ start: Int) -> Int {
        let last = _scalarStart(at: offset &- 1)
        if last <= start { return last }
        if _isPlainScalar(_scalar(at: last)) && _isPlainScalar(_scalar(at: _scalarStart(at: last &- 1))) { return last }
        let length = _scalarEnd(from: last) &- start
        return _withUTF8 { (bytes: UnsafePointer<UInt8>, _: Int) -> Int in
            start &+ _previousGraphemeBoundary(UnsafeRawPointer(bytes + start), length, length)
        }
    }

    /// The start of the character that contains `offset`.
    @inline(never)
    func _characterStart(containing offset: Int, _ start: Int, _ end: Int) -> Int {
        offset >= end ? offset : _characterStart(before: offset &+ 1, start)
    }

    /// Whether every byte in the range is a character, given that it starts and ends on boundaries.
    func _hasOneBytePerCharacter(_ start: Int, _ end: Int) -> Bool {
        _isKnownASCII && _withUTF8 { (bytes: UnsafePointer<UInt8>, _: Int) -> Bool in
            _findByte(bytes + start, 0x0D, end &- start) == nil
        }
    }

    @inline(never)
    func _countCharacters(_ start: Int, _ end: Int) -> Int {
        if _isSmallASCII && !_hasCarriageReturn(_low) && !_hasCarriageReturn(_bits) { return end &- start }
        if _hasOneBytePerCharacter(start, end) { return end &- start }
        var offset = start
        var count = 0
        while offset < end {
            // Eight ASCII bytes without a CR settle that the first seven are characters.
            if !_isSmall && offset &+ 8 <= end {
                let word: UInt64 = Builtin.loadUnaligned(_largeBytes + offset)
                if word & _nonASCIIBits == 0 && !_hasCarriageReturn(word) {
                    offset &+= 7
                    count &+= 7
                    continue
                }
            }
            offset = _characterEnd(from: offset, end)
            count &+= 1
        }
        return count
    }

    /// The boundary `distance` characters from the one at `offset`, or -1 if that is out of bounds.
    @inline(never)
    func _characterOffset(_ offset: Int, by distance: Int, _ start: Int, _ end: Int) -> Int {
        if distance > end &- offset || distance < start &- offset { return -1 }
        var position = offset
        if distance >= 0 {
            if distance > 4 && _hasOneBytePerCharacter(offset, offset &+ distance) { return offset &+ distance }
            for _ in 0..<distance {
                if position >= end { return -1 }
                position = _characterEnd(from: position, end)
            }
        } else {
            let lookBehind = Swift.max(start, offset &+ distance &- 1)
            if distance < -4 && _hasOneBytePerCharacter(lookBehind, offset) { return offset &+ distance }
            for _ in distance..<0 {
                if position <= start { return -1 }
                position = _characterStart(before: position, start)
            }
        }
        return position
    }
}

/// Whether any of the eight bytes is a CR: subtracting one borrows only from a byte that the XOR made zero.
@inline(__always)
private func _hasCarriageReturn(_ word: UInt64) -> Bool {
    let difference = word ^ 0x0D0D_0D0D_0D0D_0D0D
    return (difference &- 0x0101_0101_0101_0101) & ~difference & _nonASCIIBits != 0
}
