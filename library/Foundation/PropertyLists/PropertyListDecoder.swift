// Property lists to Decodable values.

open class PropertyListDecoder: @unchecked Sendable {
    public typealias PropertyListFormat = PropertyListSerialization.PropertyListFormat

    open var userInfo: [CodingUserInfoKey: Any] = [:]

    public init() {}

    open func decode<T: Decodable>(_ type: T.Type, from data: Data) throws -> T {
        var format = PropertyListFormat.binary
        return try decode(type, from: data, format: &format)
    }

    open func decode<T: Decodable>(_ type: T.Type, from data: Data, format: inout PropertyListFormat) throws -> T {
        let root: PropertyList
        do { root = try PropertyList(data, format: &format) } catch {
            let problem = "The given data was not a valid property list."
            throw DecodingError.dataCorrupted(.init(codingPath: [], debugDescription: problem, underlyingError: error))
        }
        return try ListReader(value: root, path: .root, userInfo: userInfo).decode(type)
    }
}

private struct ListReader: Decoder, SingleValueDecodingContainer {
    let value: PropertyList
    let path: CodingPath
    let userInfo: [CodingUserInfoKey: Any]

    var codingPath: [any CodingKey] { path.keys }

    func container<Key>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
        guard case .dictionary(let members) = value else { throw mismatch([String: Any].self) }
        return KeyedDecodingContainer(MemberReader<Key>(owner: self, members: members))
    }

    func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
        guard case .array(let elements) = value else { throw mismatch([Any].self) }
        return ElementReader(owner: self, elements: elements)
    }

    func singleValueContainer() -> any SingleValueDecodingContainer { self }

    func decodeNil() -> Bool {
        guard case .string("$null") = value else { return false }
        return true
    }

    func decode<T: Decodable>(_ type: T.Type) throws -> T {
        guard PropertyList.holdsDirectly(type) else { return try T(from: self) }
        switch value {
        case .real(let real) where type == Float.self: return Float(real) as! T
        case .integer, .real:
            guard type is any Numeric.Type else { throw mismatch(type) }
            guard let number = value.untyped as? T else {
                throw DecodingError._corrupted(
                    at: codingPath, "Parsed property list number <\(value.untyped)> does not fit in \(type).")
            }
            return number
        default:
            guard !decodeNil(), let scalar = value.untyped as? T else { throw mismatch(type) }
            return scalar
        }
    }

    private func mismatch(_ type: Any.Type) -> DecodingError {
        if decodeNil() {
            return .valueNotFound(type, .init(codingPath: codingPath, debugDescription: "Found null value instead"))
        }
        let found: String
        switch value {
        case .truth: found = "a boolean"
        case .integer: found = "an integer"
        case .real: found = "a real number"
        case .string: found = "a string"
        case .data: found = "a data value"
        case .date: found = "a date"
        case .array: found = "an array"
        case .dictionary, .reference: found = "a dictionary"
        }
        return .mismatch(type, found: found, at: path)
    }
}

private struct MemberReader<Key: CodingKey>: KeyedDecodingContainerProtocol {
    let owner: ListReader
    let members: [String: PropertyList]

    var codingPath: [any CodingKey] { owner.codingPath }
    var allKeys: [Key] { members.keys.compactMap { Key(stringValue: $0) } }

    private func member(_ key: any CodingKey, or absent: PropertyList? = nil) throws -> ListReader {
        guard let value = members[key.stringValue] ?? absent else { throw DecodingError.missing(key, at: owner.path) }
        return ListReader(value: value, path: .key(owner.path, key), userInfo: owner.userInfo)
    }

    func contains(_ key: Key) -> Bool { members[key.stringValue] != nil }
    func decodeNil(forKey key: Key) throws -> Bool { try member(key).decodeNil() }
    func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T { try member(key).decode(type) }
    func nestedContainer<Nested>(keyedBy type: Nested.Type, forKey key: Key) throws -> KeyedDecodingContainer<Nested> {
        try member(key).container(keyedBy: type)
    }
    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
        try member(key).unkeyedContainer()
    }
    func superDecoder() throws -> any Decoder { try member(_CodingKey.superKey, or: .string("$null")) }
    func superDecoder(forKey key: Key) throws -> any Decoder { try member(key, or: .string("$null")) }
}

private struct ElementReader: UnkeyedDecodingContainer {
    let owner: ListReader
    let elements: [PropertyList]
    var currentIndex = 0

    var codingPath: [any CodingKey] { owner.codingPath }
    var count: Int? { elements.count }
    var isAtEnd: Bool { currentIndex == elements.count }

    /// Stays at an element that fails to decode.
    private mutating func read<T>(_ body: (ListReader) throws -> T) throws -> T {
        let path = CodingPath.index(owner.path, currentIndex)
        if isAtEnd { throw DecodingError.pastEnd(T.self, at: path) }
        let value = try body(ListReader(value: elements[currentIndex], path: path, userInfo: owner.userInfo))
        currentIndex += 1
        return value
    }

    mutating func decodeNil() throws -> Bool {
        let isNil = try read { $0.decodeNil() }
        if !isNil { currentIndex -= 1 }
        return isNil
    }

    mutating func decode<T: Decodable>(_ type: T.Type) throws -> T { try read { try $0.decode(type) } }
    mutating func nestedContainer<Nested>(keyedBy type: Nested.Type) throws -> KeyedDecodingContainer<Nested> {
        try read { try $0.container(keyedBy: type) }
    }
    mutating func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer {
        try read { try $0.unkeyedContainer() }
    }
    mutating func superDecoder() throws -> any Decoder { try read { $0 } }
}
