// Looking for text within text. Matches are always whole characters.

extension StringProtocol {
    public func hasPrefix<Prefix: StringProtocol>(_ prefix: Prefix) -> Bool { _substring._hasPrefix(prefix._substring) }
    public func hasSuffix<Suffix: StringProtocol>(_ suffix: Suffix) -> Bool { _substring._hasSuffix(suffix._substring) }

    public func _firstRange<Pattern: Collection>(
        of pattern: Pattern, from start: String.Index, _ areEqual: (Character, Character) -> Bool
    ) -> Range<String.Index>? where Pattern.Element == Character {
        _substring._find(String(_characters: pattern), from: start)
    }
}

extension Substring {
    /// Whether this text occurs in `other` exactly where its bytes do. A CR or an LF at its edge could be half of a character.
    func _matchesByBytes(in other: Substring) -> Bool {
        _base._isKnownASCII && other._base._isKnownASCII && _start < _end
            && _base._byte(at: _start) != 0x0A && _base._byte(at: _end &- 1) != 0x0D
    }

    @inline(never)
    func _hasPrefix(_ prefix: Substring) -> Bool {
        guard prefix._matchesByBytes(in: self) else { return starts(with: prefix) }
        let length = prefix._end &- prefix._start
        return length <= _end &- _start && _base._byte(at: _start) == prefix._base._byte(at: prefix._start)
            && Substring(_base: _base, _start: _start, _end: _start &+ length) == prefix
    }

    @inline(never)
    func _hasSuffix(_ suffix: Substring) -> Bool {
        guard suffix._matchesByBytes(in: self) else { return self.suffix(suffix.count) == suffix }
        let length = suffix._end &- suffix._start
        return length <= _end &- _start && Substring(_base: _base, _start: _end &- length, _end: _end) == suffix
    }

    @inline(never)
    func _find(_ pattern: String, from start: String.Index) -> Range<String.Index>? {
        guard pattern._substring._matchesByBytes(in: self) else {
            return _scan(for: pattern, from: start) { (a: Character, b: Character) -> Bool in a == b }
        }
        let offset = _offset(ofBytes: pattern, from: start._offset)
        if offset < 0 { return nil }
        return Range<String.Index>(
            _unchecked: String.Index(_character: offset), String.Index(_character: offset &+ pattern._count))
    }

    /// Where the bytes of `pattern` next occur, or -1.
    package func _offset(ofBytes pattern: String, from start: Int) -> Int {
        _base._withUTF8 { (bytes: UnsafePointer<UInt8>, _: Int) -> Int in
            pattern._withUTF8 { (wanted: UnsafePointer<UInt8>, length: Int) -> Int in
                guard let found = _findBytes(bytes + start, _end &- start, wanted, length) else { return -1 }
                return bytes.distance(to: found)
            }
        }
    }
}
