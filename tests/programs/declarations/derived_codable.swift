// A small encoder and decoder show which calls derived Codable conformances make.
indirect enum V { case null, leaf(Any), map([(String, V)]), list([V]) }
final class Log { var lines: [String] = [] }
struct Enc: Encoder {
    let log: Log
    var codingPath: [any CodingKey] = []
    var userInfo: [CodingUserInfoKey: Any] { [:] }
    var path: String { codingPath.map(\.stringValue).joined(separator: ".") }
    func container<K: CodingKey>(keyedBy: K.Type) -> KeyedEncodingContainer<K> {
        log.lines.append("\(path){}")
        return KeyedEncodingContainer(Keyed<K>(e: self))
    }
    func unkeyedContainer() -> any UnkeyedEncodingContainer { fatalError() }
    func singleValueContainer() -> any SingleValueEncodingContainer { Single(e: self) }
}
struct Single: SingleValueEncodingContainer {
    let e: Enc
    var codingPath: [any CodingKey] { e.codingPath }
    mutating func encodeNil() {}
    mutating func encode<T: Encodable>(_ v: T) throws { e.log.lines.append("\(e.path)=\(v)") }
}
struct Keyed<Key: CodingKey>: KeyedEncodingContainerProtocol {
    let e: Enc
    var codingPath: [any CodingKey] { e.codingPath }
    func sub(_ k: Key) -> Enc { Enc(log: e.log, codingPath: codingPath + [k]) }
    mutating func encodeNil(forKey k: Key) {}
    mutating func encode<T: Encodable>(_ v: T, forKey k: Key) throws { try v.encode(to: sub(k)) }
    mutating func nestedContainer<N: CodingKey>(keyedBy t: N.Type, forKey k: Key) -> KeyedEncodingContainer<N>
    { sub(k).container(keyedBy: t) }
    mutating func nestedUnkeyedContainer(forKey: Key) -> any UnkeyedEncodingContainer { fatalError() }
    mutating func superEncoder() -> any Encoder { e }
    mutating func superEncoder(forKey: Key) -> any Encoder { e }
}
struct Dec: Decoder {
    let v: Any
    var codingPath: [any CodingKey] = []
    var userInfo: [CodingUserInfoKey: Any] { [:] }
    func container<K: CodingKey>(keyedBy: K.Type) -> KeyedDecodingContainer<K> {
        KeyedDecodingContainer(KD<K>(d: v as! [String: Any]))
    }
    func unkeyedContainer() -> any UnkeyedDecodingContainer { fatalError() }
    func singleValueContainer() -> any SingleValueDecodingContainer { SD(v: v) }
}
struct SD: SingleValueDecodingContainer {
    let v: Any
    var codingPath: [any CodingKey] { [] }
    func decodeNil() -> Bool { false }
    func decode<T: Decodable>(_: T.Type) -> T { v as! T }
}
struct KD<Key: CodingKey>: KeyedDecodingContainerProtocol {
    let d: [String: Any]
    var codingPath: [any CodingKey] { [] }
    var allKeys: [Key] { d.keys.sorted().compactMap { Key(stringValue: $0) } }
    func contains(_ k: Key) -> Bool { d[k.stringValue] != nil }
    func decodeNil(forKey: Key) -> Bool { false }
    func decode<T: Decodable>(_: T.Type, forKey k: Key) throws -> T { try T(from: Dec(v: d[k.stringValue]!)) }
    func nestedContainer<N: CodingKey>(keyedBy t: N.Type, forKey k: Key) -> KeyedDecodingContainer<N> {
        Dec(v: d[k.stringValue]!).container(keyedBy: t)
    }
    func nestedUnkeyedContainer(forKey: Key) -> any UnkeyedDecodingContainer { fatalError() }
    func superDecoder() -> any Decoder { fatalError() }
    func superDecoder(forKey: Key) -> any Decoder { fatalError() }
}
func show(_ v: some Encodable) throws {
    let log = Log()
    try v.encode(to: Enc(log: log))
    print(log.lines)
}
func read<T: Decodable>(_: T.Type, _ d: [String: Any]) {
    do { print(try T(from: Dec(v: d))) } catch DecodingError.typeMismatch(_, let c) {
        print(c.debugDescription)
    } catch { print("other") }
}
enum Role: String, Codable { case admin, guest = "g" }
struct User: Codable {
    let id: Int
    var nick: String?
    var role: Role
    let kind = "user"
    var cache = 0
    enum CodingKeys: String, CodingKey { case role, id = "user_id", nick, kind }
}
try show(User(id: 1, nick: nil, role: .guest))
read(User.self, ["user_id": 2, "role": "admin", "nick": "n"])
struct Page<Item> {
    var first: Item
    var count = 1
}
extension Page: Codable where Item: Codable {}
try show(Page(first: Role.admin))
read(Page<Int>.self, ["first": 3, "count": 4])
enum Command: Codable { case stop, move(x: Int, Double), say(String?) }
try show(Command.stop)
try show(Command.move(x: 1, 2))
try show(Command.say("s"))
read(Command.self, ["move": ["x": 1, "_1": 2.5] as [String: Any]])
read(Command.self, [:])
class Base: Codable, CustomStringConvertible {
    var n = 1
    var description: String { "\(Self.self) \(n)" }
}
class Derived: Base { var extra = 2 }
try show(Derived())
read(Derived.self, ["n": 5])
struct Empty: Codable {}
try show(Empty())
enum Keys: Int, CodingKey { case a = 3 }
print(Keys.a.stringValue, Keys(intValue: 3) as Any, Keys(stringValue: "a")?.intValue as Any)
