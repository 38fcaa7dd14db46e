// Dividing text into lines, paragraphs and characters.

extension String {
    public struct EnumerationOptions: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var byLines: Self { [] }
        public static var byParagraphs: Self { Self(rawValue: 1) }
        public static var byComposedCharacterSequences: Self { Self(rawValue: 2) }
        public static var reverse: Self { Self(rawValue: 256) }
        public static var substringNotRequired: Self { Self(rawValue: 512) }
    }
}

private func endsParagraph(_ character: Character) -> Bool {
    character == "\n" || character == "\r" || character == "\r\n" || character == "\u{2029}"
}
private func endsLine(_ character: Character) -> Bool {
    endsParagraph(character) || character == "\u{85}" || character == "\u{2028}"
}

extension StringProtocol {
    /// Where the terminator of this line starts.
    var contentsEnd: String.Index { last.map(endsLine) == true ? index(before: endIndex) : endIndex }

    /// Each piece without its terminator, and with it.
    func pieces(_ options: String.EnumerationOptions) -> [(contents: Range<String.Index>, whole: Range<String.Index>)] {
        var found: [(contents: Range<String.Index>, whole: Range<String.Index>)] = []
        var rest = _substring
        while !rest.isEmpty {
            let start = rest.startIndex
            if options.contains(.byComposedCharacterSequences) {
                rest = rest.dropFirst()
                found.append((start..<rest.startIndex, start..<rest.startIndex))
            } else {
                let end = rest.firstIndex(where: options.contains(.byParagraphs) ? endsParagraph : endsLine) ?? endIndex
                rest = rest[end...].dropFirst()
                found.append((start..<end, start..<rest.startIndex))
            }
        }
        return options.contains(.reverse) ? found.reversed() : found
    }

    private func widened(_ bounds: Range<String.Index>, to isEnd: (Character) -> Bool) -> Range<String.Index> {
        let last = bounds.isEmpty ? bounds.upperBound : index(before: bounds.upperBound)
        let before = prefix(upTo: bounds.lowerBound).lastIndex(where: isEnd)
        let after = suffix(from: last).firstIndex(where: isEnd)
        return (before.map(index(after:)) ?? startIndex)..<(after.map(index(after:)) ?? endIndex)
    }

    /// The whole lines that the range touches, with their terminators.
    public func lineRange<R: RangeExpression>(for range: R) -> Range<String.Index> where R.Bound == String.Index {
        widened(range.relative(to: self), to: endsLine)
    }
    public func paragraphRange<R: RangeExpression>(for range: R) -> Range<String.Index> where R.Bound == String.Index {
        widened(range.relative(to: self), to: endsParagraph)
    }

    public func getLineStart<R: RangeExpression>(
        _ start: UnsafeMutablePointer<String.Index>, end: UnsafeMutablePointer<String.Index>,
        contentsEnd: UnsafeMutablePointer<String.Index>, for range: R
    ) where R.Bound == String.Index {
        let line = lineRange(for: range)
        (start.pointee, end.pointee, contentsEnd.pointee) = (line.lowerBound, line.upperBound, self[line].contentsEnd)
    }

    public func rangeOfComposedCharacterSequence(at position: String.Index) -> Range<String.Index> {
        rangeOfComposedCharacterSequences(for: position..<position)
    }

    public func rangeOfComposedCharacterSequences(for range: Range<String.Index>) -> Range<String.Index> {
        let start = indices.prefix { $0 <= range.lowerBound }.last ?? startIndex
        return start..<(self[start...].indices.dropFirst().first { $0 >= range.upperBound } ?? endIndex)
    }

    public func enumerateLines(invoking body: (_ line: String, _ stop: inout Bool) -> Void) {
        enumerateSubstrings(in: startIndex..., options: .byLines) { line, _, _, stop in body(line ?? "", &stop) }
    }

    public func enumerateSubstrings<R: RangeExpression>(
        in range: R, options: String.EnumerationOptions = [],
        _ body: (String?, Range<String.Index>, Range<String.Index>, inout Bool) -> Void
    ) where R.Bound == String.Index {
        var stop = false
        for piece in self[range].pieces(options) where !stop {
            body(
                options.contains(.substringNotRequired) ? nil : String(self[piece.contents]), piece.contents,
                piece.whole, &stop)
        }
    }
}
