// An encoder and a decoder over a tree, driven by synthesized and library conformances.
final class Node: CustomStringConvertible {
    var value: Any?
    var items: [Node] = []
    var fields: [String: Node] = [:]
    var description: String {
        if let value { return "\(type(of: value)):\(value)" }
        if fields.isEmpty { return items.isEmpty ? "null" : "\(items)" }
        return "{" + fields.keys.sorted().map { "\($0)=\(fields[$0]!)" }.joined(separator: " ") + "}"
    }
}
func isBasic(_ type: Any.Type) -> Bool { type is any BinaryInteger.Type || type == String.self || type == Double.self || type == Bool.self }

struct Writer: Encoder, SingleValueEncodingContainer {
    let node: Node
    var codingPath: [CodingKey] { [] }
    var userInfo: [CodingUserInfoKey: Any] { [:] }
    func container<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> { KeyedEncodingContainer(Fields(node: node)) }
    func unkeyedContainer() -> UnkeyedEncodingContainer { Items(node: node) }
    func singleValueContainer() -> SingleValueEncodingContainer { self }
    func encodeNil() {}
    func encode<T: Encodable>(_ value: T) throws { if isBasic(T.self) { node.value = value } else { try value.encode(to: self) } }

    struct Fields<Key: CodingKey>: KeyedEncodingContainerProtocol {
        let node: Node
        var codingPath: [CodingKey] { [] }
        func child(_ name: String) -> Writer { node.fields[name] = Node(); return Writer(node: node.fields[name]!) }
        func encodeNil(forKey key: Key) { _ = child(key.stringValue) }
        func encode<T: Encodable>(_ value: T, forKey key: Key) throws { try child(key.stringValue).encode(value) }
        func nestedContainer<N>(keyedBy type: N.Type, forKey key: Key) -> KeyedEncodingContainer<N> { child(key.stringValue).container(keyedBy: type) }
        func nestedUnkeyedContainer(forKey key: Key) -> UnkeyedEncodingContainer { child(key.stringValue).unkeyedContainer() }
        func superEncoder() -> Encoder { child("super") }
        func superEncoder(forKey key: Key) -> Encoder { child(key.stringValue) }
    }
    struct Items: UnkeyedEncodingContainer {
        let node: Node
        var codingPath: [CodingKey] { [] }
        var count: Int { node.items.count }
        func child() -> Writer { node.items.append(Node()); return Writer(node: node.items.last!) }
        func encodeNil() { _ = child() }
        func encode<T: Encodable>(_ value: T) throws { try child().encode(value) }
        func nestedContainer<N>(keyedBy type: N.Type) -> KeyedEncodingContainer<N> { child().container(keyedBy: type) }
        func nestedUnkeyedContainer() -> UnkeyedEncodingContainer { child().unkeyedContainer() }
        func superEncoder() -> Encoder { child() }
    }
}

struct Reader: Decoder, SingleValueDecodingContainer {
    let node: Node
    var codingPath: [CodingKey] = []
    var userInfo: [CodingUserInfoKey: Any] { [:] }
    func container<Key>(keyedBy type: Key.Type) -> KeyedDecodingContainer<Key> { KeyedDecodingContainer(Fields(node: node, codingPath: codingPath)) }
    func unkeyedContainer() -> UnkeyedDecodingContainer { Items(node: node, codingPath: codingPath) }
    func singleValueContainer() -> SingleValueDecodingContainer { self }
    func decodeNil() -> Bool { node.description == "null" }
    func decode<T: Decodable>(_ type: T.Type) throws -> T {
        guard isBasic(type) else { return try T(from: self) }
        guard let value = node.value as? T else { throw DecodingError.typeMismatch(type, .init(codingPath: codingPath, debugDescription: "no")) }
        return value
    }

    struct Fields<Key: CodingKey>: KeyedDecodingContainerProtocol {
        let node: Node
        let codingPath: [CodingKey]
        var allKeys: [Key] { node.fields.keys.sorted().compactMap { Key(stringValue: $0) } }
        func child(_ key: Key) throws -> Reader {
            guard let found = node.fields[key.stringValue] else { throw DecodingError.keyNotFound(key, .init(codingPath: codingPath, debugDescription: "")) }
            return Reader(node: found, codingPath: codingPath + [key])
        }
        func contains(_ key: Key) -> Bool { node.fields[key.stringValue] != nil }
        func decodeNil(forKey key: Key) throws -> Bool { try child(key).decodeNil() }
        func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T { try child(key).decode(type) }
        func nestedContainer<N>(keyedBy type: N.Type, forKey key: Key) throws -> KeyedDecodingContainer<N> { try child(key).container(keyedBy: type) }
        func nestedUnkeyedContainer(forKey key: Key) throws -> UnkeyedDecodingContainer { try child(key).unkeyedContainer() }
        func superDecoder() -> Decoder { Reader(node: node) }
        func superDecoder(forKey key: Key) throws -> Decoder { try child(key) }
    }
    struct Items: UnkeyedDecodingContainer {
        let node: Node
        let codingPath: [CodingKey]
        var currentIndex = 0
        var count: Int? { node.items.count }
        var isAtEnd: Bool { currentIndex == count }
        mutating func child() -> Reader { currentIndex += 1; return Reader(node: node.items[currentIndex - 1], codingPath: codingPath) }
        mutating func decodeNil() -> Bool { false }
        mutating func decode<T: Decodable>(_ type: T.Type) throws -> T { try child().decode(type) }
        mutating func nestedContainer<N>(keyedBy type: N.Type) -> KeyedDecodingContainer<N> { child().container(keyedBy: type) }
        mutating func nestedUnkeyedContainer() -> UnkeyedDecodingContainer { child().unkeyedContainer() }
        mutating func superDecoder() -> Decoder { child() }
    }
}

enum Size: String, Codable { case small, large }
struct Order: Codable, Equatable {
    var id: UInt8
    var note: String?
    var sizes: [Size?]
    var prices: [String: Double]
    var flags: [Bool: Int]
    var window: ClosedRange<Int>
    var wait: Duration
}
let order = Order(id: 7, note: nil, sizes: [.small, nil], prices: ["tea": 2.5], flags: [true: 1], window: 1...3, wait: .seconds(2))
let root = Node()
try order.encode(to: Writer(node: root))
print(root)
print(try Order(from: Reader(node: root)) == order)
root.fields["sizes"]!.items[0].value = "huge"
do { _ = try Order(from: Reader(node: root)) } catch { print(error) }
root.fields["id"] = nil
do { _ = try Order(from: Reader(node: root)) } catch DecodingError.keyNotFound(let key, _) { print("missing", key) }
print(Duration.seconds(1.5) + .milliseconds(250), Duration.seconds(1) / 3, (Duration.seconds(2) * 1.25).components, ContinuousClock().measure {} >= .zero)
