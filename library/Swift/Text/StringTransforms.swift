// Changing the case or the normal form of text.

/// The forms of `_transformText`.
package enum _TextForm {
    package static var nfc: Int { 0 }
    package static var nfd: Int { 1 }
    static var lowercase: Int { 2 }
    static var uppercase: Int { 3 }
    static var titlecase: Int { 4 }
}

extension Substring {
    @inline(never)
    package func _transformed(_ form: Int) -> String {
        _withUTF8 { (bytes: UnsafePointer<UInt8>, count: Int) -> String in
            var capacity = count &+ 16
            while true {
                let output = UnsafeMutablePointer<UInt8>.allocate(capacity: capacity)
                defer { output.deallocate() }
                let needed = _transformText(
                    form, UnsafeRawPointer(bytes), count, UnsafeMutableRawPointer(output), capacity)
                if needed <= capacity { return String(_validUTF8: UnsafePointer<UInt8>(output), count: needed) }
                capacity = needed
            }
        }
    }

    @inline(never)
    func _changingCase(toUpper: Bool) -> String {
        var result = _string
        guard result._isKnownASCII else { return _transformed(toUpper ? _TextForm.uppercase : _TextForm.lowercase) }
        let firstLetter: UInt64 = toUpper ? 0x61 : 0x41
        if result._isSmall {
            let high = _flipCase(result._bits & _smallTextMask, firstLetter)
            return String(_smallASCII: _flipCase(result._low, firstLetter), high, count: result._count)
        }
        // Gives unique storage, whose spare bytes let the last word run past the end.
        let bytes = result._extend(by: 0, isASCII: true) - result._count
        for index in 0..<(result._count &+ 7) &>> 3 {
            Builtin.storeUnaligned(
                bytes + index &* 8, _flipCase(Builtin.loadUnaligned(bytes + index &* 8), firstLetter))
        }
        return result
    }
}

/// Changes the case of those of eight ASCII bytes that are among the 26 from `firstLetter`.
@inline(__always)
private func _flipCase(_ word: UInt64, _ firstLetter: UInt64) -> UInt64 {
    let ones: UInt64 = 0x0101_0101_0101_0101
    let fromFirst = word &+ (0x80 &- firstLetter) &* ones
    let pastLast = fromFirst &- 26 &* ones
    return word ^ (fromFirst & ~pastLast & _nonASCIIBits) &>> 2
}
