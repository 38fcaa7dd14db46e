// How optionals, collections and ranges are coded.

extension Optional: Encodable where Wrapped: Encodable {
    public func encode(to encoder: any Encoder) throws {
        var container = encoder.singleValueContainer()
        if let value = self { try container.encode(value) } else { try container.encodeNil() }
    }
}

extension Optional: Decodable where Wrapped: Decodable {
    public init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        self = container.decodeNil() ? .none : .some(try container.decode(Wrapped.self))
    }
}

extension Never: Codable {
    public func encode(to encoder: any Encoder) throws {}

    public init(from decoder: any Decoder) throws {
        let problem = "Unable to decode an instance of Never."
        throw DecodingError.typeMismatch(
            Never.self, DecodingError.Context(codingPath: decoder.codingPath, debugDescription: problem))
    }
}

// MARK: Lists

extension Encoder {
    func _encodeList<S: Sequence>(_ elements: S) throws where S.Element: Encodable {
        var container = unkeyedContainer()
        for element in elements { try container.encode(element) }
    }
}

extension Decoder {
    func _decodeList<Element: Decodable>(of type: Element.Type) throws -> [Element] {
        var container = try unkeyedContainer()
        var elements: [Element] = []
        while !container.isAtEnd { elements.append(try container.decode(Element.self)) }
        return elements
    }

    func _decodeBound<Bound: Decodable>(_ type: Bound.Type) throws -> Bound {
        var container = try unkeyedContainer()
        return try container.decode(Bound.self)
    }

    /// The two bounds of a `range`, in order.
    func _decodeBounds<Bound: Decodable & Comparable>(of range: Any.Type) throws -> (lower: Bound, upper: Bound) {
        var container = try unkeyedContainer()
        let lower = try container.decode(Bound.self)
        let upper = try container.decode(Bound.self)
        if lower <= upper { return (lower, upper) }
        let problem = "Cannot initialize \(range) with a lowerBound (\(lower)) greater than upperBound (\(upper))"
        throw DecodingError._corrupted(at: codingPath, problem)
    }
}

extension Array: Encodable where Element: Encodable {
    public func encode(to encoder: any Encoder) throws { try encoder._encodeList(self) }
}

extension Array: Decodable where Element: Decodable {
    public init(from decoder: any Decoder) throws { self.init(try decoder._decodeList(of: Element.self)) }
}

extension ContiguousArray: Encodable where Element: Encodable {
    public func encode(to encoder: any Encoder) throws { try encoder._encodeList(self) }
}

extension ContiguousArray: Decodable where Element: Decodable {
    public init(from decoder: any Decoder) throws { self.init(try decoder._decodeList(of: Element.self)) }
}

extension Set: Encodable where Element: Encodable {
    public func encode(to encoder: any Encoder) throws { try encoder._encodeList(self) }
}

extension Set: Decodable where Element: Decodable {
    public init(from decoder: any Decoder) throws { self.init(try decoder._decodeList(of: Element.self)) }
}

// MARK: Ranges

extension Range: Encodable where Bound: Encodable {
    public func encode(to encoder: any Encoder) throws { try encoder._encodeList([lowerBound, upperBound]) }
}

extension Range: Decodable where Bound: Decodable {
    public init(from decoder: any Decoder) throws {
        self.init(uncheckedBounds: try decoder._decodeBounds(of: Self.self))
    }
}

extension ClosedRange: Encodable where Bound: Encodable {
    public func encode(to encoder: any Encoder) throws { try encoder._encodeList([lowerBound, upperBound]) }
}

extension ClosedRange: Decodable where Bound: Decodable {
    public init(from decoder: any Decoder) throws {
        self.init(uncheckedBounds: try decoder._decodeBounds(of: Self.self))
    }
}

extension PartialRangeFrom: Encodable where Bound: Encodable {
    public func encode(to encoder: any Encoder) throws { try encoder._encodeList([lowerBound]) }
}

extension PartialRangeFrom: Decodable where Bound: Decodable {
    public init(from decoder: any Decoder) throws { self.init(try decoder._decodeBound(Bound.self)) }
}

extension PartialRangeUpTo: Encodable where Bound: Encodable {
    public func encode(to encoder: any Encoder) throws { try encoder._encodeList([upperBound]) }
}

extension PartialRangeUpTo: Decodable where Bound: Decodable {
    public init(from decoder: any Decoder) throws { self.init(try decoder._decodeBound(Bound.self)) }
}

extension PartialRangeThrough: Encodable where Bound: Encodable {
    public func encode(to encoder: any Encoder) throws { try encoder._encodeList([upperBound]) }
}

extension PartialRangeThrough: Decodable where Bound: Decodable {
    public init(from decoder: any Decoder) throws { self.init(try decoder._decodeBound(Bound.self)) }
}

// MARK: Dictionaries. Keys that cannot be coding keys alternate with their values in a list.

extension Dictionary: Encodable where Key: Encodable, Value: Encodable {
    public func encode(to encoder: any Encoder) throws {
        guard Key.self is any CodingKeyRepresentable.Type else {
            var list = encoder.unkeyedContainer()
            for (key, value) in self {
                try list.encode(key)
                try list.encode(value)
            }
            return
        }
        var container = encoder.container(keyedBy: _DictionaryCodingKey.self)
        for (key, value) in self {
            let name = (key as! any CodingKeyRepresentable).codingKey.stringValue
            try container.encode(value, forKey: _DictionaryCodingKey(stringValue: name))
        }
    }
}

extension Dictionary: Decodable where Key: Decodable, Value: Decodable {
    public init(from decoder: any Decoder) throws {
        self.init()
        guard let keyType = Key.self as? any CodingKeyRepresentable.Type else {
            var list = try decoder.unkeyedContainer()
            while !list.isAtEnd {
                let key = try list.decode(Key.self)
                if list.isAtEnd {
                    let problem = "Expected collection of key-value pairs; encountered odd-length array instead."
                    throw DecodingError._corrupted(at: decoder.codingPath, problem)
                }
                updateValue(try list.decode(Value.self), forKey: key)
            }
            return
        }
        let container = try decoder.container(keyedBy: _DictionaryCodingKey.self)
        for codingKey in container.allKeys {
            guard let key = keyType.init(codingKey: codingKey) as? Key else {
                if Key.self == Int.self {
                    let problem = "Expected Int key but found String key instead."
                    throw DecodingError.typeMismatch(
                        Int.self, .init(codingPath: decoder.codingPath + [codingKey], debugDescription: problem))
                }
                let problem = "Could not convert key to type \(Key.self)"
                throw DecodingError.dataCorruptedError(forKey: codingKey, in: container, debugDescription: problem)
            }
            updateValue(try container.decode(Value.self, forKey: codingKey), forKey: key)
        }
    }
}
