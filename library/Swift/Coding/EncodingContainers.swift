// The containers that an encoder hands out. Each basic type has an overload of its own, so that an
// encoder can treat it apart from the values that encode themselves.

public protocol SingleValueEncodingContainer {
    var codingPath: [any CodingKey] { get }

    mutating func encodeNil() throws
    mutating func encode(_ value: Bool) throws
    mutating func encode(_ value: String) throws
    mutating func encode(_ value: Double) throws
    mutating func encode(_ value: Float) throws
    mutating func encode(_ value: Int) throws
    mutating func encode(_ value: Int8) throws
    mutating func encode(_ value: Int16) throws
    mutating func encode(_ value: Int32) throws
    mutating func encode(_ value: Int64) throws
    mutating func encode(_ value: UInt) throws
    mutating func encode(_ value: UInt8) throws
    mutating func encode(_ value: UInt16) throws
    mutating func encode(_ value: UInt32) throws
    mutating func encode(_ value: UInt64) throws
    mutating func encode(_ value: Int128) throws
    mutating func encode(_ value: UInt128) throws
    mutating func encode<T: Encodable>(_ value: T) throws
}

extension SingleValueEncodingContainer {
    public mutating func encode(_ value: Int128) throws { throw _unsupported(value) }
    public mutating func encode(_ value: UInt128) throws { throw _unsupported(value) }

    func _unsupported<T>(_ value: T) -> EncodingError {
        let problem = "Encoder has not implemented support for \(T.self)"
        return .invalidValue(value, EncodingError.Context(codingPath: codingPath, debugDescription: problem))
    }
}

public protocol UnkeyedEncodingContainer {
    var codingPath: [any CodingKey] { get }
    var count: Int { get }

    mutating func encodeNil() throws
    mutating func encode(_ value: Bool) throws
    mutating func encode(_ value: String) throws
    mutating func encode(_ value: Double) throws
    mutating func encode(_ value: Float) throws
    mutating func encode(_ value: Int) throws
    mutating func encode(_ value: Int8) throws
    mutating func encode(_ value: Int16) throws
    mutating func encode(_ value: Int32) throws
    mutating func encode(_ value: Int64) throws
    mutating func encode(_ value: UInt) throws
    mutating func encode(_ value: UInt8) throws
    mutating func encode(_ value: UInt16) throws
    mutating func encode(_ value: UInt32) throws
    mutating func encode(_ value: UInt64) throws
    mutating func encode<T: Encodable>(_ value: T) throws
    mutating func encode<T: Sequence>(contentsOf sequence: T) throws where T.Element: Encodable
    mutating func encodeConditional<T: AnyObject & Encodable>(_ object: T) throws

    mutating func nestedContainer<NestedKey>(keyedBy keyType: NestedKey.Type) -> KeyedEncodingContainer<NestedKey>
    mutating func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer
    mutating func superEncoder() -> any Encoder
}

extension UnkeyedEncodingContainer {
    public mutating func encode<T: Sequence>(contentsOf sequence: T) throws where T.Element: Encodable {
        for element in sequence { try encode(element) }
    }

    public mutating func encodeConditional<T: AnyObject & Encodable>(_ object: T) throws { try encode(object) }
}

public protocol KeyedEncodingContainerProtocol<Key> {
    associatedtype Key: CodingKey

    var codingPath: [any CodingKey] { get }

    mutating func encodeNil(forKey key: Key) throws
    mutating func encode(_ value: Bool, forKey key: Key) throws
    mutating func encode(_ value: String, forKey key: Key) throws
    mutating func encode(_ value: Double, forKey key: Key) throws
    mutating func encode(_ value: Float, forKey key: Key) throws
    mutating func encode(_ value: Int, forKey key: Key) throws
    mutating func encode(_ value: Int8, forKey key: Key) throws
    mutating func encode(_ value: Int16, forKey key: Key) throws
    mutating func encode(_ value: Int32, forKey key: Key) throws
    mutating func encode(_ value: Int64, forKey key: Key) throws
    mutating func encode(_ value: UInt, forKey key: Key) throws
    mutating func encode(_ value: UInt8, forKey key: Key) throws
    mutating func encode(_ value: UInt16, forKey key: Key) throws
    mutating func encode(_ value: UInt32, forKey key: Key) throws
    mutating func encode(_ value: UInt64, forKey key: Key) throws
    mutating func encode<T: Encodable>(_ value: T, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: Bool?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: String?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: Double?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: Float?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: Int?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: Int8?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: Int16?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: Int32?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: Int64?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: UInt?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: UInt8?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: UInt16?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: UInt32?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: UInt64?, forKey key: Key) throws
    mutating func encodeIfPresent<T: Encodable>(_ value: T?, forKey key: Key) throws
    mutating func encodeConditional<T: AnyObject & Encodable>(_ object: T, forKey key: Key) throws

    mutating func nestedContainer<NestedKey>(
        keyedBy keyType: NestedKey.Type, forKey key: Key
    ) -> KeyedEncodingContainer<NestedKey>
    mutating func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer
    mutating func superEncoder() -> any Encoder
    mutating func superEncoder(forKey key: Key) -> any Encoder
}

extension KeyedEncodingContainerProtocol {
    public mutating func encodeIfPresent(_ value: Bool?, forKey key: Key) throws {
        if let present = value { try encode(present, forKey: key) }
    }

    public mutating func encodeIfPresent(_ value: String?, forKey key: Key) throws {
        if let present = value { try encode(present, forKey: key) }
    }

    public mutating func encodeIfPresent(_ value: Double?, forKey key: Key) throws {
        if let present = value { try encode(present, forKey: key) }
    }

    public mutating func encodeIfPresent(_ value: Float?, forKey key: Key) throws {
        if let present = value { try encode(present, forKey: key) }
    }

    public mutating func encodeIfPresent(_ value: Int?, forKey key: Key) throws {
        if let present = value { try encode(present, forKey: key) }
    }

    public mutating func encodeIfPresent(_ value: Int8?, forKey key: Key) throws {
        if let present = value { try encode(present, forKey: key) }
    }

    public mutating func encodeIfPresent(_ value: Int16?, forKey key: Key) throws {
        if let present = value { try encode(present, forKey: key) }
    }

    public mutating func encodeIfPresent(_ value: Int32?, forKey key: Key) throws {
        if let present = value { try encode(present, forKey: key) }
    }

    public mutating func encodeIfPresent(_ value: Int64?, forKey key: Key) throws {
        if let present = value { try encode(present, forKey: key) }
    }

    public mutating func encodeIfPresent(_ value: UInt?, forKey key: Key) throws {
        if let present = value { try encode(present, forKey: key) }
    }

    public mutating func encodeIfPresent(_ value: UInt8?, forKey key: Key) throws {
        if let present = value { try encode(present, forKey: key) }
    }

    public mutating func encodeIfPresent(_ value: UInt16?, forKey key: Key) throws {
        if let present = value { try encode(present, forKey: key) }
    }

    public mutating func encodeIfPresent(_ value: UInt32?, forKey key: Key) throws {
        if let present = value { try encode(present, forKey: key) }
    }

    public mutating func encodeIfPresent(_ value: UInt64?, forKey key: Key) throws {
        if let present = value { try encode(present, forKey: key) }
    }

    public mutating func encodeIfPresent<T: Encodable>(_ value: T?, forKey key: Key) throws {
        if let present = value { try encode(present, forKey: key) }
    }

    public mutating func encodeConditional<T: AnyObject & Encodable>(_ object: T, forKey key: Key) throws {
        try encode(object, forKey: key)
    }
}

public struct KeyedEncodingContainer<K: CodingKey>: KeyedEncodingContainerProtocol {
    public typealias Key = K

    var _base: any KeyedEncodingContainerProtocol<K>

    public init<Container: KeyedEncodingContainerProtocol>(_ container: Container) where Container.Key == K {
        _base = container
    }

    public var codingPath: [any CodingKey] { _base.codingPath }

    public mutating func encodeNil(forKey key: K) throws { try _base.encodeNil(forKey: key) }
    public mutating func encode(_ value: Bool, forKey key: K) throws { try _base.encode(value, forKey: key) }
    public mutating func encode(_ value: String, forKey key: K) throws { try _base.encode(value, forKey: key) }
    public mutating func encode(_ value: Double, forKey key: K) throws { try _base.encode(value, forKey: key) }
    public mutating func encode(_ value: Float, forKey key: K) throws { try _base.encode(value, forKey: key) }
    public mutating func encode(_ value: Int, forKey key: K) throws { try _base.encode(value, forKey: key) }
    public mutating func encode(_ value: Int8, forKey key: K) throws { try _base.encode(value, forKey: key) }
    public mutating func encode(_ value: Int16, forKey key: K) throws { try _base.encode(value, forKey: key) }
    public mutating func encode(_ value: Int32, forKey key: K) throws { try _base.encode(value, forKey: key) }
    public mutating func encode(_ value: Int64, forKey key: K) throws { try _base.encode(value, forKey: key) }
    public mutating func encode(_ value: UInt, forKey key: K) throws { try _base.encode(value, forKey: key) }
    public mutating func encode(_ value: UInt8, forKey key: K) throws { try _base.encode(value, forKey: key) }
    public mutating func encode(_ value: UInt16, forKey key: K) throws { try _base.encode(value, forKey: key) }
    public mutating func encode(_ value: UInt32, forKey key: K) throws { try _base.encode(value, forKey: key) }
    public mutating func encode(_ value: UInt64, forKey key: K) throws { try _base.encode(value, forKey: key) }
    public mutating func encode<T: Encodable>(_ value: T, forKey key: K) throws { try _base.encode(value, forKey: key) }

    public mutating func encodeIfPresent(_ value: Bool?, forKey key: K) throws {
        try _base.encodeIfPresent(value, forKey: key)
    }

    public mutating func encodeIfPresent(_ value: String?, forKey key: K) throws {
        try _base.encodeIfPresent(value, forKey: key)
    }

    public mutating func encodeIfPresent(_ value: Double?, forKey key: K) throws {
        try _base.encodeIfPresent(value, forKey: key)
    }

    public mutating func encodeIfPresent(_ value: Float?, forKey key: K) throws {
        try _base.encodeIfPresent(value, forKey: key)
    }

    public mutating func encodeIfPresent(_ value: Int?, forKey key: K) throws {
        try _base.encodeIfPresent(value, forKey: key)
    }

    public mutating func encodeIfPresent(_ value: Int8?, forKey key: K) throws {
        try _base.encodeIfPresent(value, forKey: key)
    }

    public mutating func encodeIfPresent(_ value: Int16?, forKey key: K) throws {
        try _base.encodeIfPresent(value, forKey: key)
    }

    public mutating func encodeIfPresent(_ value: Int32?, forKey key: K) throws {
        try _base.encodeIfPresent(value, forKey: key)
    }

    public mutating func encodeIfPresent(_ value: Int64?, forKey key: K) throws {
        try _base.encodeIfPresent(value, forKey: key)
    }

    public mutating func encodeIfPresent(_ value: UInt?, forKey key: K) throws {
        try _base.encodeIfPresent(value, forKey: key)
    }

    public mutating func encodeIfPresent(_ value: UInt8?, forKey key: K) throws {
        try _base.encodeIfPresent(value, forKey: key)
    }

    public mutating func encodeIfPresent(_ value: UInt16?, forKey key: K) throws {
        try _base.encodeIfPresent(value, forKey: key)
    }

    public mutating func encodeIfPresent(_ value: UInt32?, forKey key: K) throws {
        try _base.encodeIfPresent(value, forKey: key)
    }

    public mutating func encodeIfPresent(_ value: UInt64?, forKey key: K) throws {
        try _base.encodeIfPresent(value, forKey: key)
    }

    public mutating func encodeIfPresent<T: Encodable>(_ value: T?, forKey key: K) throws {
        try _base.encodeIfPresent(value, forKey: key)
    }

    public mutating func encodeConditional<T: AnyObject & Encodable>(_ object: T, forKey key: K) throws {
        try _base.encodeConditional(object, forKey: key)
    }

    public mutating func nestedContainer<NestedKey>(
        keyedBy keyType: NestedKey.Type, forKey key: K
    ) -> KeyedEncodingContainer<NestedKey> {
        _base.nestedContainer(keyedBy: keyType, forKey: key)
    }

    public mutating func nestedUnkeyedContainer(forKey key: K) -> any UnkeyedEncodingContainer {
        _base.nestedUnkeyedContainer(forKey: key)
    }

    public mutating func superEncoder() -> any Encoder { _base.superEncoder() }
    public mutating func superEncoder(forKey key: K) -> any Encoder { _base.superEncoder(forKey: key) }
}
