// Runs a compiled pattern by backtracking. The choices left to try are kept on the heap, so long input is safe.

package struct _RegexMatcher {
    /// What to do when the path being tried fails.
    enum Fallback {
        case resume(at: Int, position: Int)
        case restoreRegister(Int, to: Int)
        case restoreCapture(Int, to: Range<Int>?)
    }

    let program: _RegexProgram
    var text: Substring
    /// What `^` and `$` take to be the text, and what lookaround and `\b` can see. Either may be wider than `text`.
    package var anchoringText: Substring
    package var visibleText: Substring
    /// Byte offsets, as all positions here are.
    var captures: [Range<Int>?]
    var registers: [Int]
    var fallbacks: [Fallback] = []

    package init(_ program: _RegexProgram, _ text: Substring) {
        self.program = program
        self.text = text
        anchoringText = text
        visibleText = text
        captures = Array<Range<Int>?>(repeating: nil, count: program.captures.count)
        registers = Array<Int>(repeating: 0, count: program.registerCount)
    }

    /// The captures of a match that starts at `start`.
    mutating func match(at start: Int, wholly: Bool = false) -> [Range<Int>?]? {
        guard let end = run(from: 0, at: start, endingAt: wholly ? text._end : nil) else { return nil }
        var result = captures
        result[0] = start..<end
        while backtrack(downTo: 0) != nil {}
        return result
    }

    /// The captures of the next match from `position`, which moves to where the one after it may start.
    package mutating func nextMatch(from position: inout Int, isAnchored: Bool = false) -> [Range<Int>?]? {
        while position <= text._end {
            let found = match(at: position)
            let end = found?[0]?.upperBound ?? position
            if end > position { position = end } else if element(at: &position) == nil { position += 1 }
            if found != nil || isAnchored { return found }
        }
        return nil
    }

    /// The character or scalar at `position`, which moves past it.
    func element(at position: inout Int) -> Character? {
        if position >= text._end { return nil }
        guard program.options.matchesScalars else { return text._base._readCharacter(at: &position, text._end) }
        let scalar = Unicode.Scalar(_unchecked: text._base._scalar(at: position))
        position = text._base._scalarEnd(from: position)
        return Character(scalar)
    }

    /// The one before `position`, which moves to its start.
    func element(before position: inout Int) -> Character? {
        if position <= text._start { return nil }
        position =
            program.options.matchesScalars
            ? text._base._scalarStart(at: position - 1) : text._base._characterStart(before: position, text._start)
        var start = position
        return element(at: &start)
    }

    /// Where the code from `entry` ends its match. On failure, all that it recorded is undone.
    mutating func run(from entry: Int, at start: Int, endingAt requiredEnd: Int?) -> Int? {
        let floor = fallbacks.count
        var counter = entry
        var position = start
        while true {
            var step = 1
            var holds = true
            switch program.code[counter] {
            case .consume(let test):
                if let next = element(at: &position) { holds = test(next) } else { holds = false }
            case .anchor(let anchor):
                let region = exchange(
                    &text, with: anchor == .wordBoundary || anchor == .notWordBoundary ? visibleText : anchoringText)
                holds = isAt(anchor, position)
                text = region
            case .backreference(let number, let ignoresCase):
                holds = consumeAgain(captures[number], at: &position, ignoresCase: ignoresCase)
            case .jump(let distance):
                step = distance
            case .branch(let first, let second):
                fallbacks.append(.resume(at: counter + second, position: position))
                step = first
            case .save(let register):
                fallbacks.append(.restoreRegister(register, to: registers[register]))
                registers[register] = position
            case .capture(let number, let register):
                fallbacks.append(.restoreCapture(number, to: captures[number]))
                captures[number] = registers[register]..<position
            case .jumpIfStuck(let distance, let register):
                if registers[register] == position { step = distance }
            case .atomic(let length):
                if let end = runOnce(from: counter + 1, at: position) { position = end } else { holds = false }
                step += length
            case .lookahead(let length, let isNegated):
                let region = exchange(&text, with: visibleText)
                holds = (runOnce(from: counter + 1, at: position) == nil) == isNegated
                text = region
                step += length
            case .lookbehind(let length, let isNegated):
                let region = exchange(&text, with: visibleText)
                holds = matchesBehind(from: counter + 1, length: length, at: position) != isNegated
                text = region
                step += length
            case .accept:
                if position == requiredEnd ?? position { return position }
                holds = false
            }
            counter += step
            if !holds {
                guard let choice = backtrack(downTo: floor) else { return nil }
                (counter, position) = choice
            }
        }
    }

    /// Like `run`, but it forgets the other ways to match.
    mutating func runOnce(from entry: Int, at start: Int, endingAt requiredEnd: Int? = nil) -> Int? {
        let floor = fallbacks.count
        guard let end = run(from: entry, at: start, endingAt: requiredEnd) else { return nil }
        let restorations = fallbacks.suffix(from: floor).filter { (fallback: Fallback) -> Bool in
            if case .resume = fallback { return false }
            return true
        }
        fallbacks.replaceSubrange(floor..<fallbacks.count, with: restorations)
        return end
    }

    /// Code without loops consumes no more elements than it has instructions.
    mutating func matchesBehind(from entry: Int, length: Int, at end: Int) -> Bool {
        var start = end
        for _ in 0..<length {
            if runOnce(from: entry, at: start, endingAt: end) != nil { return true }
            if element(before: &start) == nil { break }
        }
        return false
    }

    mutating func backtrack(downTo floor: Int) -> (Int, Int)? {
        while fallbacks.count > floor {
            switch fallbacks.removeLast() {
            case .resume(let counter, let position): return (counter, position)
            case .restoreRegister(let register, let value): registers[register] = value
            case .restoreCapture(let number, let range): captures[number] = range
            }
        }
        return nil
    }

    func consumeAgain(_ captured: Range<Int>?, at position: inout Int, ignoresCase: Bool) -> Bool {
        guard let range = captured else { return false }
        var source = range.lowerBound
        while source < range.upperBound, let wanted = element(at: &source) {
            guard let next = element(at: &position),
                next == wanted || (ignoresCase && next.lowercased() == wanted.lowercased())
            else {
                return false
            }
        }
        return true
    }

    func isAt(_ anchor: _RegexAnchor, _ position: Int) -> Bool {
        var cursor = position
        switch anchor {
        case .start: return position == text._start
        case .end: return position == text._end
        case .endBeforeNewline: return (element(at: &cursor)?.isNewline ?? true) && cursor == text._end
        case .lineStart: return element(before: &cursor)?.isNewline ?? true
        case .lineEnd: return element(at: &cursor)?.isNewline ?? true
        case .wordBoundary: return isWordBoundary(position)
        case .notWordBoundary: return !isWordBoundary(position)
        }
    }

    /// The default follows the rules of Unicode's annex 29 for letters, digits, spaces and the punctuation within words.
    func isWordBoundary(_ position: Int) -> Bool {
        var back = position
        var ahead = position
        let before = element(before: &back)
        let after = element(at: &ahead)
        if program.options.hasSimpleWordBoundaries {
            return (before?._isWordCharacter ?? false) != (after?._isWordCharacter ?? false)
        }
        guard let left = before, let right = after else { return true }
        if left._isWordCharacter && right._isWordCharacter { return left._isIdeograph || right._isIdeograph }
        if left == " " && right == " " { return false }
        return !_joinsWord(left, right, element(at: &ahead)) && !_joinsWord(right, left, element(before: &back))
    }
}

/// Whether `middle` is punctuation within a word or a number, as in "don't" and "1,000".
private func _joinsWord(_ one: Character, _ middle: Character, _ other: Character?) -> Bool {
    guard let far = other else { return false }
    return (one.isLetter && far.isLetter && "'’.:·".contains(middle))
        || (one.isNumber && far.isNumber && "'’.,;".contains(middle))
}

extension Character {
    fileprivate var _isIdeograph: Bool { _key >= 0x3400 && _key <= 0x9FFF }
}
