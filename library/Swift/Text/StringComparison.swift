// Equality, order and hashing of text, all by its NFC form.

extension String {
    @inline(__always)
    public static func == (a: String, b: String) -> Bool {
        if Builtin.and(a._low == b._low, a._bits == b._bits) { return true }
        if a._bits & b._bits >= _smallASCIITag { return false }
        return a._isEqual(to: b)
    }

    @inline(never)
    func _isEqual(to other: String) -> Bool {
        guard _isKnownASCII && other._isKnownASCII else { return _compare(other) == 0 }
        if _count != other._count { return false }
        if _isSmall || other._isSmall { return _compare(other) == 0 }
        return _commonPrefixLength(UnsafePointer<UInt8>(_largeBytes), UnsafePointer<UInt8>(other._largeBytes), _count)
            == _count
    }

    @inline(never)
    func _compare(_ other: String) -> Int { _compareSpans(self, other) }

    public static func < (a: String, b: String) -> Bool {
        guard a._bits & b._bits >= _smallASCIITag else { return a._compare(b) < 0 }
        // Swapping puts the first byte highest, and the count, which breaks ties, lowest.
        if a._low != b._low { return Builtin.byteSwap(a._low) < Builtin.byteSwap(b._low) }
        return Builtin.byteSwap(a._bits) < Builtin.byteSwap(b._bits)
    }

    @inline(__always)
    public func hash(into hasher: inout Hasher) {
        hasher._state = _isSmallASCII ? _hashWords(hasher._state, _low, _bits) : _hashSlowly(from: hasher._state)
    }

    @inline(never)
    func _hashSlowly(from state: UInt64) -> UInt64 { _hashSpan(self, state) }

    public static func ~= (pattern: String, value: Substring) -> Bool { pattern._substring == value }
}

extension Substring {
    public static func == (a: Substring, b: Substring) -> Bool {
        let isASCII = a._base._isKnownASCII && b._base._isKnownASCII
        if isASCII && a._end &- a._start != b._end &- b._start { return false }
        return a._compare(b) == 0
    }

    public static func < (a: Substring, b: Substring) -> Bool { a._compare(b) < 0 }

    public func hash(into hasher: inout Hasher) { hasher._state = _hash(from: hasher._state) }

    @inline(never)
    func _compare(_ other: Substring) -> Int { _compareSpans(self, other) }

    @inline(never)
    func _hash(from state: UInt64) -> UInt64 { _hashSpan(self, state) }
}

/// Negative, zero or positive.
@inline(__always)
private func _compareSpans<Span: _TextSpan>(_ a: Span, _ b: Span) -> Int {
    a._withUTF8 { (left: UnsafePointer<UInt8>, leftCount: Int) -> Int in
        b._withUTF8 { (right: UnsafePointer<UInt8>, rightCount: Int) -> Int in
            let offset = _commonPrefixLength(left, right, leftCount < rightCount ? leftCount : rightCount)
            guard
                (a._base._isKnownASCII || a._base._survivesNormalization(at: a._start &+ offset, a._end))
                    && (b._base._isKnownASCII || b._base._survivesNormalization(at: b._start &+ offset, b._end))
            else { return _compareNFC(UnsafeRawPointer(left), leftCount, UnsafeRawPointer(right), rightCount) }
            if offset == leftCount || offset == rightCount { return leftCount &- rightCount }
            return Int(left[offset]) &- Int(right[offset])
        }
    }
}

@inline(__always)
private func _hashSpan<Span: _TextSpan>(_ span: Span, _ state: UInt64) -> UInt64 {
    span._withUTF8 { (bytes: UnsafePointer<UInt8>, count: Int) -> UInt64 in
        if span._base._isKnownASCII || _isASCII(bytes, count) || _isNFC(UnsafeRawPointer(bytes), count) {
            return _hashBytes(state, bytes, count)
        }
        return span._substring._transformed(_TextForm.nfc)._hashSlowly(from: state)
    }
}

// Comparisons between a string and a substring.
extension StringProtocol {
    @_disfavoredOverload
    public static func == <Other: StringProtocol>(a: Self, b: Other) -> Bool { a._substring == b._substring }

    @_disfavoredOverload
    public static func != <Other: StringProtocol>(a: Self, b: Other) -> Bool { a._substring != b._substring }

    @_disfavoredOverload
    public static func < <Other: StringProtocol>(a: Self, b: Other) -> Bool { a._substring < b._substring }

    @_disfavoredOverload
    public static func > <Other: StringProtocol>(a: Self, b: Other) -> Bool { b._substring < a._substring }

    @_disfavoredOverload
    public static func <= <Other: StringProtocol>(a: Self, b: Other) -> Bool { !(b._substring < a._substring) }

    @_disfavoredOverload
    public static func >= <Other: StringProtocol>(a: Self, b: Other) -> Bool { !(a._substring < b._substring) }
}

@inline(__always)
private func _commonPrefixLength(_ left: UnsafePointer<UInt8>, _ right: UnsafePointer<UInt8>, _ count: Int) -> Int {
    var offset = 0
    if count < 8 {
        while offset < count && left[offset] == right[offset] { offset &+= 1 }
        return offset
    }
    while true {
        let mine: UInt64 = Builtin.loadUnaligned(left + offset)
        let theirs: UInt64 = Builtin.loadUnaligned(right + offset)
        if mine != theirs { return offset &+ (mine ^ theirs).trailingZeroBitCount &>> 3 }
        if offset == count &- 8 { return count }
        offset = Swift.min(offset &+ 8, count &- 8)
    }
}

extension String {
    /// Whether `offset` is the end, or in a scalar that NFC leaves alone because it and the next are plain.
    @inline(never)
    fileprivate func _survivesNormalization(at offset: Int, _ end: Int) -> Bool {
        if offset == end { return true }
        let start = _scalarStart(at: offset)
        let next = _scalarEnd(from: start)
        return _isPlainScalar(_scalar(at: start)) && (next == end || _isPlainScalar(_scalar(at: next)))
    }
}

/// The constant is not valid UTF-8, so the second factor is never zero.
@inline(__always)
private func _hashWords(_ state: UInt64, _ first: UInt64, _ second: UInt64) -> UInt64 {
    _foldedProduct(state ^ first, second ^ 0x5851_F42D_4C95_7F2D)
}

private func _hashBytes(_ seed: UInt64, _ bytes: UnsafePointer<UInt8>, _ count: Int) -> UInt64 {
    if count <= 15 {
        let small = String(_smallBytes: bytes, count: count)
        return _hashWords(seed, small._low, small._bits)
    }
    var state = seed &+ _word(count)
    var offset = 0
    while true {
        state = _hashWords(state, Builtin.loadUnaligned(bytes + offset), Builtin.loadUnaligned(bytes + (offset &+ 8)))
        if offset == count &- 16 { return state }
        offset = Swift.min(offset &+ 16, count &- 16)
    }
}
