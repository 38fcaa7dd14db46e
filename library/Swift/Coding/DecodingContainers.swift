// The containers that a decoder hands out. Each basic type has an overload of its own, so that a
// decoder can treat it apart from the values that decode themselves.

public protocol SingleValueDecodingContainer {
    var codingPath: [any CodingKey] { get }

    func decodeNil() -> Bool
    func decode(_ type: Bool.Type) throws -> Bool
    func decode(_ type: String.Type) throws -> String
    func decode(_ type: Double.Type) throws -> Double
    func decode(_ type: Float.Type) throws -> Float
    func decode(_ type: Int.Type) throws -> Int
    func decode(_ type: Int8.Type) throws -> Int8
    func decode(_ type: Int16.Type) throws -> Int16
    func decode(_ type: Int32.Type) throws -> Int32
    func decode(_ type: Int64.Type) throws -> Int64
    func decode(_ type: UInt.Type) throws -> UInt
    func decode(_ type: UInt8.Type) throws -> UInt8
    func decode(_ type: UInt16.Type) throws -> UInt16
    func decode(_ type: UInt32.Type) throws -> UInt32
    func decode(_ type: UInt64.Type) throws -> UInt64
    func decode(_ type: Int128.Type) throws -> Int128
    func decode(_ type: UInt128.Type) throws -> UInt128
    func decode<T: Decodable>(_ type: T.Type) throws -> T
}

extension SingleValueDecodingContainer {
    public func decode(_ type: Int128.Type) throws -> Int128 { throw _unsupported(type) }
    public func decode(_ type: UInt128.Type) throws -> UInt128 { throw _unsupported(type) }

    func _unsupported(_ type: Any.Type) -> DecodingError {
        let problem = "Decoder has not implemented support for \(type)"
        return .typeMismatch(type, DecodingError.Context(codingPath: codingPath, debugDescription: problem))
    }
}

public protocol UnkeyedDecodingContainer {
    var codingPath: [any CodingKey] { get }
    var count: Int? { get }
    var isAtEnd: Bool { get }
    var currentIndex: Int { get }

    mutating func decodeNil() throws -> Bool
    mutating func decode(_ type: Bool.Type) throws -> Bool
    mutating func decode(_ type: String.Type) throws -> String
    mutating func decode(_ type: Double.Type) throws -> Double
    mutating func decode(_ type: Float.Type) throws -> Float
    mutating func decode(_ type: Int.Type) throws -> Int
    mutating func decode(_ type: Int8.Type) throws -> Int8
    mutating func decode(_ type: Int16.Type) throws -> Int16
    mutating func decode(_ type: Int32.Type) throws -> Int32
    mutating func decode(_ type: Int64.Type) throws -> Int64
    mutating func decode(_ type: UInt.Type) throws -> UInt
    mutating func decode(_ type: UInt8.Type) throws -> UInt8
    mutating func decode(_ type: UInt16.Type) throws -> UInt16
    mutating func decode(_ type: UInt32.Type) throws -> UInt32
    mutating func decode(_ type: UInt64.Type) throws -> UInt64
    mutating func decode<T: Decodable>(_ type: T.Type) throws -> T
    mutating func decodeIfPresent(_ type: Bool.Type) throws -> Bool?
    mutating func decodeIfPresent(_ type: String.Type) throws -> String?
    mutating func decodeIfPresent(_ type: Double.Type) throws -> Double?
    mutating func decodeIfPresent(_ type: Float.Type) throws -> Float?
    mutating func decodeIfPresent(_ type: Int.Type) throws -> Int?
    mutating func decodeIfPresent(_ type: Int8.Type) throws -> Int8?
    mutating func decodeIfPresent(_ type: Int16.Type) throws -> Int16?
    mutating func decodeIfPresent(_ type: Int32.Type) throws -> Int32?
    mutating func decodeIfPresent(_ type: Int64.Type) throws -> Int64?
    mutating func decodeIfPresent(_ type: UInt.Type) throws -> UInt?
    mutating func decodeIfPresent(_ type: UInt8.Type) throws -> UInt8?
    mutating func decodeIfPresent(_ type: UInt16.Type) throws -> UInt16?
    mutating func decodeIfPresent(_ type: UInt32.Type) throws -> UInt32?
    mutating func decodeIfPresent(_ type: UInt64.Type) throws -> UInt64?
    mutating func decodeIfPresent<T: Decodable>(_ type: T.Type) throws -> T?

    mutating func nestedContainer<NestedKey>(keyedBy type: NestedKey.Type) throws -> KeyedDecodingContainer<NestedKey>
    mutating func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer
    mutating func superDecoder() throws -> any Decoder
}

extension UnkeyedDecodingContainer {
    /// Steps over a null.
    mutating func _hasValue() throws -> Bool { try !isAtEnd && !decodeNil() }

    public mutating func decodeIfPresent(_ type: Bool.Type) throws -> Bool? {
        try _hasValue() ? .some(decode(type)) : .none
    }

    public mutating func decodeIfPresent(_ type: String.Type) throws -> String? {
        try _hasValue() ? .some(decode(type)) : .none
    }

    public mutating func decodeIfPresent(_ type: Double.Type) throws -> Double? {
        try _hasValue() ? .some(decode(type)) : .none
    }

    public mutating func decodeIfPresent(_ type: Float.Type) throws -> Float? {
        try _hasValue() ? .some(decode(type)) : .none
    }

    public mutating func decodeIfPresent(_ type: Int.Type) throws -> Int? {
        try _hasValue() ? .some(decode(type)) : .none
    }

    public mutating func decodeIfPresent(_ type: Int8.Type) throws -> Int8? {
        try _hasValue() ? .some(decode(type)) : .none
    }

    public mutating func decodeIfPresent(_ type: Int16.Type) throws -> Int16? {
        try _hasValue() ? .some(decode(type)) : .none
    }

    public mutating func decodeIfPresent(_ type: Int32.Type) throws -> Int32? {
        try _hasValue() ? .some(decode(type)) : .none
    }

    public mutating func decodeIfPresent(_ type: Int64.Type) throws -> Int64? {
        try _hasValue() ? .some(decode(type)) : .none
    }

    public mutating func decodeIfPresent(_ type: UInt.Type) throws -> UInt? {
        try _hasValue() ? .some(decode(type)) : .none
    }

    public mutating func decodeIfPresent(_ type: UInt8.Type) throws -> UInt8? {
        try _hasValue() ? .some(decode(type)) : .none
    }

    public mutating func decodeIfPresent(_ type: UInt16.Type) throws -> UInt16? {
        try _hasValue() ? .some(decode(type)) : .none
    }

    public mutating func decodeIfPresent(_ type: UInt32.Type) throws -> UInt32? {
        try _hasValue() ? .some(decode(type)) : .none
    }

    public mutating func decodeIfPresent(_ type: UInt64.Type) throws -> UInt64? {
        try _hasValue() ? .some(decode(type)) : .none
    }

    public mutating func decodeIfPresent<T: Decodable>(_ type: T.Type) throws -> T? {
        try _hasValue() ? .some(decode(type)) : .none
    }
}

public protocol KeyedDecodingContainerProtocol<Key> {
    associatedtype Key: CodingKey

    var codingPath: [any CodingKey] { get }
    var allKeys: [Key] { get }

    func contains(_ key: Key) -> Bool
    func decodeNil(forKey key: Key) throws -> Bool
    func decode(_ type: Bool.Type, forKey key: Key) throws -> Bool
    func decode(_ type: String.Type, forKey key: Key) throws -> String
    func decode(_ type: Double.Type, forKey key: Key) throws -> Double
    func decode(_ type: Float.Type, forKey key: Key) throws -> Float
    func decode(_ type: Int.Type, forKey key: Key) throws -> Int
    func decode(_ type: Int8.Type, forKey key: Key) throws -> Int8
    func decode(_ type: Int16.Type, forKey key: Key) throws -> Int16
    func decode(_ type: Int32.Type, forKey key: Key) throws -> Int32
    func decode(_ type: Int64.Type, forKey key: Key) throws -> Int64
    func decode(_ type: UInt.Type, forKey key: Key) throws -> UInt
    func decode(_ type: UInt8.Type, forKey key: Key) throws -> UInt8
    func decode(_ type: UInt16.Type, forKey key: Key) throws -> UInt16
    func decode(_ type: UInt32.Type, forKey key: Key) throws -> UInt32
    func decode(_ type: UInt64.Type, forKey key: Key) throws -> UInt64
    func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T
    func decodeIfPresent(_ type: Bool.Type, forKey key: Key) throws -> Bool?
    func decodeIfPresent(_ type: String.Type, forKey key: Key) throws -> String?
    func decodeIfPresent(_ type: Double.Type, forKey key: Key) throws -> Double?
    func decodeIfPresent(_ type: Float.Type, forKey key: Key) throws -> Float?
    func decodeIfPresent(_ type: Int.Type, forKey key: Key) throws -> Int?
    func decodeIfPresent(_ type: Int8.Type, forKey key: Key) throws -> Int8?
    func decodeIfPresent(_ type: Int16.Type, forKey key: Key) throws -> Int16?
    func decodeIfPresent(_ type: Int32.Type, forKey key: Key) throws -> Int32?
    func decodeIfPresent(_ type: Int64.Type, forKey key: Key) throws -> Int64?
    func decodeIfPresent(_ type: UInt.Type, forKey key: Key) throws -> UInt?
    func decodeIfPresent(_ type: UInt8.Type, forKey key: Key) throws -> UInt8?
    func decodeIfPresent(_ type: UInt16.Type, forKey key: Key) throws -> UInt16?
    func decodeIfPresent(_ type: UInt32.Type, forKey key: Key) throws -> UInt32?
    func decodeIfPresent(_ type: UInt64.Type, forKey key: Key) throws -> UInt64?
    func decodeIfPresent<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T?

    func nestedContainer<NestedKey>(
        keyedBy type: NestedKey.Type, forKey key: Key
    ) throws -> KeyedDecodingContainer<NestedKey>
    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer
    func superDecoder() throws -> any Decoder
    func superDecoder(forKey key: Key) throws -> any Decoder
}

extension KeyedDecodingContainerProtocol {
    func _hasValue(forKey key: Key) throws -> Bool { try contains(key) && !decodeNil(forKey: key) }

    public func decodeIfPresent(_ type: Bool.Type, forKey key: Key) throws -> Bool? {
        try _hasValue(forKey: key) ? .some(decode(type, forKey: key)) : .none
    }

    public func decodeIfPresent(_ type: String.Type, forKey key: Key) throws -> String? {
        try _hasValue(forKey: key) ? .some(decode(type, forKey: key)) : .none
    }

    public func decodeIfPresent(_ type: Double.Type, forKey key: Key) throws -> Double? {
        try _hasValue(forKey: key) ? .some(decode(type, forKey: key)) : .none
    }

    public func decodeIfPresent(_ type: Float.Type, forKey key: Key) throws -> Float? {
        try _hasValue(forKey: key) ? .some(decode(type, forKey: key)) : .none
    }

    public func decodeIfPresent(_ type: Int.Type, forKey key: Key) throws -> Int? {
        try _hasValue(forKey: key) ? .some(decode(type, forKey: key)) : .none
    }

    public func decodeIfPresent(_ type: Int8.Type, forKey key: Key) throws -> Int8? {
        try _hasValue(forKey: key) ? .some(decode(type, forKey: key)) : .none
    }

    public func decodeIfPresent(_ type: Int16.Type, forKey key: Key) throws -> Int16? {
        try _hasValue(forKey: key) ? .some(decode(type, forKey: key)) : .none
    }

    public func decodeIfPresent(_ type: Int32.Type, forKey key: Key) throws -> Int32? {
        try _hasValue(forKey: key) ? .some(decode(type, forKey: key)) : .none
    }

    public func decodeIfPresent(_ type: Int64.Type, forKey key: Key) throws -> Int64? {
        try _hasValue(forKey: key) ? .some(decode(type, forKey: key)) : .none
    }

    public func decodeIfPresent(_ type: UInt.Type, forKey key: Key) throws -> UInt? {
        try _hasValue(forKey: key) ? .some(decode(type, forKey: key)) : .none
    }

    public func decodeIfPresent(_ type: UInt8.Type, forKey key: Key) throws -> UInt8? {
        try _hasValue(forKey: key) ? .some(decode(type, forKey: key)) : .none
    }

    public func decodeIfPresent(_ type: UInt16.Type, forKey key: Key) throws -> UInt16? {
        try _hasValue(forKey: key) ? .some(decode(type, forKey: key)) : .none
    }

    public func decodeIfPresent(_ type: UInt32.Type, forKey key: Key) throws -> UInt32? {
        try _hasValue(forKey: key) ? .some(decode(type, forKey: key)) : .none
    }

    public func decodeIfPresent(_ type: UInt64.Type, forKey key: Key) throws -> UInt64? {
        try _hasValue(forKey: key) ? .some(decode(type, forKey: key)) : .none
    }

    public func decodeIfPresent<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T? {
        try _hasValue(forKey: key) ? .some(decode(type, forKey: key)) : .none
    }
}

public struct KeyedDecodingContainer<K: CodingKey>: KeyedDecodingContainerProtocol {
    public typealias Key = K

    let _base: any KeyedDecodingContainerProtocol<K>

    public init<Container: KeyedDecodingContainerProtocol>(_ container: Container) where Container.Key == K {
        _base = container
    }

    public var codingPath: [any CodingKey] { _base.codingPath }
    public var allKeys: [K] { _base.allKeys }

    public func contains(_ key: K) -> Bool { _base.contains(key) }
    public func decodeNil(forKey key: K) throws -> Bool { try _base.decodeNil(forKey: key) }
    public func decode(_ type: Bool.Type, forKey key: K) throws -> Bool { try _base.decode(type, forKey: key) }
    public func decode(_ type: String.Type, forKey key: K) throws -> String { try _base.decode(type, forKey: key) }
    public func decode(_ type: Double.Type, forKey key: K) throws -> Double { try _base.decode(type, forKey: key) }
    public func decode(_ type: Float.Type, forKey key: K) throws -> Float { try _base.decode(type, forKey: key) }
    public func decode(_ type: Int.Type, forKey key: K) throws -> Int { try _base.decode(type, forKey: key) }
    public func decode(_ type: Int8.Type, forKey key: K) throws -> Int8 { try _base.decode(type, forKey: key) }
    public func decode(_ type: Int16.Type, forKey key: K) throws -> Int16 { try _base.decode(type, forKey: key) }
    public func decode(_ type: Int32.Type, forKey key: K) throws -> Int32 { try _base.decode(type, forKey: key) }
    public func decode(_ type: Int64.Type, forKey key: K) throws -> Int64 { try _base.decode(type, forKey: key) }
    public func decode(_ type: UInt.Type, forKey key: K) throws -> UInt { try _base.decode(type, forKey: key) }
    public func decode(_ type: UInt8.Type, forKey key: K) throws -> UInt8 { try _base.decode(type, forKey: key) }
    public func decode(_ type: UInt16.Type, forKey key: K) throws -> UInt16 { try _base.decode(type, forKey: key) }
    public func decode(_ type: UInt32.Type, forKey key: K) throws -> UInt32 { try _base.decode(type, forKey: key) }
    public func decode(_ type: UInt64.Type, forKey key: K) throws -> UInt64 { try _base.decode(type, forKey: key) }
    public func decode<T: Decodable>(_ type: T.Type, forKey key: K) throws -> T { try _base.decode(type, forKey: key) }

    public func decodeIfPresent(_ type: Bool.Type, forKey key: K) throws -> Bool? {
        try _base.decodeIfPresent(type, forKey: key)
    }

    public func decodeIfPresent(_ type: String.Type, forKey key: K) throws -> String? {
        try _base.decodeIfPresent(type, forKey: key)
    }

    public func decodeIfPresent(_ type: Double.Type, forKey key: K) throws -> Double? {
        try _base.decodeIfPresent(type, forKey: key)
    }

    public func decodeIfPresent(_ type: Float.Type, forKey key: K) throws -> Float? {
        try _base.decodeIfPresent(type, forKey: key)
    }

    public func decodeIfPresent(_ type: Int.Type, forKey key: K) throws -> Int? {
        try _base.decodeIfPresent(type, forKey: key)
    }

    public func decodeIfPresent(_ type: Int8.Type, forKey key: K) throws -> Int8? {
        try _base.decodeIfPresent(type, forKey: key)
    }

    public func decodeIfPresent(_ type: Int16.Type, forKey key: K) throws -> Int16? {
        try _base.decodeIfPresent(type, forKey: key)
    }

    public func decodeIfPresent(_ type: Int32.Type, forKey key: K) throws -> Int32? {
        try _base.decodeIfPresent(type, forKey: key)
    }

    public func decodeIfPresent(_ type: Int64.Type, forKey key: K) throws -> Int64? {
        try _base.decodeIfPresent(type, forKey: key)
    }

    public func decodeIfPresent(_ type: UInt.Type, forKey key: K) throws -> UInt? {
        try _base.decodeIfPresent(type, forKey: key)
    }

    public func decodeIfPresent(_ type: UInt8.Type, forKey key: K) throws -> UInt8? {
        try _base.decodeIfPresent(type, forKey: key)
    }

    public func decodeIfPresent(_ type: UInt16.Type, forKey key: K) throws -> UInt16? {
        try _base.decodeIfPresent(type, forKey: key)
    }

    public func decodeIfPresent(_ type: UInt32.Type, forKey key: K) throws -> UInt32? {
        try _base.decodeIfPresent(type, forKey: key)
    }

    public func decodeIfPresent(_ type: UInt64.Type, forKey key: K) throws -> UInt64? {
        try _base.decodeIfPresent(type, forKey: key)
    }

    public func decodeIfPresent<T: Decodable>(_ type: T.Type, forKey key: K) throws -> T? {
        try _base.decodeIfPresent(type, forKey: key)
    }

    public func nestedContainer<NestedKey>(
        keyedBy type: NestedKey.Type, forKey key: K
    ) throws -> KeyedDecodingContainer<NestedKey> {
        try _base.nestedContainer(keyedBy: type, forKey: key)
    }

    public func nestedUnkeyedContainer(forKey key: K) throws -> any UnkeyedDecodingContainer {
        try _base.nestedUnkeyedContainer(forKey: key)
    }

    public func superDecoder() throws -> any Decoder { try _base.superDecoder() }
    public func superDecoder(forKey key: K) throws -> any Decoder { try _base.superDecoder(forKey: key) }
}
