// Encodable values to JSON.

open class JSONEncoder: @unchecked Sendable {
    public struct OutputFormatting: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var prettyPrinted: Self { Self(rawValue: 1) }
        public static var sortedKeys: Self { Self(rawValue: 2) }
        public static var withoutEscapingSlashes: Self { Self(rawValue: 8) }
    }

    public enum DateEncodingStrategy: @unchecked Sendable {
        case deferredToDate, secondsSince1970, millisecondsSince1970, iso8601
        case formatted(DateFormatter)
        case custom((Date, any Encoder) throws -> Void)
    }

    public enum DataEncodingStrategy: @unchecked Sendable {
        case deferredToData, base64
        case custom((Data, any Encoder) throws -> Void)
    }

    public enum NonConformingFloatEncodingStrategy: @unchecked Sendable {
        case `throw`
        case convertToString(positiveInfinity: String, negativeInfinity: String, nan: String)
    }

    public enum KeyEncodingStrategy: @unchecked Sendable {
        case useDefaultKeys, convertToSnakeCase
        case custom(([any CodingKey]) -> any CodingKey)
    }

    public final var outputFormatting: OutputFormatting = []
    public final var dateEncodingStrategy = DateEncodingStrategy.deferredToDate
    public final var dataEncodingStrategy = DataEncodingStrategy.base64
    public final var nonConformingFloatEncodingStrategy = NonConformingFloatEncodingStrategy.throw
    public final var keyEncodingStrategy = KeyEncodingStrategy.useDefaultKeys
    public final var userInfo: [CodingUserInfoKey: Any] = [:]

    public init() {}

    open func encode<T: Encodable>(_ value: T) throws -> Data {
        let session = EncodingSession(settings: self)
        try session.store(value, at: 0, path: .root)
        if session.tree.nodes[0].kind == .unset {
            let problem = "Top-level \(T.self) did not encode any values."
            throw EncodingError.invalidValue(value, EncodingError.Context(codingPath: [], debugDescription: problem))
        }
        return session.tree.text
    }
}

private final class EncodingSession {
    let settings: JSONEncoder
    var tree: JSONTree
    private var snakeCasedKeys: [String: String] = [:]

    init(settings: JSONEncoder) {
        self.settings = settings
        tree = JSONTree(formatting: settings.outputFormatting)
    }

    /// All but one branch fold away once `T` is known.
    @inline(__always) func store<T: Encodable>(_ value: T, at node: Int, path: @autoclosure () -> CodingPath) throws {
        if Builtin.isSameType(T.self, String.self) { return tree.set(node, string: Builtin.bitCast(value)) }
        if Builtin.isSameType(T.self, Double.self) {
            return try store(real: Builtin.bitCast(value) as Double, at: node, path: path())
        }
        if Builtin.isSameType(T.self, Float.self) {
            return try store(real: Builtin.bitCast(value) as Float, at: node, path: path())
        }
        if Builtin.isSameType(T.self, Bool.self) {
            return tree.set(node, literal: (Builtin.bitCast(value) as Bool).description)
        }
        if Builtin.isSameType(T.self, Int.self) { return store(digitsOf: Builtin.bitCast(value) as Int, at: node) }
        if Builtin.isSameType(T.self, Int8.self) { return store(digitsOf: Builtin.bitCast(value) as Int8, at: node) }
        if Builtin.isSameType(T.self, Int16.self) { return store(digitsOf: Builtin.bitCast(value) as Int16, at: node) }
        if Builtin.isSameType(T.self, Int32.self) { return store(digitsOf: Builtin.bitCast(value) as Int32, at: node) }
        if Builtin.isSameType(T.self, Int64.self) { return store(digitsOf: Builtin.bitCast(value) as Int64, at: node) }
        if Builtin.isSameType(T.self, Int128.self) {
            return store(digitsOf: Builtin.bitCast(value) as Int128, at: node)
        }
        if Builtin.isSameType(T.self, UInt.self) { return store(digitsOf: Builtin.bitCast(value) as UInt, at: node) }
        if Builtin.isSameType(T.self, UInt8.self) { return store(digitsOf: Builtin.bitCast(value) as UInt8, at: node) }
        if Builtin.isSameType(T.self, UInt16.self) {
            return store(digitsOf: Builtin.bitCast(value) as UInt16, at: node)
        }
        if Builtin.isSameType(T.self, UInt32.self) {
            return store(digitsOf: Builtin.bitCast(value) as UInt32, at: node)
        }
        if Builtin.isSameType(T.self, UInt64.self) {
            return store(digitsOf: Builtin.bitCast(value) as UInt64, at: node)
        }
        if Builtin.isSameType(T.self, UInt128.self) {
            return store(digitsOf: Builtin.bitCast(value) as UInt128, at: node)
        }
        if Builtin.isSameType(T.self, Decimal.self) {
            return store(digitsOf: Builtin.bitCast(value) as Decimal, at: node)
        }
        if Builtin.isSameType(T.self, URL.self) {
            return tree.set(node, string: (Builtin.bitCast(value) as URL).absoluteString)
        }
        let encoder = ValueEncoder(session: self, node: node, path: path())
        if Builtin.isSameType(T.self, Date.self) { return try encoder.encode(date: Builtin.bitCast(value)) }
        if Builtin.isSameType(T.self, Data.self) { return try encoder.encode(data: Builtin.bitCast(value)) }
        try value.encode(to: encoder)
    }

    private func store<T: CustomStringConvertible>(digitsOf value: T, at node: Int) {
        tree.set(node, literal: value.description)
    }

    private func store<T: _PrimitiveFloat>(real value: T, at node: Int, path: @autoclosure () -> CodingPath) throws {
        if value.isFinite { return tree.set(node, finite: value.description) }
        guard case .convertToString(let positive, let negative, let nan) = settings.nonConformingFloatEncodingStrategy
        else {
            let problem = "Unable to encode \(T.self).\(value) directly in JSON."
            throw EncodingError.invalidValue(
                value, EncodingError.Context(codingPath: path().keys, debugDescription: problem))
        }
        tree.set(node, string: value.isNaN ? nan : (value < 0 ? negative : positive))
    }

    /// A dictionary's keys are data, and stay as they are.
    @inline(__always) func name<Key: CodingKey>(of key: Key, in path: CodingPath) -> String {
        if case .useDefaultKeys = settings.keyEncodingStrategy { return key.stringValue }
        return Builtin.isSameType(Key.self, _DictionaryCodingKey.self)
            ? key.stringValue : convertedName(of: key, in: path)
    }

    @inline(never) private func convertedName(of key: any CodingKey, in path: CodingPath) -> String {
        if case .custom(let convert) = settings.keyEncodingStrategy { return convert(path.keys + [key]).stringValue }
        if let known = snakeCasedKeys[key.stringValue] { return known }
        let converted = snakeCased(key.stringValue)
        snakeCasedKeys[key.stringValue] = converted
        return converted
    }
}

private struct ValueEncoder: Encoder, SingleValueEncodingContainer {
    let session: EncodingSession
    let node: Int
    let path: CodingPath

    var codingPath: [any CodingKey] { path.keys }
    var userInfo: [CodingUserInfoKey: Any] { session.settings.userInfo }

    func container<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
        session.tree.make(node, .object)
        return KeyedEncodingContainer<Key>(ObjectEncoder<Key>(owner: self))
    }

    func unkeyedContainer() -> any UnkeyedEncodingContainer {
        session.tree.make(node, .array)
        return ArrayEncoder(owner: self, count: session.tree.children(of: node).count)
    }

    func singleValueContainer() -> any SingleValueEncodingContainer { self }
    func encodeNil() { session.tree.set(node, literal: "null") }
    func encode<T: Encodable>(_ value: T) throws { try session.store(value, at: node, path: path) }

    func encode(date: Date) throws {
        switch session.settings.dateEncodingStrategy {
        case .deferredToDate: try date.encode(to: self)
        case .secondsSince1970: try encode(date.timeIntervalSince1970)
        case .millisecondsSince1970: try encode(1000 * date.timeIntervalSince1970)
        case .iso8601: try encode(date.internetText)
        case .formatted(let formatter): try encode(formatter.string(from: date))
        case .custom(let write): try write(date, self)
        }
    }

    func encode(data: Data) throws {
        switch session.settings.dataEncodingStrategy {
        case .deferredToData: try data.encode(to: self)
        case .base64: try encode(data.base64EncodedString())
        case .custom(let write): try write(data, self)
        }
    }
}

private struct ObjectEncoder<Key: CodingKey>: KeyedEncodingContainerProtocol {
    let owner: ValueEncoder

    var codingPath: [any CodingKey] { owner.codingPath }

    func encodeNil(forKey key: Key) { owner.session.tree.set(addMember(key), literal: "null") }

    @inline(never) func encode<T: Encodable>(_ value: T, forKey key: Key) throws {
        try owner.session.store(value, at: addMember(key), path: .key(owner.path, key))
    }

    func nestedContainer<Nested>(keyedBy type: Nested.Type, forKey key: Key) -> KeyedEncodingContainer<Nested> {
        member(key).container(keyedBy: type)
    }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer { member(key).unkeyedContainer() }
    func superEncoder() -> any Encoder { member(_CodingKey.superKey) }
    func superEncoder(forKey key: Key) -> any Encoder { member(key) }

    private func addMember(_ key: Key) -> Int {
        let name = owner.session.name(of: key, in: owner.path)
        return owner.session.tree.addChild(to: owner.node, key: name)
    }

    /// Asking twice for a nested container gives the same one.
    private func member<K: CodingKey>(_ key: K) -> ValueEncoder {
        let session = owner.session
        let name = session.name(of: key, in: owner.path)
        let existing = session.tree.children(of: owner.node).last { session.tree.nodes[$0].key == name }
        return ValueEncoder(
            session: session, node: existing ?? session.tree.addChild(to: owner.node, key: name),
            path: .key(owner.path, key))
    }
}

private struct ArrayEncoder: UnkeyedEncodingContainer {
    let owner: ValueEncoder
    var count: Int

    var codingPath: [any CodingKey] { owner.codingPath }

    mutating func encodeNil() { nextElement().encodeNil() }

    @inline(never) mutating func encode<T: Encodable>(_ value: T) throws {
        let (node, index, path) = (addElement(), count - 1, owner.path)
        try owner.session.store(value, at: node, path: .index(path, index))
    }

    mutating func nestedContainer<Nested>(keyedBy type: Nested.Type) -> KeyedEncodingContainer<Nested> {
        nextElement().container(keyedBy: type)
    }

    mutating func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { nextElement().unkeyedContainer() }
    mutating func superEncoder() -> any Encoder { nextElement() }

    private mutating func addElement() -> Int {
        count += 1
        return owner.session.tree.addChild(to: owner.node)
    }

    private mutating func nextElement() -> ValueEncoder {
        ValueEncoder(session: owner.session, node: addElement(), path: .index(owner.path, count - 1))
    }
}
