// What strings and substrings have in common, as collections of characters.

public protocol StringProtocol: _TextSpan, BidirectionalCollection, Comparable, Hashable,
    ExpressibleByStringInterpolation,
    LosslessStringConvertible, TextOutputStream, TextOutputStreamable
where
    Element == Character, Index == String.Index, SubSequence == Substring, StringLiteralType == String,
    StringInterpolation == DefaultStringInterpolation
{
    associatedtype UTF8View: Collection where UTF8View.Element == UInt8, UTF8View.Index == String.Index
    associatedtype UTF16View: BidirectionalCollection where UTF16View.Element == UInt16, UTF16View.Index == String.Index
    associatedtype UnicodeScalarView: BidirectionalCollection
    where UnicodeScalarView.Element == Unicode.Scalar, UnicodeScalarView.Index == String.Index

    var utf8: UTF8View { get }
    var utf16: UTF16View { get }
    var unicodeScalars: UnicodeScalarView { get }
}

extension StringProtocol {
    @inline(__always) public var startIndex: String.Index { String.Index(_character: _start) }
    @inline(__always) public var endIndex: String.Index { String.Index(_character: _end) }
    @inline(__always) public var isEmpty: Bool { _start == _end }
    public var count: Int { _base._countCharacters(_start, _end) }
    public var underestimatedCount: Int { _base._isKnownASCII ? count : (_end &- _start) / 4 }

    @inline(__always)
    public func makeIterator() -> String.Iterator { String.Iterator(_base: _base, _position: _start, _end: _end) }

    public subscript(position: String.Index) -> Character {
        var offset = _elementOffset(position)
        return _base._readCharacter(at: &offset, _end)
    }

    public subscript(bounds: Range<String.Index>) -> Substring { _substring(in: bounds) }

    @inline(__always)
    public func _next(_ position: inout String.Index) -> Character? {
        var offset = position._offset
        guard offset < _end else { return nil }
        let character = _base._readCharacter(at: &offset, _end)
        position = String.Index(_character: offset)
        return character
    }

    /// The offset of the character that contains `position`.
    @inline(__always)
    func _characterStart(_ position: String.Index) -> Int {
        let offset = _boundaryOffset(position)
        return Builtin.expect(position._isCharacterStart, true)
            ? offset : _base._characterStart(containing: offset, _start, _end)
    }

    public func index(after i: String.Index) -> String.Index {
        let offset = _characterStart(i)
        _trapIfOutOfBounds(offset >= _end)
        return String.Index(_character: _base._characterEnd(from: offset, _end))
    }

    public func index(before i: String.Index) -> String.Index {
        let offset = _characterStart(i)
        _trapIfOutOfBounds(offset <= _start)
        return String.Index(_character: _base._characterStart(before: offset, _start))
    }

    public func index(_ i: String.Index, offsetBy distance: Int) -> String.Index {
        let offset = _base._characterOffset(_characterStart(i), by: distance, _start, _end)
        _trapIfOutOfBounds(offset < 0)
        return String.Index(_character: offset)
    }

    public func index(_ i: String.Index, offsetBy distance: Int, limitedBy limit: String.Index) -> String.Index? {
        let offset = _base._characterOffset(_characterStart(i), by: distance, _start, _end)
        if distance >= 0 ? limit >= i && offset > limit._offset : limit <= i && offset < limit._offset { return nil }
        if offset < 0 && distance > 0 && limit >= i { return nil }
        _trapIfOutOfBounds(offset < 0)
        return String.Index(_character: offset)
    }

    public func distance(from start: String.Index, to end: String.Index) -> Int {
        let from = _characterStart(start)
        let to = _characterStart(end)
        return to < from ? -_base._countCharacters(to, from) : _base._countCharacters(from, to)
    }

    public func write<Target: TextOutputStream>(to target: inout Target) { target.write(_string) }

    public func lowercased() -> String { _substring._changingCase(toUpper: false) }
    public func uppercased() -> String { _substring._changingCase(toUpper: true) }
}

extension String {
    public struct Iterator: IteratorProtocol, Sequence {
        public typealias Element = Character

        let _base: String
        var _position: Int
        let _end: Int

        @inline(__always)
        public mutating func next() -> Character? {
            guard _position < _end else { return nil }
            return _base._readCharacter(at: &_position, _end)
        }
    }
}

extension Sequence where Element: StringProtocol {
    public func joined() -> String { joined(separator: String()) }

    public func joined(separator: String) -> String {
        var result = String()
        var isFirst = true
        for piece in self {
            if !isFirst { result.append(separator) }
            isFirst = false
            result.append(contentsOf: piece)
        }
        return result
    }
}
