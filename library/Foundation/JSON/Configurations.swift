// Coding that needs more than the value, handed down as a configuration.

public protocol EncodableWithConfiguration {
    associatedtype EncodingConfiguration

    func encode(to encoder: any Encoder, configuration: EncodingConfiguration) throws
}

public protocol DecodableWithConfiguration {
    associatedtype DecodingConfiguration

    init(from decoder: any Decoder, configuration: DecodingConfiguration) throws
}

public typealias CodableWithConfiguration = EncodableWithConfiguration & DecodableWithConfiguration

private struct Configured<Value: EncodableWithConfiguration>: Encodable {
    let value: Value
    let configuration: Value.EncodingConfiguration

    func encode(to encoder: any Encoder) throws { try value.encode(to: encoder, configuration: configuration) }
}

/// Gets hold of the decoder for a value.
private struct Undecoded: Decodable {
    let decoder: any Decoder

    init(from decoder: any Decoder) { self.decoder = decoder }
}

extension JSONEncoder {
    public func encode<T: EncodableWithConfiguration>(_ value: T, configuration: T.EncodingConfiguration) throws -> Data
    { try encode(Configured(value: value, configuration: configuration)) }
}

extension JSONDecoder {
    public func decode<T: DecodableWithConfiguration>(
        _ type: T.Type, from data: Data, configuration: T.DecodingConfiguration
    ) throws -> T { try T(from: decode(Undecoded.self, from: data).decoder, configuration: configuration) }
}

extension KeyedEncodingContainer {
    public mutating func encode<T: EncodableWithConfiguration>(
        _ value: T, forKey key: Key, configuration: T.EncodingConfiguration
    ) throws { try encode(Configured(value: value, configuration: configuration), forKey: key) }
    public mutating func encodeIfPresent<T: EncodableWithConfiguration>(
        _ value: T?, forKey key: Key, configuration: T.EncodingConfiguration
    ) throws { if let value { try encode(value, forKey: key, configuration: configuration) } }
}

extension KeyedDecodingContainer {
    public func decode<T: DecodableWithConfiguration>(
        _ type: T.Type, forKey key: Key, configuration: T.DecodingConfiguration
    ) throws -> T { try T(from: decode(Undecoded.self, forKey: key).decoder, configuration: configuration) }
    public func decodeIfPresent<T: DecodableWithConfiguration>(
        _ type: T.Type, forKey key: Key, configuration: T.DecodingConfiguration
    ) throws -> T? {
        try decodeIfPresent(Undecoded.self, forKey: key).map { try T(from: $0.decoder, configuration: configuration) }
    }
}

extension Array: EncodableWithConfiguration where Element: EncodableWithConfiguration {
    public func encode(to encoder: any Encoder, configuration: Element.EncodingConfiguration) throws {
        try map { Configured(value: $0, configuration: configuration) }.encode(to: encoder)
    }
}

extension Array: DecodableWithConfiguration where Element: DecodableWithConfiguration {
    public init(from decoder: any Decoder, configuration: Element.DecodingConfiguration) throws {
        self = try [Undecoded](from: decoder).map { try Element(from: $0.decoder, configuration: configuration) }
    }
}
