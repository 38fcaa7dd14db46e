// The instructions that a pattern is compiled to. Jumps are relative, so pieces of code can be joined and repeated.

package struct _RegexOptions {
    package var ignoresCase = false
    package var dotMatchesNewlines = false
    package var anchorsMatchLines = false
    package var ignoresWhitespace = false
    /// Allows lookbehind, lets `$` match before a final newline, and keeps `\d` to decimal digits.
    var followsICU = false
    var isReluctant = false
    var isPossessive = false
    var matchesScalars = false
    var hasSimpleWordBoundaries = false
    var hasASCIIWords = false
    var hasASCIIDigits = false
    var hasASCIIWhitespace = false

    /// The dialect of `NSRegularExpression`.
    package static var icu: _RegexOptions {
        _RegexOptions(followsICU: true, matchesScalars: true, hasSimpleWordBoundaries: true)
    }
}

typealias _CharacterTest = (Character) -> Bool

enum _RegexAnchor {
    case start, end, endBeforeNewline, lineStart, lineEnd, wordBoundary, notWordBoundary
}

enum _RegexInstruction {
    case consume(_CharacterTest)
    case anchor(_RegexAnchor)
    case backreference(Int, ignoresCase: Bool)
    case jump(Int)
    /// Tries the first target, and the second if that fails.
    case branch(Int, Int)
    /// Records the position in a register.
    case save(Int)
    /// Records the text from the position in a register up to here.
    case capture(Int, from: Int)
    /// Jumps if nothing was consumed since the register was saved, which ends a loop that would never stop.
    case jumpIfStuck(Int, register: Int)
    /// Each of these is followed by that many instructions, which end in `accept` and are matched only one way.
    case atomic(Int)
    case lookahead(Int, isNegated: Bool)
    case lookbehind(Int, isNegated: Bool)
    case accept
}

struct _RegexCapture {
    let name: String?
    var isOptional = false
}

package struct _RegexProgram {
    let pattern: String
    let options: _RegexOptions
    let code: [_RegexInstruction]
    /// The first is the whole match.
    let captures: [_RegexCapture]
    let registerCount: Int
}

extension _RegexProgram {
    package init(_ pattern: String, _ options: _RegexOptions) throws {
        self = try _RegexParser.compile(pattern, options)
    }

    /// Not counting the whole match.
    package var captureCount: Int { captures.count - 1 }

    package func number(ofCapture name: String) -> Int? {
        captures.firstIndex { (capture: _RegexCapture) -> Bool in capture.name == name }
    }
}

struct _RegexError: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) { self.description = description }
}
