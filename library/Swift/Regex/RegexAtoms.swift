// Compiles the smallest parts of a pattern: characters, escapes and character classes.

extension _RegexParser {
    mutating func atom() throws -> [_RegexInstruction] {
        if eat("[") { return [.consume(try characterClass())] }
        if eat("^") { return [.anchor(options.anchorsMatchLines ? .lineStart : .start)] }
        if eat("$") {
            return [.anchor(options.anchorsMatchLines ? .lineEnd : options.followsICU ? .endBeforeNewline : .end)]
        }
        if eat(".") {
            let matchesNewlines = options.dotMatchesNewlines
            return [.consume { (character: Character) -> Bool in matchesNewlines || !character.isNewline }]
        }
        if let anchor = escapedAnchor() { return [.anchor(anchor)] }
        if let number = try backreference() { return [.backreference(number, ignoresCase: options.ignoresCase)] }
        if let test = try escapedClass() { return [.consume(test)] }
        if eat("\\Q") {
            let end = rest.firstRange(of: "\\E") ?? rest.endIndex..<rest.endIndex
            defer { rest = rest.suffix(from: end.upperBound) }
            return literal(String(rest.prefix(upTo: end.lowerBound)))
        }
        if let next = rest.first, "*+?".contains(next) {
            throw _RegexError("quantifier '\(next)' must appear after expression")
        }
        return literal(String(try character()))
    }

    func literal(_ text: String) -> [_RegexInstruction] {
        let elements =
            options.matchesScalars
            ? text.unicodeScalars.map { (scalar: Unicode.Scalar) in Character(scalar) } : Array(text)
        return elements.map { (wanted: Character) -> _RegexInstruction in
            .consume(respectingCase { (character: Character) -> Bool in character == wanted })
        }
    }

    func respectingCase(_ test: @escaping _CharacterTest) -> _CharacterTest {
        guard options.ignoresCase else { return test }
        let testsOne = { (text: String) -> Bool in text.count == 1 && test(Character(text)) }
        return { (character: Character) -> Bool in
            test(character) || testsOne(character.lowercased()) || testsOne(character.uppercased())
        }
    }

    mutating func escapedAnchor() -> _RegexAnchor? {
        if eat("\\A") { return .start }
        if eat("\\z") { return .end }
        if eat("\\Z") { return .endBeforeNewline }
        if eat("\\b") { return .wordBoundary }
        return eat("\\B") ? .notWordBoundary : nil
    }

    mutating func backreference() throws -> Int? {
        if eat("\\k<") {
            let name = try read(until: ">")
            let number = captures.firstIndex { (capture: _RegexCapture) -> Bool in capture.name == name }
            if number == nil { throw _RegexError("no capture named '\(name)'") }
            return number
        }
        let digits = rest.dropFirst().prefix { (character: Character) -> Bool in character.isASCII && character.isNumber
        }
        guard rest.first == "\\", digits.first != "0", let number = Int(digits) else { return nil }
        rest = rest.suffix(from: digits.endIndex)
        return number
    }

    /// One character, which may be escaped.
    mutating func character() throws -> Character {
        guard let first = rest.popFirst() else { throw _RegexError("expected ']'") }
        guard first == "\\" else { return first }
        guard let letter = rest.popFirst() else { throw _RegexError("expected escape sequence") }
        switch letter {
        case "0":
            let digits = rest.prefix(3).prefix { "01234567".contains($0) }
            rest.removeFirst(digits.count)
            return Character(Unicode.Scalar(_unchecked: UInt32(digits, radix: 8) ?? 0))
        case "c": return Character(Unicode.Scalar((rest.popFirst()?.asciiValue ?? 0) & 0x1F))
        case "a": return "\u{7}"
        case "b": return "\u{8}"
        case "e": return "\u{1B}"
        case "f": return "\u{C}"
        case "n": return "\n"
        case "r": return !options.matchesScalars && eat("\\n") ? "\r\n" : "\r"
        case "t": return "\t"
        case "x": return try scalar(digitCount: 2)
        case "u": return try scalar(digitCount: 4)
        case "U": return try scalar(digitCount: 8)
        default:
            // ICU takes a letter that means nothing for itself.
            if letter.isASCII && letter.isLetter && (!options.followsICU || "Gk".contains(letter)) {
                throw _RegexError("invalid escape sequence '\\\(letter)'")
            }
            return letter
        }
    }

    mutating func scalar(digitCount: Int) throws -> Character {
        var digits = String(rest.prefix(digitCount))
        if eat("{") { digits = try read(until: "}") } else { rest = rest.dropFirst(digitCount) }
        guard let value = UInt32(digits, radix: 16), let scalar = Unicode.Scalar(value) else {
            throw _RegexError("'\(digits)' is not a Unicode scalar")
        }
        return Character(scalar)
    }

    /// `\d` and the like. The capital letter is the complement.
    mutating func escapedClass() throws -> _CharacterTest? {
        guard rest.first == "\\", let letter = rest.dropFirst().first, "dDwWsShHvVpPRNX".contains(letter) else {
            return nil
        }
        rest.removeFirst(2)
        let test: _CharacterTest
        switch letter.lowercased() {
        case "d": test = try namedClass("digit")
        case "w": test = try namedClass("word")
        case "s": test = try namedClass("space")
        case "h": test = try namedClass("blank")
        case "p": test = try namedClass(eat("{") ? read(until: "}") : String(character()))
        case "x": return { (_: Character) -> Bool in true }
        default: test = { (character: Character) -> Bool in character.isNewline }
        }
        return letter.isUppercase && letter != "R" ? Self.complement(test) : test
    }

    static func complement(_ test: @escaping _CharacterTest) -> _CharacterTest {
        { (character: Character) -> Bool in !test(character) }
    }

    /// A POSIX class, a Unicode property or a general category.
    func namedClass(_ name: String) throws -> _CharacterTest {
        let options = self.options
        switch name.lowercased() {
        case "digit" where options.followsICU:
            return { (c: Character) in
                c.isASCII ? c.isNumber : c._hasCategory(from: .decimalNumber, through: .decimalNumber)
            }
        case "digit": return { (c: Character) in c.isNumber && (c.isASCII || !options.hasASCIIDigits) }
        case "word": return { (c: Character) in c._isWordCharacter && (c.isASCII || !options.hasASCIIWords) }
        case "space", "whitespace", "white_space":
            return { (c: Character) in c.isWhitespace && (c.isASCII || !options.hasASCIIWhitespace) }
        case "blank": return { (c: Character) in c.isWhitespace && !c.isNewline }
        case "alpha", "alphabetic": return { (c: Character) in c.isLetter }
        case "alnum": return { (c: Character) in c.isLetter || c.isNumber }
        case "lower", "lowercase": return respectingCase { (c: Character) in c.isLowercase }
        case "upper", "uppercase": return respectingCase { (c: Character) in c.isUppercase }
        case "xdigit", "hex_digit": return { (c: Character) in c.isHexDigit }
        case "ascii": return { (c: Character) in c.isASCII }
        case "print": return Self.complement(try property("C"))
        case "graph":
            return { (c: Character) in !c.isWhitespace && !c._hasCategory(from: .control, through: .unassigned) }
        default: return try property(name)
        }
    }

    func property(_ name: String) throws -> _CharacterTest {
        guard Unicode.Scalar.Properties(_value: 0)._has(name) != nil else {
            throw _RegexError("unknown character property '\(name)'")
        }
        return { (character: Character) -> Bool in character._properties._has(name) == true }
    }

    /// What follows a `[`, through its `]`.
    mutating func characterClass() throws -> _CharacterTest {
        let word = rest.dropFirst(rest.hasPrefix(":^") ? 2 : 1).prefix { $0.isLetter || "_= ".contains($0) }
        if !word.isEmpty && rest[word.endIndex...].hasPrefix(":]") && eat(":") {
            let isNegated = eat("^")
            let test = try namedClass(read(until: ":"))
            rest.removeFirst(1)
            return isNegated ? Self.complement(test) : test
        }
        let isNegated = eat("^")
        var test = try classMembers()
        while !eat("]") {
            let isIntersection = rest.hasPrefix("&&")
            rest.removeFirst(2)
            let left = test
            let right = try classMembers()
            test = { (character: Character) -> Bool in left(character) && right(character) == isIntersection }
        }
        return isNegated ? Self.complement(test) : test
    }

    /// Stops before `]`, `&&` or `--`.
    mutating func classMembers() throws -> _CharacterTest {
        var members = Array<_CharacterTest>()
        repeat {
            while options.ignoresWhitespace && rest.first?.isWhitespace == true { rest.removeFirst(1) }
            if rest.first == "]" && !members.isEmpty { break }
            members.append(try classMember())
        } while !(rest.hasPrefix("]") || rest.hasPrefix("&&") || rest.hasPrefix("--"))
        let all = members
        return { (character: Character) -> Bool in
            all.contains { (member: _CharacterTest) -> Bool in member(character) }
        }
    }

    mutating func classMember() throws -> _CharacterTest {
        if eat("[") { return try characterClass() }
        if let test = try escapedClass() { return test }
        let first = try character()
        guard !rest.hasPrefix("-]"), !rest.hasPrefix("--"), eat("-") else {
            return respectingCase { (character: Character) -> Bool in character == first }
        }
        let last = try character()
        guard first._key <= last._key else {
            throw _RegexError("character '\(first)' must compare less than or equal to '\(last)'")
        }
        // The keys of single scalars are their values, and those of longer clusters are above them all.
        return respectingCase { (character: Character) -> Bool in
            first._key <= character._key && character._key <= last._key
        }
    }
}

extension Character {
    var _isWordCharacter: Bool {
        isLetter || isNumber || _key == 0x5F
            || (_key >= 0x80 && _hasCategory(from: .nonspacingMark, through: .enclosingMark))
    }
}
