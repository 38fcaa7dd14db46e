// Part of a string, which shares its storage and keeps its indices.

public struct Substring: StringProtocol, @unchecked Sendable {
    public typealias Element = Character
    public typealias Index = String.Index
    public typealias Iterator = String.Iterator
    public typealias SubSequence = Substring
    public typealias Indices = DefaultIndices<Substring>
    public typealias StringLiteralType = String
    public typealias ExtendedGraphemeClusterLiteralType = String
    public typealias UnicodeScalarLiteralType = String
    public typealias StringInterpolation = DefaultStringInterpolation

    public internal(set) var _base: String
    /// Both bounds are at the start of a scalar.
    public internal(set) var _start: Int
    public internal(set) var _end: Int
}

extension Substring: CustomDebugStringConvertible {
    public init(_ text: String) { self.init(_base: text, _start: 0, _end: text._count) }
    public init(stringLiteral value: String) { self.init(value) }
    public init(stringInterpolation: DefaultStringInterpolation) { self.init(stringInterpolation._text) }

    public var base: String { _base }
    public var description: String { _string }
    public var debugDescription: String { _string.debugDescription }

    public mutating func write(_ other: String) { append(contentsOf: other) }
}

extension Substring: RangeReplaceableCollection {
    public init() { self.init(String()) }

    public init<S: Sequence>(_ characters: S) where S.Element == Character {
        if Builtin.isSameType(S.self, Substring.self) {
            self = Builtin.bitCast(characters)
        } else {
            self.init(String(_characters: characters))
        }
    }

    public mutating func replaceSubrange<C: Collection>(_ subrange: Range<String.Index>, with newElements: C)
    where C.Element == Character {
        _replace(subrange, with: String(_characters: newElements))
    }

    mutating func _replace(_ bounds: Range<String.Index>, with text: String) {
        _checkRange(bounds)
        let tailLength = _base._count &- _end
        _base._replace(bounds, with: text)
        _end = _base._count &- tailLength
    }

    public mutating func append(_ character: Character) { _replace(endIndex..<endIndex, with: character._string) }

    public mutating func append<S: Sequence>(contentsOf newElements: S) where S.Element == Character {
        // Leaves the rest of the base behind, as Swift does, so its indices start anew.
        if _start != 0 || _end != _base._count { self = Substring(_string) }
        _base.append(contentsOf: newElements)
        _end = _base._count
    }

    public mutating func popFirst() -> Character? {
        if _start == _end { return nil }
        return removeFirst()
    }

    @discardableResult
    public mutating func removeFirst() -> Character {
        Builtin.trapIf(_start == _end, "Can't remove items from an empty collection")
        var offset = _start
        let character = _base._readCharacter(at: &offset, _end)
        _start = offset
        return character
    }

    public func filter(_ isIncluded: (Character) throws -> Bool) rethrows -> String {
        var result = String()
        for character in self {
            if try isIncluded(character) { result.append(character) }
        }
        return result
    }
}
