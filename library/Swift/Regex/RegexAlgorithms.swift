// The string algorithms that take a regular expression.

extension StringProtocol {
    public func wholeMatch<R: RegexComponent>(of pattern: R) -> Regex<R.RegexOutput>.Match? {
        var matcher = _RegexMatcher(pattern.regex._program, _substring)
        return pattern.regex._match(matcher.match(at: _start, wholly: true), in: _substring)
    }

    public func prefixMatch<R: RegexComponent>(of pattern: R) -> Regex<R.RegexOutput>.Match? {
        var matcher = _RegexMatcher(pattern.regex._program, _substring)
        return pattern.regex._match(matcher.match(at: _start), in: _substring)
    }

    public func firstMatch<R: RegexComponent>(of pattern: R) -> Regex<R.RegexOutput>.Match? {
        _matches(of: pattern.regex, limit: 1).first
    }

    public func matches<R: RegexComponent>(of pattern: R) -> [Regex<R.RegexOutput>.Match] {
        _matches(of: pattern.regex, limit: Int.max)
    }

    func _matches<Output>(of regex: Regex<Output>, limit: Int) -> [Regex<Output>.Match] {
        var matcher = _RegexMatcher(regex._program, _substring)
        var matches = Array<Regex<Output>.Match>()
        var position = _start
        while matches.count < limit, let match = regex._match(matcher.nextMatch(from: &position), in: _substring) {
            matches.append(match)
        }
        return matches
    }

    @_disfavoredOverload
    public func contains<R: RegexComponent>(_ pattern: R) -> Bool { firstMatch(of: pattern) != nil }

    public func starts<R: RegexComponent>(with pattern: R) -> Bool { prefixMatch(of: pattern) != nil }
    public func firstRange<R: RegexComponent>(of pattern: R) -> Range<String.Index>? { firstMatch(of: pattern)?.range }

    public func ranges<R: RegexComponent>(of pattern: R) -> [Range<String.Index>] {
        matches(of: pattern).map { (match: Regex<R.RegexOutput>.Match) -> Range<String.Index> in match.range }
    }

    public func trimmingPrefix<R: RegexComponent>(_ pattern: R) -> Substring {
        suffix(from: prefixMatch(of: pattern)?.range.upperBound ?? startIndex)
    }

    @_disfavoredOverload
    public func split<R: RegexComponent>(
        separator: R, maxSplits: Int = Int.max, omittingEmptySubsequences: Bool = true
    ) -> [Substring] {
        _split(around: ranges(of: separator), maxSplits, omittingEmptySubsequences)
    }
}

extension StringProtocol where Self: RangeReplaceableCollection {
    public mutating func trimPrefix<R: RegexComponent>(_ pattern: R) {
        if let match = prefixMatch(of: pattern) { removeSubrange(match.range) }
    }

    public func replacing<R: RegexComponent, Replacement: Collection>(
        _ pattern: R, subrange: Range<String.Index>, maxReplacements: Int = Int.max,
        with replacement: (Regex<R.RegexOutput>.Match) throws -> Replacement
    ) rethrows -> Self where Replacement.Element == Character {
        var result = Self()
        var position = startIndex
        for match in self[subrange]._matches(of: pattern.regex, limit: maxReplacements) {
            result.append(contentsOf: _slice(position, match.range.lowerBound))
            result.append(contentsOf: try replacement(match))
            position = match.range.upperBound
        }
        result.append(contentsOf: suffix(from: position))
        return result
    }

    public func replacing<R: RegexComponent, Replacement: Collection>(
        _ pattern: R, maxReplacements: Int = Int.max,
        with replacement: (Regex<R.RegexOutput>.Match) throws -> Replacement
    ) rethrows -> Self where Replacement.Element == Character {
        try replacing(pattern, subrange: _allIndices, maxReplacements: maxReplacements, with: replacement)
    }

    public func replacing<R: RegexComponent, Replacement: Collection>(
        _ pattern: R, with replacement: Replacement, maxReplacements: Int = Int.max
    ) -> Self where Replacement.Element == Character {
        replacing(pattern, maxReplacements: maxReplacements) { (_: Regex<R.RegexOutput>.Match) -> Replacement in
            replacement
        }
    }

    public mutating func replace<R: RegexComponent, Replacement: Collection>(
        _ pattern: R, maxReplacements: Int = Int.max,
        with replacement: (Regex<R.RegexOutput>.Match) throws -> Replacement
    ) rethrows where Replacement.Element == Character {
        self = try replacing(pattern, maxReplacements: maxReplacements, with: replacement)
    }

    public mutating func replace<R: RegexComponent, Replacement: Collection>(
        _ pattern: R, with replacement: Replacement, maxReplacements: Int = Int.max
    ) where Replacement.Element == Character {
        self = replacing(pattern, with: replacement, maxReplacements: maxReplacements)
    }
}
