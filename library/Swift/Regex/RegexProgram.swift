// The instructions that a pattern is compiled to. Jumps are relative, so pieces of code can be joined and repeated.

struct _RegexOptions {
    var ignoresCase = false
    var dotMatchesNewlines = false
    var anchorsMatchLines = false
    var ignoresWhitespace = false
    var isReluctant = false
    var isPossessive = false
    var matchesScalars = false
    var hasSimpleWordBoundaries = false
    var hasASCIIWords = false
    var hasASCIIDigits = false
    var hasASCIIWhitespace = false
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
    case accept
}

struct _RegexCapture {
    let name: String?
    var isOptional = false
}

struct _RegexProgram {
    let pattern: String
    let options: _RegexOptions
    let code: [_RegexInstruction]
    /// The first is the whole match.
    let captures: [_RegexCapture]
    let registerCount: Int
}

struct _RegexError: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) { self.description = description }
}
