// The value of an integer literal of any size.

/// A small value is stored as itself, so generic code makes it like any other integer literal. A large one is
/// `Int.min` in the high half, and the address of its interned words in the low half.
@_primitive(i128)
public struct StaticBigInt: _ExpressibleByBuiltinIntegerLiteral, ExpressibleByIntegerLiteral, Sendable {
    /// The two's complement, least significant word first.
    var _words: [UInt] {
        let bits: Int128 = Builtin.bitCast(self)
        let (low, high) = (UInt(truncatingIfNeeded: bits), Int(truncatingIfNeeded: bits >> 64))
        guard high == Int.min, let record = UnsafePointer<UInt>(bitPattern: low) else { return [low, UInt(bitPattern: high)] }
        return [UInt](UnsafeBufferPointer<UInt>(start: record + 1, count: Int(record.pointee) / 8))
    }

    /// What the words above the stored ones are.
    var _signWord: UInt { UInt(bitPattern: Int(bitPattern: _words.last ?? 0) >> 63) }

    public init(integerLiteral value: StaticBigInt) { self = value }

    public func signum() -> Int { _signWord != 0 ? -1 : _words.allSatisfy { $0 == 0 } ? 0 : 1 }

    /// With the sign bit.
    public var bitWidth: Int {
        let (words, sign) = (_words, _signWord)
        guard let top = words.lastIndex(where: { $0 != sign }) else { return 1 }
        return top * 64 + 65 - (words[top] ^ sign).leadingZeroBitCount
    }

    public subscript(wordIndex: Int) -> UInt {
        Builtin.trapIf(wordIndex < 0, "Negative word index")
        let words = _words
        return wordIndex < words.count ? words[wordIndex] : _signWord
    }
}

extension StaticBigInt: CustomDebugStringConvertible {
    public var debugDescription: String {
        var words = _words
        if _signWord != 0 { _negate(&words) }
        let digits = words.reversed().map { (word: UInt) -> String in
            let text = String(word, radix: 16, uppercase: true)
            return String(repeating: "0", count: 16 - text.count) + text
        }
        let significant = digits.joined().drop { $0 == "0" }
        return (_signWord != 0 ? "-0x" : "+0x") + (significant.isEmpty ? "0" : String(significant))
    }
}

private func _negate(_ words: inout [UInt]) {
    var carries = true
    for index in words.indices {
        (words[index], carries) = (~words[index]).addingReportingOverflow(carries ? 1 : 0)
    }
}

/// The compiler calls this for a literal of more than 126 bits.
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
    let record = words.withUnsafeBytes { _intern($0.baseAddress!, $0.count) }
    return Builtin.bitCast(Int128(Int.min) << 64 | Int128(UInt(bitPattern: record)))
}
