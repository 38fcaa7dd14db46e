// Regular expressions and their matches.

public protocol RegexComponent<RegexOutput> {
    associatedtype RegexOutput

    var regex: Regex<RegexOutput> { get }
}

/// `Output` is `AnyRegexOutput`, `Substring`, or a tuple of the whole match and each capture.
public struct Regex<Output>: RegexComponent {
    public typealias RegexOutput = Output

    let _program: _RegexProgram

    public var regex: Regex<Output> { self }

    @dynamicMemberLookup
    public struct Match {
        let _erased: AnyRegexOutput

        public var output: Output { _erased._typed(as: Output.self) }
        public var range: Range<String.Index> { _erased[0].range! }

        public subscript<T>(dynamicMember keyPath: KeyPath<Output, T>) -> T { output[keyPath: keyPath] }

        /// Gives `.0` to a match that has no captures.
        @_disfavoredOverload
        public subscript(dynamicMember keyPath: KeyPath<(Output, _unused: Void), Output>) -> Output { output }
    }

    public func wholeMatch(in text: some StringProtocol) throws -> Match? { text.wholeMatch(of: self) }
    public func prefixMatch(in text: some StringProtocol) throws -> Match? { text.prefixMatch(of: self) }
    public func firstMatch(in text: some StringProtocol) throws -> Match? { text.firstMatch(of: self) }

    public func contains(captureNamed name: String) -> Bool { _program.number(ofCapture: name) != nil }

    func _match(_ ranges: [Range<Int>?]?, in text: Substring) -> Match? {
        guard let found = ranges else { return nil }
        return Match(_erased: AnyRegexOutput(_text: text._base, _program: _program, _ranges: found))
    }
}

/// Makes a literal. The compiler has worked out `Output` from the pattern.
func _makeRegex<Output>(_ pattern: String) -> Regex<Output> {
    do {
        return try Regex<Output>(pattern, as: Output.self)
    } catch {
        _trap("Invalid regex literal: \(error)")
    }
}

extension Regex {
    public init(_ pattern: String, as outputType: Output.Type = Output.self) throws {
        _program = try _RegexParser.compile(pattern, _RegexOptions())
        guard _program._canProduce(Output.self) else {
            throw _RegexError("the captures do not have type '\(Output.self)'")
        }
    }

    public init?(_ regex: Regex<AnyRegexOutput>, as outputType: Output.Type = Output.self) {
        guard regex._program._canProduce(Output.self) else { return nil }
        _program = regex._program
    }

    public init(verbatim text: String) {
        var pattern = String()
        for character in text {
            if character.isASCII && !character.isLetter && !character.isNumber { pattern += "\\" }
            pattern.append(character)
        }
        self = _makeRegex(pattern)
    }
}

extension Regex where Output == AnyRegexOutput {
    public init(_ pattern: String) throws { try self.init(pattern, as: AnyRegexOutput.self) }
    public init<Other>(_ regex: Regex<Other>) { self.init(_program: regex._program) }
}

extension Regex.Match where Output == AnyRegexOutput {
    public subscript(name: String) -> AnyRegexOutput.Element? { _erased[name] }
}

// MARK: Options

public struct RegexSemanticLevel: Hashable, Sendable {
    let _isScalar: Bool

    public static var graphemeCluster: RegexSemanticLevel { RegexSemanticLevel(_isScalar: false) }
    public static var unicodeScalar: RegexSemanticLevel { RegexSemanticLevel(_isScalar: true) }
}

public struct RegexWordBoundaryKind: Hashable, Sendable {
    let _isSimple: Bool

    public static var `default`: RegexWordBoundaryKind { RegexWordBoundaryKind(_isSimple: false) }
    public static var simple: RegexWordBoundaryKind { RegexWordBoundaryKind(_isSimple: true) }
}

public enum RegexRepetitionBehavior: Hashable, Sendable {
    case eager, reluctant, possessive
}

extension Regex {
    public func ignoresCase(_ isOn: Bool = true) -> Regex<Output> { _changing { $0.ignoresCase = isOn } }
    public func dotMatchesNewlines(_ isOn: Bool = true) -> Regex<Output> { _changing { $0.dotMatchesNewlines = isOn } }
    public func anchorsMatchLineEndings(_ isOn: Bool = true) -> Regex<Output> {
        _changing { $0.anchorsMatchLines = isOn }
    }
    public func asciiOnlyWordCharacters(_ isOn: Bool = true) -> Regex<Output> { _changing { $0.hasASCIIWords = isOn } }
    public func asciiOnlyDigits(_ isOn: Bool = true) -> Regex<Output> { _changing { $0.hasASCIIDigits = isOn } }
    public func asciiOnlyWhitespace(_ isOn: Bool = true) -> Regex<Output> { _changing { $0.hasASCIIWhitespace = isOn } }

    public func asciiOnlyCharacterClasses(_ isOn: Bool = true) -> Regex<Output> {
        asciiOnlyWordCharacters(isOn).asciiOnlyDigits(isOn).asciiOnlyWhitespace(isOn)
    }

    public func matchingSemantics(_ level: RegexSemanticLevel) -> Regex<Output> {
        _changing { $0.matchesScalars = level._isScalar }
    }

    public func wordBoundaryKind(_ kind: RegexWordBoundaryKind) -> Regex<Output> {
        _changing { $0.hasSimpleWordBoundaries = kind._isSimple }
    }

    public func repetitionBehavior(_ behavior: RegexRepetitionBehavior) -> Regex<Output> {
        _changing { (options: inout _RegexOptions) -> Void in
            options.isReluctant = behavior == .reluctant
            options.isPossessive = behavior == .possessive
        }
    }

    func _changing(_ change: (inout _RegexOptions) -> Void) -> Regex<Output> {
        var options = _program.options
        change(&options)
        // None of these options affects whether a pattern is valid.
        return Regex<Output>(_program: try! _RegexParser.compile(_program.pattern, options))
    }
}

// MARK: Captures

public struct AnyRegexOutput: RandomAccessCollection {
    public typealias Index = Int
    public typealias Indices = Range<Int>
    public typealias Iterator = IndexingIterator<AnyRegexOutput>
    public typealias SubSequence = Slice<AnyRegexOutput>

    let _text: String
    let _program: _RegexProgram
    let _ranges: [Range<Int>?]

    public struct Element {
        public let name: String?
        public let substring: Substring?
        public let type: Any.Type

        public var range: Range<String.Index>? { substring?._allIndices }
        public var value: Any? { substring.map { (text: Substring) -> Any in text } }
    }

    public var startIndex: Int { 0 }
    public var endIndex: Int { _ranges.count }

    public subscript(position: Int) -> Element {
        let capture = _program.captures[position]
        let type: Any.Type = capture.isOptional ? Substring?.self : Substring.self
        return Element(name: capture.name, substring: _substring(position), type: type)
    }

    public subscript(name: String) -> Element? {
        guard let number = _program.number(ofCapture: name) else { return nil }
        return self[number]
    }

    public func extractValues<Output>(as outputType: Output.Type = Output.self) -> Output? {
        guard _program._canProduce(Output.self) else { return nil }
        return _typed(as: Output.self)
    }

    func _substring(_ number: Int) -> Substring? {
        guard let range = _ranges[number] else { return nil }
        return Substring(_base: _text, _start: range.lowerBound, _end: range.upperBound)
    }

    /// Lays the captures out as the tuple that `Output` is known to be.
    func _typed<Output>(as outputType: Output.Type) -> Output {
        if Builtin.isSameType(Output.self, AnyRegexOutput.self) { return Builtin.bitCast(self) }
        let tuple = UnsafeMutablePointer<Output>.allocate(capacity: 1)
        defer { tuple.deallocate() }
        var element = UnsafeMutableRawPointer(tuple)
        for number in 0..<_ranges.count {
            if _program.captures[number].isOptional {
                Builtin.initialize(element, _substring(number))
                element += Builtin.stride(Substring?.self)
            } else {
                // A group within a negative lookahead never captures, whatever its type says.
                let text: Substring = _substring(number) ?? Substring()
                Builtin.initialize(element, text)
                element += Builtin.stride(Substring.self)
            }
        }
        return tuple.move()
    }
}

extension AnyRegexOutput {
    public init<Output>(_ match: Regex<Output>.Match) { self = match._erased }
}

extension _RegexProgram {
    /// Compares type names, without the labels of a tuple.
    func _canProduce(_ output: Any.Type) -> Bool {
        if output == AnyRegexOutput.self { return true }
        let words = _typeName(output).split { (character: Character) -> Bool in "(), ".contains(character) }
        let expected = captures.map { (capture: _RegexCapture) -> Substring in
            Substring(capture.isOptional ? _typeName(Substring?.self) : _typeName(Substring.self))
        }
        return words.filter { (word: Substring) -> Bool in word.last != ":" } == expected
    }
}
