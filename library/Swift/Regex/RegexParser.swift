// Compiles the structure of a pattern: alternatives, groups and repetition.

struct _RegexParser {
    var rest: Substring
    var options: _RegexOptions
    var captures: [_RegexCapture] = [_RegexCapture(name: nil)]
    var registerCount = 0

    /// Counted repetition copies code, so nested counts multiply.
    static var codeLimit: Int { 1 << 20 }

    static func compile(_ pattern: String, _ options: _RegexOptions) throws -> _RegexProgram {
        var parser = _RegexParser(rest: Substring(pattern), options: options)
        var code = try parser.alternatives()
        guard parser.rest.isEmpty else { throw _RegexError("closing ')' does not balance any groups openings") }
        for case .backreference(let number, _) in code where number >= parser.captures.count {
            throw _RegexError("no capture numbered \(number)")
        }
        code.append(.accept)
        return _RegexProgram(
            pattern: pattern, options: options, code: code, captures: parser.captures,
            registerCount: parser.registerCount)
    }

    mutating func eat(_ text: String) -> Bool {
        guard rest.hasPrefix(text) else { return false }
        rest.removeFirst(text.count)
        return true
    }

    /// The text before `terminator`, which is consumed too.
    mutating func read(until terminator: Character) throws -> String {
        guard let end = rest.firstIndex(of: terminator) else { throw _RegexError("expected '\(terminator)'") }
        let text = String(rest.prefix(upTo: end))
        rest = rest.suffix(from: end).dropFirst()
        return text
    }

    mutating func skipTrivia() throws {
        while let next = rest.first {
            if eat("(?#") {
                _ = try read(until: ")")
            } else if options.ignoresWhitespace && next.isWhitespace {
                rest.removeFirst(1)
            } else if options.ignoresWhitespace && next == "#" {
                rest = rest.drop { (character: Character) -> Bool in !character.isNewline }
            } else {
                return
            }
        }
    }

    mutating func newRegister() -> Int {
        registerCount += 1
        return registerCount - 1
    }

    mutating func makeCapturesOptional(from first: Int) {
        for number in first..<captures.count { captures[number].isOptional = true }
    }

    mutating func alternatives() throws -> [_RegexInstruction] {
        let firstCapture = captures.count
        var choices = [try concatenation()]
        while eat("|") { choices.append(try concatenation()) }
        if choices.count > 1 { makeCapturesOptional(from: firstCapture) }

        let length = choices.reduce(-2) { (sum: Int, choice: [_RegexInstruction]) -> Int in sum + choice.count + 2 }
        var code = Array<_RegexInstruction>()
        for choice in choices.dropLast() {
            code.append(.branch(1, choice.count + 2))
            code += choice
            code.append(.jump(length - code.count))
        }
        return code + choices[choices.count - 1]
    }

    mutating func concatenation() throws -> [_RegexInstruction] {
        var code = Array<_RegexInstruction>()
        while true {
            try skipTrivia()
            guard let next = rest.first, next != "|", next != ")" else { return code }
            let firstCapture = captures.count
            var piece = try eat("(") ? group() : atom()
            try skipTrivia()
            if let count = quantifier() {
                if count.least == 0 { makeCapturesOptional(from: firstCapture) }
                piece = try repeating(piece, count.least, count.most)
            }
            code += piece
        }
    }

    mutating func group() throws -> [_RegexInstruction] {
        if eat("?:") { return try groupBody() }
        if eat("?>") { return Self.atomic(try groupBody()) }
        if rest.hasPrefix("?=") || rest.hasPrefix("?!") {
            let isNegated = rest.hasPrefix("?!")
            rest.removeFirst(2)
            let body = try groupBody()
            return [.lookahead(body.count + 1, isNegated: isNegated)] + body + [.accept]
        }
        if rest.hasPrefix("?<=") || rest.hasPrefix("?<!") { return try lookbehind() }
        if eat("?<") || eat("?P<") { return try captureGroup(named: read(until: ">")) }
        if eat("?'") { return try captureGroup(named: read(until: "'")) }
        guard eat("?") else { return try captureGroup(named: nil) }

        let outer = options
        try changeOptions()
        if eat(")") { return [] }
        guard eat(":") else { throw _RegexError("expected ')'") }
        defer { options = outer }
        return try groupBody()
    }

    mutating func lookbehind() throws -> [_RegexInstruction] {
        guard options.followsICU else { throw _RegexError("lookbehind is not currently supported") }
        let isNegated = rest.hasPrefix("?<!")
        rest.removeFirst(3)
        let body = try groupBody()
        for case .jump(let distance) in body where distance < 0 {
            throw _RegexError("a lookbehind must have a greatest length")
        }
        return [.lookbehind(body.count + 1, isNegated: isNegated)] + body + [.accept]
    }

    mutating func groupBody() throws -> [_RegexInstruction] {
        let outer = options
        let code = try alternatives()
        guard eat(")") else { throw _RegexError("expected ')'") }
        options = outer
        return code
    }

    mutating func captureGroup(named name: String?) throws -> [_RegexInstruction] {
        let number = captures.count
        let start = newRegister()
        captures.append(_RegexCapture(name: name))
        let body = try groupBody()
        return [.save(start)] + body + [.capture(number, from: start)]
    }

    mutating func changeOptions() throws {
        var isOn = true
        while let flag = rest.first, flag != ")", flag != ":" {
            rest.removeFirst(1)
            switch flag {
            case "-": isOn = false
            case "i": options.ignoresCase = isOn
            case "m": options.anchorsMatchLines = isOn
            case "s": options.dotMatchesNewlines = isOn
            case "x": options.ignoresWhitespace = isOn
            case "U": options.isReluctant = isOn
            case "D": options.hasASCIIDigits = isOn
            case "S": options.hasASCIIWhitespace = isOn
            case "W": options.hasASCIIWords = isOn
            default: throw _RegexError("unknown group kind '(?\(flag)'")
            }
        }
    }

    /// A brace that does not hold a count stands for itself.
    mutating func quantifier() -> (least: Int, most: Int?)? {
        if eat("*") { return (0, nil) }
        if eat("+") { return (1, nil) }
        if eat("?") { return (0, 1) }
        guard rest.first == "{", let close = rest.firstIndex(of: "}") else { return nil }
        let bounds = rest.prefix(upTo: close).dropFirst().split(separator: ",", omittingEmptySubsequences: false)
        let numbers = bounds.map { (bound: Substring) -> Int? in bound.first == "-" ? nil : Int(bound) }
        guard bounds.count <= 2, numbers.contains(where: { (number: Int?) -> Bool in number != nil }),
            zip(bounds, numbers).allSatisfy({ (pair: (Substring, Int?)) -> Bool in pair.0.isEmpty || pair.1 != nil })
        else { return nil }
        rest = rest.suffix(from: close).dropFirst()
        return (numbers[0] ?? 0, numbers[numbers.count - 1])
    }

    mutating func repeating(_ body: [_RegexInstruction], _ least: Int, _ most: Int?) throws -> [_RegexInstruction] {
        let isMarkedReluctant = eat("?")
        let isReluctant = isMarkedReluctant != options.isReluctant
        let isPossessive = !isMarkedReluctant && (eat("+") || options.isPossessive)
        guard least <= most ?? least else { throw _RegexError("the lower bound of a range is above its upper bound") }
        guard most ?? least <= Self.codeLimit / (body.count + 1) else {
            throw _RegexError("the repetition count is too large")
        }
        let optionally = { (skip: Int) -> _RegexInstruction in isReluctant ? .branch(skip, 1) : .branch(1, skip) }

        var code = Array<_RegexInstruction>()
        for _ in 0..<least { code += body }
        if let limit = most {
            for remaining in stride(from: limit - least, to: 0, by: -1) {
                code.append(optionally(remaining * (body.count + 1)))
                code += body
            }
        } else if body.count == 1, case .consume = body[0] {
            code += [optionally(3), body[0], .jump(-2)]
        } else {
            let start = newRegister()
            code += [optionally(body.count + 4), .save(start)]
            code += body
            code += [.jumpIfStuck(2, register: start), .jump(-(body.count + 3))]
        }
        return isPossessive ? Self.atomic(code) : code
    }

    static func atomic(_ body: [_RegexInstruction]) -> [_RegexInstruction] {
        [.atomic(body.count + 1)] + body + [.accept]
    }
}
