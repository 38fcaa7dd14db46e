// Converting values to and from an external form: the protocols, their keys and their errors.

public protocol Encodable {
    func encode(to encoder: any Encoder) throws
}

public protocol Decodable {
    init(from decoder: any Decoder) throws
}

public typealias Codable = Decodable & Encodable

public protocol Encoder {
    var codingPath: [any CodingKey] { get }
    var userInfo: [CodingUserInfoKey: Any] { get }

    func container<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key>
    func unkeyedContainer() -> any UnkeyedEncodingContainer
    func singleValueContainer() -> any SingleValueEncodingContainer
}

public protocol Decoder {
    var codingPath: [any CodingKey] { get }
    var userInfo: [CodingUserInfoKey: Any] { get }

    func container<Key>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key>
    func unkeyedContainer() throws -> any UnkeyedDecodingContainer
    func singleValueContainer() throws -> any SingleValueDecodingContainer
}

public struct CodingUserInfoKey: RawRepresentable, Hashable, Sendable {
    public typealias RawValue = String

    public let rawValue: String

    public init?(rawValue: String) { self.rawValue = rawValue }
}

// MARK: Keys

public protocol CodingKey: Sendable, CustomStringConvertible, CustomDebugStringConvertible {
    init?(stringValue: String)
    init?(intValue: Int)
    var stringValue: String { get }
    var intValue: Int? { get }
}

extension CodingKey {
    public var description: String {
        "\(Self.self)(stringValue: \"\(stringValue)\", intValue: \(intValue?.description ?? "nil"))"
    }

    public var debugDescription: String { description }
}

extension CodingKey where Self: RawRepresentable, Self.RawValue == String {
    public init?(stringValue: String) { self.init(rawValue: stringValue) }
    public init?(intValue: Int) { return nil }
    public var stringValue: String { rawValue }
    public var intValue: Int? { nil }
}

/// A dictionary with keys of such a type is coded in a keyed container.
public protocol CodingKeyRepresentable {
    init?<T: CodingKey>(codingKey: T)
    var codingKey: any CodingKey { get }
}

package struct _DictionaryCodingKey: CodingKey {
    package let stringValue: String
    package let intValue: Int?

    package init(stringValue: String) {
        self.stringValue = stringValue
        intValue = Int(stringValue)
    }

    package init(intValue: Int) {
        stringValue = intValue.description
        self.intValue = intValue
    }
}

extension String: CodingKeyRepresentable {
    public init?<T: CodingKey>(codingKey: T) { self = codingKey.stringValue }
    public var codingKey: any CodingKey { _DictionaryCodingKey(stringValue: self) }
}

extension Int: CodingKeyRepresentable {
    public init?<T: CodingKey>(codingKey: T) {
        guard let value = codingKey.intValue else { return nil }
        self = value
    }

    public var codingKey: any CodingKey { _DictionaryCodingKey(intValue: self) }
}

extension RawRepresentable where Self: CodingKeyRepresentable, RawValue: CodingKeyRepresentable {
    public init?<T: CodingKey>(codingKey: T) {
        guard let raw = RawValue(codingKey: codingKey) else { return nil }
        self.init(rawValue: raw)
    }

    public var codingKey: any CodingKey { rawValue.codingKey }
}

// MARK: Errors

public enum EncodingError: Error {
    public struct Context: Sendable {
        public let codingPath: [any CodingKey]
        public let debugDescription: String
        public let underlyingError: (any Error)?

        public init(codingPath: [any CodingKey], debugDescription: String, underlyingError: (any Error)? = nil) {
            self.codingPath = codingPath
            self.debugDescription = debugDescription
            self.underlyingError = underlyingError
        }
    }

    case invalidValue(Any, Context)
}

public enum DecodingError: Error {
    public struct Context: Sendable {
        public let codingPath: [any CodingKey]
        public let debugDescription: String
        public let underlyingError: (any Error)?

        public init(codingPath: [any CodingKey], debugDescription: String, underlyingError: (any Error)? = nil) {
            self.codingPath = codingPath
            self.debugDescription = debugDescription
            self.underlyingError = underlyingError
        }
    }

    case typeMismatch(Any.Type, Context)
    case valueNotFound(Any.Type, Context)
    case keyNotFound(any CodingKey, Context)
    case dataCorrupted(Context)

    public static func dataCorruptedError<C: KeyedDecodingContainerProtocol>(
        forKey key: C.Key, in container: C, debugDescription: String
    ) -> DecodingError {
        _corrupted(at: container.codingPath + [key], debugDescription)
    }

    public static func dataCorruptedError(
        in container: any UnkeyedDecodingContainer, debugDescription: String
    ) -> DecodingError {
        _corrupted(at: container.codingPath, debugDescription)
    }

    public static func dataCorruptedError(
        in container: any SingleValueDecodingContainer, debugDescription: String
    ) -> DecodingError {
        _corrupted(at: container.codingPath, debugDescription)
    }

    package static func _corrupted(at path: [any CodingKey], _ problem: String) -> DecodingError {
        .dataCorrupted(Context(codingPath: path, debugDescription: problem))
    }
}
