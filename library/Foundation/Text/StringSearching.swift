// Finding and replacing text, with options.

/// Looks for one needle. Positions are byte offsets. A match is made of whole characters, except that a CR and
/// an LF count apart, or of whole scalars if it is literal.
private struct _TextSearch {
    let text: Substring
    let options: String.CompareOptions
    let wanted: String
    let isByBytes: Bool

    init(_ text: Substring, _ needle: Substring, _ options: String.CompareOptions) {
        self.text = text
        self.options = options
        wanted = needle.folded(options)
        // ASCII has one spelling, so its bytes find every place where it might match.
        let isExact = options == .literal || (options.isEmpty && (text._base._isKnownASCII || wanted._isKnownASCII))
        isByBytes = isExact && !wanted.isEmpty
    }

    /// Also true at the end.
    func isASCII(at offset: Int) -> Bool { offset >= text._end || text._base._byte(at: offset) < 0x80 }

    func end(ofUnit offset: Int) -> Int {
        if isASCII(at: offset) && isASCII(at: offset + 1) { return offset + 1 }
        let isOneScalar = options.contains(.literal) || text._base._byte(at: offset) == 0x0D
        return isOneScalar ? text._base._scalarEnd(from: offset) : text._base._characterEnd(from: offset, text._end)
    }

    func start(ofUnitBefore offset: Int) -> Int {
        let isOneScalar = options.contains(.literal) || text._base._byte(at: offset - 1) == 0x0A
        return isOneScalar
            ? text._base._scalarStart(at: offset - 1) : text._base._characterStart(before: offset, text._start)
    }

    func match(at start: Int, limit: Int) -> Range<Int>? {
        var position = start
        var matched = 0
        while matched < wanted._count {
            if position >= limit { return nil }
            let next = end(ofUnit: position)
            if next == position + 1 {
                let byte = text._base._byte(at: position)
                guard
                    wanted._byte(at: matched)
                        == (options.contains(.caseInsensitive) && byte &- 0x41 < 26 ? byte | 0x20 : byte)
                else { return nil }
                matched += 1
            } else {
                for byte in text._bytes(position, next).folded(options).utf8 {
                    guard matched < wanted._count, wanted._byte(at: matched) == byte else { return nil }
                    matched += 1
                }
            }
            position = next
        }
        return position > start ? start..<position : nil
    }

    /// Searches `lower..<upper` in the direction that the options give.
    func find(_ lower: Int, _ upper: Int) -> Range<Int>? {
        if isByBytes {
            var offset = text._offset(ofBytes: wanted, from: lower)
            // A mark may follow and change the last character.
            while offset >= 0, !isASCII(at: offset + wanted._count), match(at: offset, limit: upper) == nil {
                offset = text._offset(ofBytes: wanted, from: offset + 1)
            }
            return offset < 0 ? nil : offset..<offset + wanted._count
        }
        if options.contains(.backwards) {
            var position = upper
            while position > lower {
                position = start(ofUnitBefore: position)
                if let found = match(at: position, limit: upper) {
                    return options.contains(.anchored) && found.upperBound != upper ? nil : found
                }
            }
        } else {
            var position = lower
            while position < upper {
                let found = match(at: position, limit: upper)
                if found != nil || options.contains(.anchored) { return found }
                position = end(ofUnit: position)
            }
        }
        return nil
    }

    /// In the order of the text.
    func findAll() -> [Range<Int>] {
        var all = Array<Range<Int>>()
        var (lower, upper) = (text._start, text._end)
        while let found = find(lower, upper) {
            all.append(found)
            if options.contains(.anchored) { break }
            if options.contains(.backwards) { upper = found.lowerBound } else { lower = found.upperBound }
        }
        if options.contains(.backwards) { all.reverse() }
        return all
    }
}

extension Range where Bound == Int {
    var stringIndices: Range<String.Index> { String.Index(_offset: lowerBound)..<String.Index(_offset: upperBound) }
}

extension Substring {
    /// The needle is plain text, whatever the options say.
    func search(_ needle: Substring, _ options: String.CompareOptions) -> Range<String.Index>? {
        _TextSearch(self, needle, options).find(_start, _end)?.stringIndices
    }

    /// This text, with each of the ranges replaced by the text for its position in the list.
    func replacing(_ ranges: [Range<Int>], by replacement: (Int) -> String) -> String {
        var result = String()
        var position = _start
        for (number, range) in ranges.enumerated() {
            result.append(contentsOf: _bytes(position, range.lowerBound))
            result.append(replacement(number))
            position = range.upperBound
        }
        result.append(contentsOf: _bytes(position, _end))
        return result
    }

    /// The captures of each match, or none if the pattern is invalid.
    fileprivate func matches(ofPattern pattern: String, _ options: String.CompareOptions, limit: Int) -> [[Range<Int>?]]
    {
        var dialect = _RegexOptions.icu
        dialect.ignoresCase = options.contains(.caseInsensitive)
        return (try? _RegexProgram(pattern, dialect))?.matches(
            in: self, options.contains(.anchored) ? .anchored : [], limit: limit) ?? []
    }

    /// Also gives the number of replacements.
    func replacingAll(
        _ target: Substring, with replacement: String, _ options: String.CompareOptions, within searched: Substring
    ) -> (text: String, count: Int) {
        guard options.contains(.regularExpression) else {
            let found = _TextSearch(searched, target, options).findAll()
            return (replacing(found) { (_: Int) -> String in replacement }, found.count)
        }
        let found = searched.matches(ofPattern: String(target), options, limit: Int.max)
        return (replacing(matches: found, template: replacement), found.count)
    }
}

extension StringProtocol {
    public func range<T: StringProtocol>(
        of needle: T, options: String.CompareOptions, range: Range<String.Index>? = nil, locale: Locale? = nil
    ) -> Range<String.Index>? {
        let text = part(range)
        if options.contains(.regularExpression) {
            return text.matches(ofPattern: String(needle), options, limit: 1).first?[0]?.stringIndices
        }
        return text.search(needle._substring, options)
    }

    // The forms without options leave the engine for regular expressions out of the program.

    public func range<T: StringProtocol>(of needle: T, range: Range<String.Index>? = nil) -> Range<String.Index>? {
        part(range).search(needle._substring, [])
    }

    public func replacingOccurrences<Target: StringProtocol, Replacement: StringProtocol>(
        of target: Target, with replacement: Replacement
    ) -> String {
        let new = String(replacement)
        return _substring.replacing(_TextSearch(_substring, target._substring, []).findAll()) { _ in new }
    }

    /// Unlike the standard library's, this never finds an empty string.
    public func contains<T: StringProtocol>(_ other: T) -> Bool {
        _TextSearch(_substring, other._substring, []).find(_start, _end) != nil
    }

    public func localizedCaseInsensitiveContains<T: StringProtocol>(_ other: T) -> Bool {
        _substring.search(other._substring, .caseInsensitive) != nil
    }

    public func localizedStandardRange<T: StringProtocol>(of other: T) -> Range<String.Index>? {
        _substring.search(other._substring, [.caseInsensitive, .diacriticInsensitive])
    }

    public func localizedStandardContains<T: StringProtocol>(_ other: T) -> Bool {
        localizedStandardRange(of: other) != nil
    }

    public func rangeOfCharacter(
        from set: CharacterSet, options: String.CompareOptions = [], range: Range<String.Index>? = nil
    ) -> Range<String.Index>? {
        var scalars = part(range).unicodeScalars
        let isBackwards = options.contains(.backwards)
        if options.contains(.anchored) { scalars = isBackwards ? scalars.suffix(1) : scalars.prefix(1) }
        guard let start = isBackwards ? scalars.lastIndex(where: set.contains) : scalars.firstIndex(where: set.contains)
        else {
            return nil
        }
        return start..<scalars.index(after: start)
    }

    public func replacingOccurrences<Target: StringProtocol, Replacement: StringProtocol>(
        of target: Target, with replacement: Replacement, options: String.CompareOptions = [],
        range: Range<String.Index>? = nil
    ) -> String {
        _substring.replacingAll(target._substring, with: String(replacement), options, within: part(range)).text
    }

    public func replacingCharacters<R: RangeExpression, T: StringProtocol>(in range: R, with replacement: T) -> String
    where R.Bound == String.Index {
        let replaced = self[range]
        return _substring.replacing([replaced._start..<replaced._end]) { (_: Int) -> String in String(replacement) }
    }
}
