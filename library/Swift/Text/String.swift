// Making and editing strings.

extension String: StringProtocol {
    public typealias Element = Character
    public typealias SubSequence = Substring
    public typealias Indices = DefaultIndices<String>
    public typealias StringLiteralType = String
    public typealias ExtendedGraphemeClusterLiteralType = String
    public typealias UnicodeScalarLiteralType = String
    public typealias StringInterpolation = DefaultStringInterpolation

    @_transparent public var _base: String { self }
    @_transparent public var _start: Int { 0 }
    @inline(__always) public var _end: Int { _count }

    @_transparent public init(stringLiteral value: String) { self = value }
    @_transparent public init(stringInterpolation: DefaultStringInterpolation) { self = stringInterpolation._text }

    @_transparent public var description: String { self }

    public mutating func write(_ other: String) { append(other) }
}

extension String: _ExpressibleByBuiltinStringLiteral {
    @_transparent public init(_builtinLiteral value: String) { self = value }
}

extension String {
    public init(_ text: String) { self = text }
    public init(_ substring: Substring) { self = substring._string }
    public init(_ character: Character) { self = character._string }
    public init(_ scalar: Unicode.Scalar) { self.init(_scalar: scalar.value) }
    public init<T: LosslessStringConvertible>(_ value: T) { self = value.description }

    /// Settles the choice for a type that both of the other generic initializers accept.
    public init<S: Sequence & LosslessStringConvertible>(_ characters: S) where S.Element == Character {
        self = characters.description
    }

    public init(repeating repeatedValue: String, count: Int) {
        Builtin.trapIf(count < 0, "Negative count not allowed")
        self.init()
        reserveCapacity(repeatedValue._count * count)
        if repeatedValue._count == 1 && count > 15 {
            Builtin.fillBytes(_extend(by: count, isASCII: true), repeatedValue._byte(at: 0), count)
        } else {
            for _ in 0..<count { append(repeatedValue) }
        }
    }

    public init(
        unsafeUninitializedCapacity capacity: Int,
        initializingUTF8With initializer: (_ buffer: UnsafeMutableBufferPointer<UInt8>) throws -> Int
    ) rethrows {
        let bytes = UnsafeMutablePointer<UInt8>.allocate(capacity: capacity)
        defer { bytes.deallocate() }
        let count = try initializer(UnsafeMutableBufferPointer<UInt8>(start: bytes, count: capacity))
        self.init(_repairing: UnsafePointer<UInt8>(bytes), count: count)
    }
}

extension String: RangeReplaceableCollection {
    public init<S: Sequence>(_ characters: S) where S.Element == Character { self.init(_characters: characters) }

    init<S: Sequence>(_characters characters: S) where S.Element == Character {
        if Builtin.isSameType(S.self, String.self) {
            self = Builtin.bitCast(characters)
        } else {
            self.init()
            append(contentsOf: characters)
        }
    }

    public init(repeating repeatedValue: Character, count: Int) {
        self.init(repeating: repeatedValue._string, count: count)
    }

    public mutating func append(_ character: Character) {
        if character._isASCIIScalar {
            _append(ascii: Builtin.convert(character._key))
        } else {
            append(character._string)
        }
    }

    public mutating func append<S: Sequence>(contentsOf newElements: S) where S.Element == Character {
        if Builtin.isSameType(S.self, String.self) {
            let text: String = Builtin.bitCast(newElements)
            append(text)
        } else if Builtin.isSameType(S.self, Substring.self) {
            let text: Substring = Builtin.bitCast(newElements)
            _append(text._base, text._start, text._end)
        } else {
            for character in newElements { append(character) }
        }
    }

    public mutating func replaceSubrange<C: Collection>(_ subrange: Range<String.Index>, with newElements: C)
    where C.Element == Character {
        _replace(subrange, with: String(_characters: newElements))
    }

    public mutating func insert(_ character: Character, at i: String.Index) {
        let offset = _scalarStart(at: _boundaryOffset(i))
        _replace(offset, offset, with: character._string)
    }

    @discardableResult
    public mutating func remove(at i: String.Index) -> Character {
        let start = _scalarStart(at: _elementOffset(i))
        var end = start
        let character = _readCharacter(at: &end, _count)
        _replace(start, end, with: String())
        return character
    }

    mutating func _replace(_ bounds: Range<String.Index>, with text: String) {
        _checkRange(bounds)
        _replace(_scalarStart(at: bounds.lowerBound._offset), _scalarStart(at: bounds.upperBound._offset), with: text)
    }

    public mutating func removeAll(keepingCapacity keepCapacity: Bool = false) {
        if keepCapacity && Builtin.isUnique(&_high) { _low = _topBit } else { self = String() }
    }

    public static func + (left: __owned String, right: String) -> String {
        var result = left
        result.append(right)
        return result
    }

    public static func += (left: inout String, right: String) { left.append(right) }
}

extension String: CustomDebugStringConvertible {
    public var debugDescription: String {
        var result = "\""
        var followsEscape = true
        for scalar in unicodeScalars {
            // A combining mark would otherwise attach itself to the quote or the escape before it.
            let wouldCombine = followsEscape && !scalar.isASCII && ("x" + String(scalar)).count == 1
            let escape = scalar._escape(asASCII: wouldCombine)
            result.append(escape ?? String(scalar))
            followsEscape = escape != nil
        }
        result += "\""
        return result
    }
}

extension String: @unchecked Sendable {}
