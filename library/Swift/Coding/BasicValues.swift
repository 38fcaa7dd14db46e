// How numbers, strings, truth values and raw values are coded: each through its own overload of a
// single-value container.

public protocol _BasicCodable: Codable {
    init(_from container: any SingleValueDecodingContainer) throws
    func _encode(into container: inout any SingleValueEncodingContainer) throws
}

extension _BasicCodable {
    public init(from decoder: any Decoder) throws { try self.init(_from: decoder.singleValueContainer()) }

    public func encode(to encoder: any Encoder) throws {
        var container = encoder.singleValueContainer()
        try _encode(into: &container)
    }
}

extension RawRepresentable where RawValue: _BasicCodable, Self: Encodable {
    public func encode(to encoder: any Encoder) throws { try rawValue.encode(to: encoder) }
}

extension RawRepresentable where RawValue: _BasicCodable, Self: Decodable {
    public init(from decoder: any Decoder) throws {
        let raw = try RawValue(from: decoder)
        guard let value = Self(rawValue: raw) else {
            let problem = "Cannot initialize \(Self.self) from invalid \(RawValue.self) value \(raw)"
            throw DecodingError._corrupted(at: decoder.codingPath, problem)
        }
        self = value
    }
}

extension Bool: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws { self = try container.decode(Bool.self) }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws { try container.encode(self) }
}

extension String: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws { self = try container.decode(String.self) }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws { try container.encode(self) }
}

extension Double: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws { self = try container.decode(Double.self) }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws { try container.encode(self) }
}

extension Float: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws { self = try container.decode(Float.self) }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws { try container.encode(self) }
}

extension Int: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws { self = try container.decode(Int.self) }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws { try container.encode(self) }
}

extension Int8: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws { self = try container.decode(Int8.self) }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws { try container.encode(self) }
}

extension Int16: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws { self = try container.decode(Int16.self) }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws { try container.encode(self) }
}

extension Int32: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws { self = try container.decode(Int32.self) }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws { try container.encode(self) }
}

extension Int64: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws { self = try container.decode(Int64.self) }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws { try container.encode(self) }
}

extension UInt: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws { self = try container.decode(UInt.self) }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws { try container.encode(self) }
}

extension UInt8: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws { self = try container.decode(UInt8.self) }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws { try container.encode(self) }
}

extension UInt16: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws { self = try container.decode(UInt16.self) }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws { try container.encode(self) }
}

extension UInt32: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws { self = try container.decode(UInt32.self) }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws { try container.encode(self) }
}

extension UInt64: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws { self = try container.decode(UInt64.self) }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws { try container.encode(self) }
}

extension Int128: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws { self = try container.decode(Int128.self) }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws { try container.encode(self) }
}

extension UInt128: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws { self = try container.decode(UInt128.self) }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws { try container.encode(self) }
}

extension Float16: _BasicCodable {
    public init(_from container: any SingleValueDecodingContainer) throws {
        self = Float16(try Float(_from: container))
    }
    public func _encode(into container: inout any SingleValueEncodingContainer) throws {
        try container.encode(Float(self))
    }
}
