// Encodable values to property lists.

open class PropertyListEncoder: @unchecked Sendable {
    open var outputFormat = PropertyListSerialization.PropertyListFormat.binary
    open var userInfo: [CodingUserInfoKey: Any] = [:]

    public init() {}

    open func encode<T: Encodable>(_ value: T) throws -> Data {
        let root = ListNode(path: .root, userInfo: userInfo)
        try root.encode(value)
        if root.scalar == nil && root.isContainer { return try root.finished.data(in: outputFormat) }
        let problem = "Unable to encode the given top-level value as a property list"
        throw EncodingError.invalidValue(value, .init(codingPath: [], debugDescription: problem))
    }
}

/// A value under construction.
private final class ListNode: Encoder, SingleValueEncodingContainer {
    let path: CodingPath
    let userInfo: [CodingUserInfoKey: Any]
    var scalar: PropertyList?
    var elements: [ListNode]?
    var members: [String: ListNode]?

    init(path: CodingPath, userInfo: [CodingUserInfoKey: Any]) { (self.path, self.userInfo) = (path, userInfo) }

    var codingPath: [any CodingKey] { path.keys }
    var isContainer: Bool { elements != nil || members != nil }
    var finished: PropertyList {
        scalar ?? elements.map { .array($0.map { $0.finished }) }
            ?? .dictionary(members?.mapValues { $0.finished } ?? [:])
    }

    func container<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
        if members == nil { members = [:] }
        return KeyedEncodingContainer(MemberWriter<Key>(owner: self))
    }

    func unkeyedContainer() -> any UnkeyedEncodingContainer {
        if elements == nil { elements = [] }
        return ElementWriter(owner: self)
    }

    func singleValueContainer() -> any SingleValueEncodingContainer { self }
    func encodeNil() { scalar = .string("$null") }

    func encode<T: Encodable>(_ value: T) throws {
        if PropertyList.holdsDirectly(T.self) {
            scalar = PropertyList(scalar: value)
        } else {
            try value.encode(to: self)
        }
    }

    /// Asking twice for a nested container gives the same one.
    func member(_ key: any CodingKey, isFresh: Bool = false) -> ListNode {
        let node = (isFresh ? nil : members?[key.stringValue]) ?? ListNode(path: .key(path, key), userInfo: userInfo)
        members?[key.stringValue] = node
        return node
    }

    func nextElement() -> ListNode {
        let node = ListNode(path: .index(path, elements?.count ?? 0), userInfo: userInfo)
        elements?.append(node)
        return node
    }
}

private struct MemberWriter<Key: CodingKey>: KeyedEncodingContainerProtocol {
    let owner: ListNode

    var codingPath: [any CodingKey] { owner.codingPath }

    func encodeNil(forKey key: Key) { owner.member(key).encodeNil() }
    func encode<T: Encodable>(_ value: T, forKey key: Key) throws { try owner.member(key, isFresh: true).encode(value) }
    func nestedContainer<Nested>(keyedBy type: Nested.Type, forKey key: Key) -> KeyedEncodingContainer<Nested> {
        owner.member(key).container(keyedBy: type)
    }
    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
        owner.member(key).unkeyedContainer()
    }
    func superEncoder() -> any Encoder { owner.member(_CodingKey.superKey) }
    func superEncoder(forKey key: Key) -> any Encoder { owner.member(key) }
}

private struct ElementWriter: UnkeyedEncodingContainer {
    let owner: ListNode

    var codingPath: [any CodingKey] { owner.codingPath }
    var count: Int { owner.elements?.count ?? 0 }

    func encodeNil() { owner.nextElement().encodeNil() }
    func encode<T: Encodable>(_ value: T) throws { try owner.nextElement().encode(value) }
    func nestedContainer<Nested>(keyedBy type: Nested.Type) -> KeyedEncodingContainer<Nested> {
        owner.nextElement().container(keyedBy: type)
    }
    func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { owner.nextElement().unkeyedContainer() }
    func superEncoder() -> any Encoder { owner.nextElement() }
}
