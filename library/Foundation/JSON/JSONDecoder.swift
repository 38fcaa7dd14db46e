// JSON to Decodable values.

open class JSONDecoder: @unchecked Sendable {
    public enum DateDecodingStrategy: @unchecked Sendable {
        case deferredToDate, secondsSince1970, millisecondsSince1970, iso8601
        case formatted(DateFormatter)
        case custom((any Decoder) throws -> Date)
    }

    public enum DataDecodingStrategy: @unchecked Sendable {
        case deferredToData, base64
        case custom((any Decoder) throws -> Data)
    }

    public enum NonConformingFloatDecodingStrategy: @unchecked Sendable {
        case `throw`
        case convertFromString(positiveInfinity: String, negativeInfinity: String, nan: String)
    }

    public enum KeyDecodingStrategy: @unchecked Sendable {
        case useDefaultKeys, convertFromSnakeCase
        case custom(([any CodingKey]) -> any CodingKey)
    }

    public final var dateDecodingStrategy = DateDecodingStrategy.deferredToDate
    public final var dataDecodingStrategy = DataDecodingStrategy.base64
    public final var nonConformingFloatDecodingStrategy = NonConformingFloatDecodingStrategy.throw
    public final var keyDecodingStrategy = KeyDecodingStrategy.useDefaultKeys
    public final var userInfo: [CodingUserInfoKey: Any] = [:]

    public final var allowsJSON5 = false {
        didSet { preparation = { $0.allowsJSON5 ? strictJSON(fromJSON5: $1) : $1 } }
    }
    /// A closure, so that only a program that asks for JSON5 contains its reader.
    private var preparation: ((JSONDecoder, Data) -> Data)?

    public init() {}

    open func decode<T: Decodable>(_ type: T.Type, from data: Data) throws -> T {
        do {
            return try DecodingSession(settings: self, document: JSONDocument(preparation?(self, data) ?? data)).value(
                at: 0, path: .root)
        } catch is JSONSyntaxError {
            throw DecodingError._corrupted(at: [], "The given data was not valid JSON.")
        }
    }
}

private final class DecodingSession {
    let settings: JSONDecoder
    let document: JSONDocument
    private var camelCasedKeys: [String: String] = [:]

    init(settings: JSONDecoder, document: JSONDocument) {
        self.settings = settings
        self.document = document
    }

    /// All but one branch fold away once `T` is known.
    @inline(__always) func value<T: Decodable>(at node: Int, path: @autoclosure () -> CodingPath) throws -> T {
        if Builtin.isSameType(T.self, String.self) { return Builtin.bitCast(try string(at: node, path: path())) }
        if Builtin.isSameType(T.self, Double.self) {
            return Builtin.bitCast(try real(at: node, path: path()) as Double)
        }
        if Builtin.isSameType(T.self, Float.self) { return Builtin.bitCast(try real(at: node, path: path()) as Float) }
        if Builtin.isSameType(T.self, Bool.self) { return Builtin.bitCast(try truth(at: node, path: path())) }
        if Builtin.isSameType(T.self, Int.self) { return Builtin.bitCast(try integer(at: node, path: path()) as Int) }
        if Builtin.isSameType(T.self, Int8.self) { return Builtin.bitCast(try integer(at: node, path: path()) as Int8) }
        if Builtin.isSameType(T.self, Int16.self) {
            return Builtin.bitCast(try integer(at: node, path: path()) as Int16)
        }
        if Builtin.isSameType(T.self, Int32.self) {
            return Builtin.bitCast(try integer(at: node, path: path()) as Int32)
        }
        if Builtin.isSameType(T.self, Int64.self) {
            return Builtin.bitCast(try integer(at: node, path: path()) as Int64)
        }
        if Builtin.isSameType(T.self, Int128.self) {
            return Builtin.bitCast(try integer(at: node, path: path()) as Int128)
        }
        if Builtin.isSameType(T.self, UInt.self) { return Builtin.bitCast(try integer(at: node, path: path()) as UInt) }
        if Builtin.isSameType(T.self, UInt8.self) {
            return Builtin.bitCast(try integer(at: node, path: path()) as UInt8)
        }
        if Builtin.isSameType(T.self, UInt16.self) {
            return Builtin.bitCast(try integer(at: node, path: path()) as UInt16)
        }
        if Builtin.isSameType(T.self, UInt32.self) {
            return Builtin.bitCast(try integer(at: node, path: path()) as UInt32)
        }
        if Builtin.isSameType(T.self, UInt64.self) {
            return Builtin.bitCast(try integer(at: node, path: path()) as UInt64)
        }
        if Builtin.isSameType(T.self, UInt128.self) {
            return Builtin.bitCast(try integer(at: node, path: path()) as UInt128)
        }
        let decoder = ValueDecoder(session: self, node: node, path: path())
        if Builtin.isSameType(T.self, Decimal.self) { return Builtin.bitCast(try decoder.decimal()) }
        if Builtin.isSameType(T.self, URL.self) { return Builtin.bitCast(try decoder.url()) }
        if Builtin.isSameType(T.self, Date.self) { return Builtin.bitCast(try decoder.date()) }
        if Builtin.isSameType(T.self, Data.self) { return Builtin.bitCast(try decoder.data()) }
        return try T(from: decoder)
    }

    func isNull(_ node: Int) -> Bool { document.nodes[node].kind == .null }

    @inline(__always) private func string(at node: Int, path: @autoclosure () -> CodingPath) throws -> String {
        guard document.nodes[node].isString else { throw mismatch(String.self, at: node, path: path()) }
        return try document.string(at: node)
    }

    @inline(__always) private func truth(at node: Int, path: @autoclosure () -> CodingPath) throws -> Bool {
        let kind = document.nodes[node].kind
        guard kind == .true || kind == .false else { throw mismatch(Bool.self, at: node, path: path()) }
        return kind == .true
    }

    @inline(__always) private func integer<T: FixedWidthInteger>(
        at node: Int, path: @autoclosure () -> CodingPath
    ) throws -> T {
        guard document.nodes[node].kind == .number else { throw mismatch(T.self, at: node, path: path()) }
        guard let value: T = document.integer(at: node) else { throw unrepresentable(node) }
        return value
    }

    @inline(__always) private func real<T: BinaryFloatingPoint>(
        at node: Int, path: @autoclosure () -> CodingPath
    ) throws -> T {
        guard document.nodes[node].kind == .number else {
            return T(try nonConformingReal(T.self, at: node, path: path()))
        }
        let value = T(document.double(at: node))
        guard value.isFinite else { throw unrepresentable(node) }
        return value
    }

    @inline(never) private func nonConformingReal(_ type: Any.Type, at node: Int, path: CodingPath) throws -> Double {
        if document.nodes[node].isString,
            case .convertFromString(let positive, let negative, let nan) = settings.nonConformingFloatDecodingStrategy
        {
            let text = try document.string(at: node)
            if text == positive || text == negative { return text == positive ? .infinity : -.infinity }
            if text == nan { return .nan }
        }
        throw mismatch(type, at: node, path: path)
    }

    @inline(never) private func unrepresentable(_ node: Int) -> JSONSyntaxError {
        JSONSyntaxError(problem: "Number \(document.text(of: node)) is not representable in Swift.")
    }

    @inline(never) func mismatch(_ type: Any.Type, at node: Int, path: CodingPath) -> DecodingError {
        let found: String
        switch document.nodes[node].kind {
        case .null:
            let wanted =
                type == [Any].self
                ? "unkeyed decoding container"
                : type == [String: Any].self ? "keyed decoding container" : "value of type \(type)"
            let problem = "Cannot get \(wanted) -- found null value instead"
            return .valueNotFound(type, .init(codingPath: path.keys, debugDescription: problem))
        case .true, .false: found = "bool"
        case .number: found = "number"
        case .string, .escapedString: found = "a string"
        case .array: found = "an array"
        case .object: found = "a dictionary"
        }
        return .mismatch(type, found: found, at: path)
    }

    /// The name under which the key at `node` is asked for.
    @inline(never) func convertedName(at node: Int, in path: CodingPath) throws -> String {
        let name = try document.string(at: node)
        if case .custom(let convert) = settings.keyDecodingStrategy {
            return convert(path.keys + [_CodingKey(stringValue: name)]).stringValue
        }
        if let known = camelCasedKeys[name] { return known }
        let converted = camelCased(name)
        camelCasedKeys[name] = converted
        return converted
    }
}

private struct ValueDecoder: Decoder, SingleValueDecodingContainer {
    let session: DecodingSession
    let node: Int
    let path: CodingPath

    var codingPath: [any CodingKey] { path.keys }
    var userInfo: [CodingUserInfoKey: Any] { session.settings.userInfo }

    func container<Key>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
        guard session.document.nodes[node].kind == .object else {
            throw session.mismatch([String: Any].self, at: node, path: path)
        }
        // A dictionary's keys are data, and stay as they are.
        let members = try Members(of: self, convertsKeys: !Builtin.isSameType(Key.self, _DictionaryCodingKey.self))
        return KeyedDecodingContainer<Key>(ObjectDecoder<Key>(members: members))
    }

    func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
        guard session.document.nodes[node].kind == .array else {
            throw session.mismatch([Any].self, at: node, path: path)
        }
        return ArrayDecoder(owner: self, element: node + 1)
    }

    func singleValueContainer() -> any SingleValueDecodingContainer { self }
    func decodeNil() -> Bool { session.isNull(node) }
    func decode<T: Decodable>(_ type: T.Type) throws -> T { try session.value(at: node, path: path) }

    private func require<T>(_ value: T?, _ problem: String) throws -> T {
        guard let value else { throw DecodingError._corrupted(at: codingPath, problem) }
        return value
    }

    func url() throws -> URL {
        if decodeNil() { throw session.mismatch(URL.self, at: node, path: path) }
        return try require(URL(string: decode(String.self)), "Invalid URL string.")
    }

    func decimal() throws -> Decimal {
        guard session.document.nodes[node].kind == .number else {
            throw session.mismatch(Decimal.self, at: node, path: path)
        }
        return Decimal(string: session.document.text(of: node)) ?? .nan
    }

    func date() throws -> Date {
        switch session.settings.dateDecodingStrategy {
        case .deferredToDate: return try Date(from: self)
        case .secondsSince1970: return Date(timeIntervalSince1970: try decode(Double.self))
        case .millisecondsSince1970: return Date(timeIntervalSince1970: try decode(Double.self) / 1000)
        case .iso8601:
            let text = try decode(String.self)
            return try require(Date(internetText: text), "Expected date string to be ISO8601-formatted.")
        case .formatted(let formatter):
            return try require(
                formatter.date(from: decode(String.self)), "Date string does not match format expected by formatter.")
        case .custom(let read): return try read(self)
        }
    }

    func data() throws -> Data {
        switch session.settings.dataDecodingStrategy {
        case .deferredToData: return try Data(from: self)
        case .base64:
            return try require(Data(base64Encoded: decode(String.self)), "Encountered Data is not valid Base64.")
        case .custom(let read): return try read(self)
        }
    }
}

/// The members of an object, by name. Of those with one name, the first counts.
private final class Members {
    let owner: ValueDecoder
    private(set) var entries: [(name: String, value: Int)] = []
    /// Only where a search through `entries` would be slower.
    private var valuesByName: [String: Int] = [:]

    init(of owner: ValueDecoder, convertsKeys: Bool) throws {
        self.owner = owner
        let session = owner.session
        var isConverting = convertsKeys
        if case .useDefaultKeys = session.settings.keyDecodingStrategy { isConverting = false }
        let object = session.document.nodes[owner.node]
        entries.reserveCapacity(object.count)
        var key = object.start
        while key < object.end {
            let name =
                try isConverting ? session.convertedName(at: key, in: owner.path) : session.document.string(at: key)
            entries.append((name, key + 1))
            key = session.document.node(after: key + 1)
        }
        if object.count > 16 { valuesByName = Dictionary(entries.map { ($0.name, $0.value) }) { first, _ in first } }
    }

    @inline(never) func value(named name: String) -> Int? {
        if !valuesByName.isEmpty { return valuesByName[name] }
        for index in entries.indices where entries[index].name == name { return entries[index].value }
        return nil
    }

    @inline(never) func missing(_ key: any CodingKey) -> DecodingError { .missing(key, at: owner.path) }
}

private struct ObjectDecoder<Key: CodingKey>: KeyedDecodingContainerProtocol {
    let members: Members

    var codingPath: [any CodingKey] { members.owner.codingPath }

    var allKeys: [Key] {
        members.entries.compactMap { members.value(named: $0.name) == $0.value ? Key(stringValue: $0.name) : nil }
    }

    func contains(_ key: Key) -> Bool { members.value(named: key.stringValue) != nil }
    func decodeNil(forKey key: Key) throws -> Bool { members.owner.session.isNull(try node(for: key)) }

    @inline(never) func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T {
        try members.owner.session.value(at: node(for: key), path: .key(members.owner.path, key))
    }

    func nestedContainer<Nested>(keyedBy type: Nested.Type, forKey key: Key) throws -> KeyedDecodingContainer<Nested> {
        try member(key).container(keyedBy: type)
    }

    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
        try member(key).unkeyedContainer()
    }
    func superDecoder() throws -> any Decoder { try memberOrNull(_CodingKey.superKey) }
    func superDecoder(forKey key: Key) throws -> any Decoder { try memberOrNull(key) }

    private func node<K: CodingKey>(for key: K) throws -> Int {
        guard let node = members.value(named: key.stringValue) else { throw members.missing(key) }
        return node
    }

    private func member<K: CodingKey>(_ key: K) throws -> ValueDecoder {
        ValueDecoder(session: members.owner.session, node: try node(for: key), path: .key(members.owner.path, key))
    }

    private func memberOrNull<K: CodingKey>(_ key: K) throws -> ValueDecoder {
        if members.value(named: key.stringValue) != nil { return try member(key) }
        let session = DecodingSession(
            settings: members.owner.session.settings, document: try JSONDocument(Data("null".utf8)))
        return ValueDecoder(session: session, node: 0, path: .key(members.owner.path, key))
    }
}

/// Stays at an element that fails to decode.
private struct ArrayDecoder: UnkeyedDecodingContainer {
    let owner: ValueDecoder
    var element: Int
    var currentIndex = 0

    var codingPath: [any CodingKey] { owner.codingPath }
    var count: Int? { owner.session.document.nodes[owner.node].count }
    var isAtEnd: Bool { element == owner.session.document.nodes[owner.node].end }

    mutating func decodeNil() throws -> Bool {
        guard try current(Never.self).decodeNil() else { return false }
        advance()
        return true
    }

    @inline(never) mutating func decode<T: Decodable>(_ type: T.Type) throws -> T {
        if isAtEnd { throw pastEnd(type) }
        let (path, index) = (owner.path, currentIndex)
        let value: T = try owner.session.value(at: element, path: .index(path, index))
        advance()
        return value
    }

    mutating func nestedContainer<Nested>(keyedBy type: Nested.Type) throws -> KeyedDecodingContainer<Nested> {
        let container = try current(KeyedDecodingContainer<Nested>.self).container(keyedBy: type)
        advance()
        return container
    }

    mutating func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer {
        let container = try current((any UnkeyedDecodingContainer).self).unkeyedContainer()
        advance()
        return container
    }

    mutating func superDecoder() throws -> any Decoder {
        let decoder = try current((any Decoder).self)
        advance()
        return decoder
    }

    private func current(_ wanted: Any.Type) throws -> ValueDecoder {
        if isAtEnd { throw pastEnd(wanted) }
        return ValueDecoder(session: owner.session, node: element, path: .index(owner.path, currentIndex))
    }

    private mutating func advance() {
        element = owner.session.document.node(after: element)
        currentIndex += 1
    }

    @inline(never) private func pastEnd(_ wanted: Any.Type) -> DecodingError {
        .pastEnd(wanted, at: .index(owner.path, currentIndex))
    }
}
