// A set of Unicode scalars, held as the rule that decides membership.

public struct CharacterSet {
    let rule: (Unicode.Scalar) -> Bool

    init(where rule: @escaping (Unicode.Scalar) -> Bool) { self.rule = rule }

    /// The scalars whose general category has its bit set; `_scalarGeneralCategory` gives the order.
    init(categories: UInt32) {
        self.init(where: { scalar in categories >> _scalarGeneralCategory(scalar.value) & 1 == 1 })
    }

    public init() { self.init(where: { _ in false }) }
    public init(charactersIn range: Range<Unicode.Scalar>) { self.init(where: { scalar in range.contains(scalar) }) }
    public init(charactersIn range: ClosedRange<Unicode.Scalar>) { self.init(where: { scalar in range.contains(scalar) }) }

    public init(charactersIn text: String) {
        let members = Set<Unicode.Scalar>(text.unicodeScalars)
        self.init(where: { scalar in members.contains(scalar) })
    }

    public static var uppercaseLetters: CharacterSet { CharacterSet(categories: 0b101) }
    public static var lowercaseLetters: CharacterSet { CharacterSet(categories: 0b10) }
    public static var letters: CharacterSet { CharacterSet(categories: 0xFF) }
    public static var decimalDigits: CharacterSet { CharacterSet(categories: 1 << 8) }
    public static var alphanumerics: CharacterSet { CharacterSet(categories: 0x7FF) }
    public static var punctuationCharacters: CharacterSet { CharacterSet(categories: 0x7F << 11) }
    public static var symbols: CharacterSet { CharacterSet(categories: 0xF << 18) }
    public static var controlCharacters: CharacterSet { CharacterSet(categories: 0b11 << 25) }
    public static var whitespacesAndNewlines: CharacterSet { whitespaces.union(newlines) }

    public static var whitespaces: CharacterSet {
        CharacterSet(categories: 1 << 22).union(CharacterSet(where: { scalar in scalar == "\t" || scalar == "\u{200B}" }))
    }

    public static var newlines: CharacterSet {
        CharacterSet(where: { scalar in
            let value = scalar.value
            return (value >= 0x0A && value <= 0x0D) || value == 0x85 || value == 0x2028 || value == 0x2029
        })
    }

    public func contains(_ member: Unicode.Scalar) -> Bool { rule(member) }

    public var inverted: CharacterSet { CharacterSet(where: { scalar in !self.contains(scalar) }) }

    public func union(_ other: CharacterSet) -> CharacterSet {
        CharacterSet(where: { scalar in other.contains(scalar) || self.contains(scalar) })
    }

    public func intersection(_ other: CharacterSet) -> CharacterSet {
        CharacterSet(where: { scalar in other.contains(scalar) && self.contains(scalar) })
    }

    public func subtracting(_ other: CharacterSet) -> CharacterSet { intersection(other.inverted) }

    public mutating func invert() { self = inverted }
    public mutating func formUnion(_ other: CharacterSet) { self = union(other) }
    public mutating func formIntersection(_ other: CharacterSet) { self = intersection(other) }
    public mutating func subtract(_ other: CharacterSet) { self = subtracting(other) }
    public mutating func insert(charactersIn text: String) { formUnion(CharacterSet(charactersIn: text)) }
    public mutating func remove(charactersIn text: String) { subtract(CharacterSet(charactersIn: text)) }
}

extension CharacterSet: ExpressibleByArrayLiteral {
    public typealias ArrayLiteralElement = Unicode.Scalar

    public init(arrayLiteral members: Unicode.Scalar...) { self.init(where: { scalar in members.contains(scalar) }) }
}
