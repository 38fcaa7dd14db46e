// The value of an integer literal of any size.

public struct StaticBigInt: _ExpressibleByBuiltinIntegerLiteral, ExpressibleByIntegerLiteral, Sendable {
    /// The two's complement, least significant word first, without the top word.
    let _lowWords: [UInt]
    let _topWord: Int

    init(_lowWords lowWords: [UInt], topWord: Int) {
        _lowWords = lowWords
        _topWord = topWord
    }

    public init(integerLiteral value: StaticBigInt) { self = value }

    public func signum() -> Int { _topWord < 0 ? -1 : _topWord > 0 || !_lowWords.isEmpty ? 1 : 0 }

    /// With the sign bit.
    public var bitWidth: Int { _lowWords.count * 64 + 65 - (_topWord < 0 ? ~_topWord : _topWord).leadingZeroBitCount }

    public subscript(wordIndex: Int) -> UInt {
        Builtin.trapIf(wordIndex < 0, "Negative word index")
        if wordIndex < _lowWords.count { return _lowWords[wordIndex] }
        return UInt(bitPattern: wordIndex == _lowWords.count ? _topWord : _topWord >> 63)
    }
}

extension StaticBigInt: CustomDebugStringConvertible {
    public var debugDescription: String {
        var words = _lowWords + [UInt(bitPattern: _topWord)]
        if _topWord < 0 { _negate(&words) }
        let digits = words.reversed().map { (word: UInt) -> String in
            let text = String(word, radix: 16, uppercase: true)
            return String(repeating: "0", count: 16 - text.count) + text
        }
        let significant = digits.joined().drop { $0 == "0" }
        return (_topWord < 0 ? "-0x" : "+0x") + (significant.isEmpty ? "0" : String(significant))
    }
}

private func _negate(_ words: inout [UInt]) {
    var carries = true
    for index in words.indices {
        (words[index], carries) = (~words[index]).addingReportingOverflow(carries ? 1 : 0)
    }
}

/// The compiler calls this for a literal that fits in a word, and the next function for the others.
func _smallStaticBigInt(_ value: Int) -> StaticBigInt { StaticBigInt(_lowWords: [], topWord: value) }

func _largeStaticBigInt(_ digits: String, _ radix: Int, _ isNegative: Bool) -> StaticBigInt {
    var words: [UInt] = []
    for digit in digits {
        var carry = UInt(digit.hexDigitValue ?? 0)
        for index in words.indices {
            let sum = UInt128(words[index]) * UInt128(radix) + UInt128(carry)
            (words[index], carry) = (UInt(truncatingIfNeeded: sum), UInt(sum >> 64))
        }
        if carry != 0 { words.append(carry) }
    }
    words.append(0)
    if isNegative { _negate(&words) }
    let sign = Int(bitPattern: words.removeLast())
    let repeatsSign = Int(bitPattern: words[words.count - 1]) >> 63 == sign
    let top = repeatsSign ? Int(bitPattern: words.removeLast()) : sign
    return StaticBigInt(_lowWords: words, topWord: top)
}
