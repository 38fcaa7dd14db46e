// Regular expressions in ICU's dialect, on the standard library's engine.

open class NSRegularExpression: NSObject, @unchecked Sendable {
    public struct Options: OptionSet, Hashable, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var caseInsensitive: Options { Options(rawValue: 1) }
        public static var allowCommentsAndWhitespace: Options { Options(rawValue: 2) }
        public static var ignoreMetacharacters: Options { Options(rawValue: 4) }
        public static var dotMatchesLineSeparators: Options { Options(rawValue: 8) }
        public static var anchorsMatchLines: Options { Options(rawValue: 16) }
        // These two are accepted, and change nothing.
        public static var useUnixLineSeparators: Options { Options(rawValue: 32) }
        public static var useUnicodeWordBoundaries: Options { Options(rawValue: 64) }
    }

    public struct MatchingOptions: OptionSet, Hashable, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var reportProgress: MatchingOptions { MatchingOptions(rawValue: 1) }
        public static var reportCompletion: MatchingOptions { MatchingOptions(rawValue: 2) }
        public static var anchored: MatchingOptions { MatchingOptions(rawValue: 4) }
        public static var withTransparentBounds: MatchingOptions { MatchingOptions(rawValue: 8) }
        public static var withoutAnchoringBounds: MatchingOptions { MatchingOptions(rawValue: 16) }
    }

    public struct MatchingFlags: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var progress: MatchingFlags { MatchingFlags(rawValue: 1) }
        public static var completed: MatchingFlags { MatchingFlags(rawValue: 2) }
    }

    public let pattern: String
    public let options: Options
    let program: _RegexProgram

    public init(pattern: String, options: Options = []) throws {
        var dialect = _RegexOptions.icu
        dialect.ignoresCase = options.contains(.caseInsensitive)
        dialect.ignoresWhitespace = options.contains(.allowCommentsAndWhitespace)
        dialect.dotMatchesNewlines = options.contains(.dotMatchesLineSeparators)
        dialect.anchorsMatchLines = options.contains(.anchorsMatchLines)
        self.pattern = pattern
        self.options = options
        guard
            let program = try? _RegexProgram(
                options.contains(.ignoreMetacharacters) ? Self.escapedPattern(for: pattern) : pattern, dialect)
        else {
            throw NSError(
                domain: NSCocoaErrorDomain, code: CocoaError.formatting.rawValue, userInfo: ["NSInvalidValue": pattern])
        }
        self.program = program
    }

    open override var hash: Int { pattern.hashValue }
    open override func isEqual(_ object: Any?) -> Bool {
        (object as? NSRegularExpression).map { ($0.pattern, $0.options) == (pattern, options) } ?? false
    }

    open var numberOfCaptureGroups: Int { program.captureCount }

    open class func escapedPattern(for text: String) -> String { _escaping("*?+[(){}^$|\\./", in: text) }
    open class func escapedTemplate(for text: String) -> String { _escaping("$\\", in: text) }

    open func matches(in text: String, options: MatchingOptions = [], range: NSRange) -> [NSTextCheckingResult] {
        results(captures(text, options, range, limit: Int.max), in: text)
    }

    open func firstMatch(in text: String, options: MatchingOptions = [], range: NSRange) -> NSTextCheckingResult? {
        results(captures(text, options, range, limit: 1), in: text).first
    }

    open func numberOfMatches(in text: String, options: MatchingOptions = [], range: NSRange) -> Int {
        captures(text, options, range, limit: Int.max).count
    }

    open func rangeOfFirstMatch(in text: String, options: MatchingOptions = [], range: NSRange) -> NSRange {
        firstMatch(in: text, options: options, range: range)?.range ?? NSRange.notFound
    }

    open func enumerateMatches(
        in text: String, options: MatchingOptions = [], range: NSRange,
        using body: (NSTextCheckingResult?, MatchingFlags, UnsafeMutablePointer<ObjCBool>) -> Void
    ) {
        var stop: ObjCBool = false
        for match in matches(in: text, options: options, range: range) where !stop.boolValue { body(match, [], &stop) }
        if options.contains(.reportCompletion) && !stop.boolValue { body(nil, .completed, &stop) }
    }

    open func stringByReplacingMatches(
        in text: String, options: MatchingOptions = [], range: NSRange, withTemplate template: String
    ) -> String {
        text._substring.replacing(matches: captures(text, options, range, limit: Int.max), template: template)
    }

    @discardableResult
    open func replaceMatches(
        in string: NSMutableString, options: MatchingOptions = [], range: NSRange, withTemplate template: String
    ) -> Int {
        let found = captures(string.text, options, range, limit: Int.max)
        string.text = string.text._substring.replacing(matches: found, template: template)
        return found.count
    }

    open func replacementString(
        for result: NSTextCheckingResult, in text: String, offset: Int, template: String
    ) -> String {
        _expand(template, groupCount: result.numberOfRanges) { (number: Int) -> Substring in
            let range = result.range(at: number)
            return range.location == NSNotFound
                ? "" : text.slice(NSRange(location: range.location + offset, length: range.length))
        }
    }

    private func captures(_ text: String, _ options: MatchingOptions, _ range: NSRange, limit: Int) -> [[Range<Int>?]] {
        program.matches(in: text.slice(range), options, limit: limit)
    }

    private func results(_ matches: [[Range<Int>?]], in text: String) -> [NSTextCheckingResult] {
        // Each offset is measured from the one before, which keeps the whole conversion linear.
        var known = (index: text.startIndex, offset: 0)
        func locate(_ bytes: Range<Int>?) -> NSRange {
            guard let bounds = bytes?.stringIndices else { return NSRange.notFound }
            known = (bounds.lowerBound, known.offset + text.utf16.distance(from: known.index, to: bounds.lowerBound))
            return NSRange(
                location: known.offset, length: text.utf16.distance(from: bounds.lowerBound, to: bounds.upperBound))
        }
        return matches.map { (captures: [Range<Int>?]) in
            NSTextCheckingResult(ranges: captures.map(locate), expression: self)
        }
    }
}

public final class NSTextCheckingResult: NSObject {
    private let ranges: [NSRange]
    public let regularExpression: NSRegularExpression?

    init(ranges: [NSRange], expression: NSRegularExpression?) {
        self.ranges = ranges
        regularExpression = expression
    }

    public var range: NSRange { ranges[0] }
    public var numberOfRanges: Int { ranges.count }

    public func range(at number: Int) -> NSRange { ranges[number] }

    public func adjustingRanges(offset: Int) -> NSTextCheckingResult {
        NSTextCheckingResult(
            ranges: ranges.map {
                $0.location == NSNotFound ? $0 : NSRange(location: $0.location + offset, length: $0.length)
            }, expression: regularExpression)
    }

    public func range(withName name: String) -> NSRange {
        regularExpression?.program.number(ofCapture: name).map(range(at:)) ?? NSRange.notFound
    }
}

extension _RegexProgram {
    func matches(in text: Substring, _ options: NSRegularExpression.MatchingOptions, limit: Int) -> [[Range<Int>?]] {
        let isAnchored = options.contains(.anchored)
        var matcher = _RegexMatcher(self, text)
        if options.contains(.withoutAnchoringBounds) { matcher.anchoringText = Substring(text.base) }
        if options.contains(.withTransparentBounds) { matcher.visibleText = Substring(text.base) }
        var all = Array<[Range<Int>?]>()
        var position = text._start
        while all.count < limit, let captures = matcher.nextMatch(from: &position, isAnchored: isAnchored) {
            all.append(captures)
        }
        return all
    }
}

extension Substring {
    func replacing(matches: [[Range<Int>?]], template: String) -> String {
        replacing(matches.compactMap { (captures: [Range<Int>?]) -> Range<Int>? in captures[0] }) {
            (match: Int) -> String in
            _expand(template, groupCount: matches[match].count) { (number: Int) -> Substring in
                guard let range = matches[match][number] else { return "" }
                return _bytes(range.lowerBound, range.upperBound)
            }
        }
    }
}

/// `$n` stands for a group, taking no more digits than the last group's number has, and `\` escapes.
private func _expand(_ template: String, groupCount: Int, _ group: (Int) -> Substring) -> String {
    var result = String()
    var rest = template[...]
    while let character = rest.popFirst() {
        let digits = rest.prefix(String(groupCount - 1).count).prefix { (next: Character) -> Bool in
            next.isASCII && next.isNumber
        }
        if character == "$", let number = Int(digits) {
            if number < groupCount { result += group(number) }
            rest.removeFirst(digits.count)
        } else if let literal = character == "\\" ? rest.popFirst() : character {
            result.append(literal)
        }
    }
    return result
}

private func _escaping(_ special: String, in text: String) -> String {
    var result = String()
    for scalar in text.unicodeScalars {
        if special.unicodeScalars.contains(scalar) { result += "\\" }
        result.unicodeScalars.append(scalar)
    }
    return result
}
