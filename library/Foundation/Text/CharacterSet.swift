// Sets of Unicode scalars.

/// The code space is cut into spans, each of which includes the scalars of some general categories. So the
/// standard sets are one span, and combining sets never visits their members.
public struct CharacterSet: SetAlgebra, Hashable, Sendable {
    public typealias Element = Unicode.Scalar
    public typealias ArrayLiteralElement = Unicode.Scalar

    private struct Span {
        let start: UInt32
        /// One bit for each category, in the order of `_scalarGeneralCategory`.
        let categories: UInt32

        func contains(_ value: UInt32) -> Bool {
            categories == UInt32.max || (categories != 0 && categories >> _scalarGeneralCategory(value) & 1 == 1)
        }
    }

    private static var limit: UInt32 { 0x110000 }

    /// In order, from zero. Each runs up to the next.
    private let spans: [Span]
    /// The members below 128, as bits.
    private let ascii: UInt128

    private init(spans: [Span], ascii: UInt128) {
        self.spans = spans
        self.ascii = ascii
    }

    private init(categories: UInt32) {
        let span = Span(start: 0, categories: categories)
        var bits: UInt128 = 0
        for value: UInt32 in 0..<128 where span.contains(value) { bits |= 1 << value }
        self.init(spans: [span], ascii: bits)
    }

    /// The ranges are in order and do not overlap.
    private init(values ranges: [Range<UInt32>]) {
        var spans = [Span(start: 0, categories: 0)]
        var bits: UInt128 = 0
        for range in ranges where !range.isEmpty {
            if spans.last?.start == range.lowerBound { spans.removeLast() }
            spans.append(Span(start: range.lowerBound, categories: UInt32.max))
            spans.append(Span(start: range.upperBound, categories: 0))
            for value in range.clamped(to: 0..<128) { bits |= 1 << value }
        }
        self.init(spans: spans, ascii: bits)
    }

    public init() { self.init(values: []) }
    public init(charactersIn range: Range<Unicode.Scalar>) {
        self.init(values: [range.lowerBound.value..<range.upperBound.value])
    }

    public init(charactersIn range: ClosedRange<Unicode.Scalar>) {
        self.init(values: [range.lowerBound.value..<range.upperBound.value + 1])
    }

    public init(charactersIn text: String) { self.init(text.unicodeScalars) }
    public init(arrayLiteral members: Unicode.Scalar...) { self.init(members) }

    public init<S: Sequence>(_ members: S) where S.Element == Unicode.Scalar {
        self.init(
            values: Set(members).sorted().map { (member: Unicode.Scalar) -> Range<UInt32> in
                member.value..<member.value + 1
            })
    }

    public func contains(_ member: Unicode.Scalar) -> Bool {
        member.isASCII ? ascii &>> UInt128(member.value) & 1 == 1 : span(at: member.value).contains(member.value)
    }

    private func span(at value: UInt32) -> Span {
        var low = 0
        var high = spans.count
        while high - low > 1 {
            let middle = (low + high) / 2
            if spans[middle].start <= value { low = middle } else { high = middle }
        }
        return spans[low]
    }

    private func combined(
        with other: CharacterSet, ascii: UInt128, _ combine: (UInt32, UInt32) -> UInt32
    ) -> CharacterSet {
        var result = Array<Span>()
        for start in (spans + other.spans).map({ (span: Span) -> UInt32 in span.start }).sorted() {
            let categories = combine(span(at: start).categories, other.span(at: start).categories)
            if result.last?.categories != categories { result.append(Span(start: start, categories: categories)) }
        }
        return CharacterSet(spans: result, ascii: ascii)
    }

    private func hasMember(in values: Range<UInt32>) -> Bool {
        spans.indices.contains { (index: Int) -> Bool in
            let span = spans[index]
            let end = index + 1 < spans.count ? spans[index + 1].start : Self.limit
            return span.categories != 0 && (span.start..<end).clamped(to: values).contains(where: span.contains)
        }
    }

    public var isEmpty: Bool { ascii == 0 && !hasMember(in: 128..<Self.limit) }
    public func hasMember(inPlane plane: UInt8) -> Bool {
        hasMember(in: UInt32(plane) << 16..<(UInt32(plane) + 1) << 16)
    }

    public var inverted: CharacterSet { combined(with: self, ascii: ~ascii) { (mine: UInt32, _: UInt32) in ~mine } }
    public func union(_ other: CharacterSet) -> CharacterSet { combined(with: other, ascii: ascii | other.ascii, |) }
    public func intersection(_ other: CharacterSet) -> CharacterSet {
        combined(with: other, ascii: ascii & other.ascii, &)
    }
    public func symmetricDifference(_ other: CharacterSet) -> CharacterSet {
        combined(with: other, ascii: ascii ^ other.ascii, ^)
    }
    public func subtracting(_ other: CharacterSet) -> CharacterSet { intersection(other.inverted) }
    public func isSuperset(of other: CharacterSet) -> Bool { other.subtracting(self).isEmpty }

    public mutating func invert() { self = inverted }
    public mutating func formUnion(_ other: CharacterSet) { self = union(other) }
    public mutating func formIntersection(_ other: CharacterSet) { self = intersection(other) }
    public mutating func formSymmetricDifference(_ other: CharacterSet) { self = symmetricDifference(other) }
    public mutating func subtract(_ other: CharacterSet) { self = subtracting(other) }

    public mutating func insert(charactersIn text: String) { formUnion(CharacterSet(charactersIn: text)) }
    public mutating func insert(charactersIn range: Range<Unicode.Scalar>) {
        formUnion(CharacterSet(charactersIn: range))
    }
    public mutating func insert(charactersIn range: ClosedRange<Unicode.Scalar>) {
        formUnion(CharacterSet(charactersIn: range))
    }
    public mutating func remove(charactersIn text: String) { subtract(CharacterSet(charactersIn: text)) }
    public mutating func remove(charactersIn range: Range<Unicode.Scalar>) {
        subtract(CharacterSet(charactersIn: range))
    }
    public mutating func remove(charactersIn range: ClosedRange<Unicode.Scalar>) {
        subtract(CharacterSet(charactersIn: range))
    }

    @discardableResult
    public mutating func insert(_ member: Unicode.Scalar) -> (inserted: Bool, memberAfterInsert: Unicode.Scalar) {
        (inserted: update(with: member) == nil, memberAfterInsert: member)
    }

    @discardableResult
    public mutating func update(with member: Unicode.Scalar) -> Unicode.Scalar? {
        if contains(member) { return member }
        insert(charactersIn: member...member)
        return nil
    }

    @discardableResult
    public mutating func remove(_ member: Unicode.Scalar) -> Unicode.Scalar? {
        guard contains(member) else { return nil }
        remove(charactersIn: member...member)
        return member
    }

    /// One bit for each scalar of the basic plane, and then each other plane that has members, after its number.
    public var bitmapRepresentation: Data {
        var bytes = Array<UInt8>()
        for plane: UInt8 in 0...16 where plane == 0 || hasMember(inPlane: plane) {
            if plane > 0 { bytes.append(plane) }
            for first in stride(from: UInt32(plane) << 16, to: (UInt32(plane) + 1) << 16, by: 8) {
                var bits: UInt8 = 0
                for bit: UInt32 in 0..<8 where span(at: first + bit).contains(first + bit) { bits |= 1 << bit }
                bytes.append(bits)
            }
        }
        return Data(bytes)
    }

    public init(bitmapRepresentation data: Data) {
        var (rest, plane, ranges) = (data, UInt32.zero, [Range<UInt32>]())
        while !rest.isEmpty {
            for (offset, byte) in rest.prefix(8192).enumerated() {
                for bit: UInt32 in 0..<8 where byte >> bit & 1 == 1 {
                    let value = plane << 16 + 8 * UInt32(offset) + bit
                    ranges.append(
                        (ranges.last?.upperBound == value ? ranges.removeLast().lowerBound : value)..<value + 1)
                }
            }
            (plane, rest) = (UInt32(rest.dropFirst(8192).first ?? 0), rest.dropFirst(8193))
        }
        self.init(values: ranges)
    }

    public static func == (a: CharacterSet, b: CharacterSet) -> Bool {
        a.ascii == b.ascii && a.symmetricDifference(b).isEmpty
    }

    public func hash(into hasher: inout Hasher) { hasher.combine(ascii) }
}

extension CharacterSet {
    public static let uppercaseLetters = CharacterSet(categories: 0b101)
    public static let lowercaseLetters = CharacterSet(categories: 0b10)
    public static let capitalizedLetters = CharacterSet(categories: 0b100)
    public static let letters = CharacterSet(categories: 0xFF)
    public static let nonBaseCharacters = CharacterSet(categories: 0b111 << 5)
    public static let decimalDigits = CharacterSet(categories: 1 << 8)
    public static let alphanumerics = CharacterSet(categories: 0x7FF)
    public static let punctuationCharacters = CharacterSet(categories: 0x7F << 11)
    public static let symbols = CharacterSet(categories: 0xF << 18)
    public static let controlCharacters = CharacterSet(categories: 0b11 << 25)
    public static let illegalCharacters = CharacterSet(categories: 1 << 29)
    public static let whitespaces = CharacterSet(categories: 1 << 22).union(CharacterSet(charactersIn: "\t\u{200B}"))
    public static let newlines = CharacterSet(values: [0x0A..<0x0E, 0x85..<0x86, 0x2028..<0x202A])
    public static let whitespacesAndNewlines = whitespaces.union(newlines)

    public static let urlUserAllowed = allowedInURLs("")
    public static let urlPasswordAllowed = allowedInURLs("")
    public static let urlHostAllowed = allowedInURLs(":[]")
    public static let urlPathAllowed = allowedInURLs("/:@").subtracting(CharacterSet(charactersIn: ";"))
    public static let urlQueryAllowed = allowedInURLs("/:?@")
    public static let urlFragmentAllowed = allowedInURLs("/:?@")

    private static func allowedInURLs(_ extras: String) -> CharacterSet {
        CharacterSet(values: [0x30..<0x3A, 0x41..<0x5B, 0x61..<0x7B]).union(
            CharacterSet(charactersIn: "!$&'()*+,-.;=_~" + extras))
    }
}
