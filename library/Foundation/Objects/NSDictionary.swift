// Dictionaries of objects.

open class NSDictionary: NSObject, Sequence, NSCopying, NSMutableCopying, NSSecureCoding, ExpressibleByDictionaryLiteral
{
    final var entries: [NSObject: NSObject] = [:]

    public override init() {}

    public init(objects: [Any], forKeys keys: [Any]) {
        for (key, value) in zip(keys, objects) { entries[bridged(key)] = bridged(value) }
    }

    public convenience init(dictionary: [AnyHashable: Any]) {
        self.init(objects: [Any](dictionary.values), forKeys: dictionary.keys.map { $0.base })
    }
    public convenience init(dictionary: NSDictionary) {
        self.init(objects: dictionary.allValues, forKeys: dictionary.allKeys)
    }
    public convenience init(object: Any, forKey key: Any) { self.init(objects: [object], forKeys: [key]) }
    @_disfavoredOverload public convenience init(_bridging dictionary: [AnyHashable: Any]) {
        self.init(dictionary: dictionary)
    }
    public required convenience init(dictionaryLiteral pairs: (Any, Any)...) {
        self.init(objects: pairs.map { $0.1 }, forKeys: pairs.map { $0.0 })
    }
    public required convenience init?(coder: NSCoder) {
        self.init(objects: coder.decodeObjects(forKey: "NS.objects"), forKeys: coder.decodeObjects(forKey: "NS.keys"))
    }
    public convenience init?(contentsOf url: URL) { self.init(contentsOfFile: url.path) }

    public convenience init?(contentsOfFile path: String) {
        guard let dictionary = PropertyListSerialization.contents(ofFile: path) as? [AnyHashable: Any] else {
            return nil
        }
        self.init(dictionary: dictionary)
    }

    open func encode(with coder: NSCoder) {
        coder.encode(objects: [NSObject](entries.keys), forKey: "NS.keys")
        coder.encode(objects: [NSObject](entries.values), forKey: "NS.objects")
    }

    open class var supportsSecureCoding: Bool { true }
    open func copy(with zone: NSZone? = nil) -> Any { NSDictionary(dictionary: self) }
    open func mutableCopy(with zone: NSZone? = nil) -> Any { NSMutableDictionary(dictionary: self) }

    package override var unbridged: Any {
        [AnyHashable: Any](entries.map { ($0.key.hashable, $0.value.unbridged) }) { $1 }
    }

    open var count: Int { entries.count }
    open var allKeys: [Any] { entries.keys.map { $0.unbridged } }
    open var allValues: [Any] { entries.values.map { $0.unbridged } }
    open func allKeys(for value: Any) -> [Any] {
        entries.filter { $0.value == bridged(value) }.map { $0.key.unbridged }
    }
    open func object(forKey key: Any) -> Any? { entries[bridged(key)]?.unbridged }
    open func value(forKey key: String) -> Any? { object(forKey: key) }
    open subscript(key: Any) -> Any? { object(forKey: key) }
    open func objects(forKeys keys: [Any], notFoundMarker marker: Any) -> [Any] {
        keys.map { object(forKey: $0) ?? marker }
    }
    open func keysSortedByValue(comparator: Comparator) -> [Any] {
        sorted { comparator($0.value, $1.value) == .orderedAscending }.map { $0.key }
    }

    public func makeIterator() -> IndexingIterator<[(key: Any, value: Any)]> {
        entries.map { (key: $0.key.unbridged, value: $0.value.unbridged) }.makeIterator()
    }
    open func keyEnumerator() -> NSEnumerator { NSEnumerator(allKeys) }
    open func objectEnumerator() -> NSEnumerator { NSEnumerator(allValues) }
    open func enumerateKeysAndObjects(_ body: (Any, Any, UnsafeMutablePointer<ObjCBool>) -> Void) {
        forEachUntilStopped { body($0.key, $0.value, $1) }
    }

    @discardableResult open func write(toFile path: String, atomically: Bool) -> Bool {
        PropertyListSerialization.write(self, toFile: path)
    }
    @discardableResult open func write(to url: URL, atomically: Bool) -> Bool {
        write(toFile: url.path, atomically: atomically)
    }

    open override var hash: Int { count }
    open func isEqual(to other: [AnyHashable: Any]) -> Bool { isEqual(other) }
    open override func isEqual(_ object: Any?) -> Bool { (object as? NSDictionary)?.entries == entries }
    open override var description: String { outline(of: self, depth: 0) }
}

extension NSDictionary: Bridge, _BridgedObject {
    package static func wrapping(_ value: Any) -> NSObject? {
        (value as? [AnyHashable: Any]).map { NSDictionary(dictionary: $0) }
    }
}

extension NSObject {
    var hashable: AnyHashable { unbridged as? AnyHashable ?? AnyHashable(self) }
}

open class NSMutableDictionary: NSDictionary {
    public convenience init(capacity: Int) { self.init() }

    open override subscript(key: Any) -> Any? {
        get { object(forKey: key) }
        set { entries[bridged(key)] = newValue.map(bridged) }
    }

    open func setObject(_ value: Any, forKey key: AnyHashable) { self[key.base] = value }
    open func addEntries(from other: [AnyHashable: Any]) { for (key, value) in other { setObject(value, forKey: key) } }
    open func setDictionary(_ other: [AnyHashable: Any]) { entries = NSDictionary(dictionary: other).entries }
    open func removeObject(forKey key: Any) { entries[bridged(key)] = nil }
    open func removeObjects(forKeys keys: [Any]) { keys.forEach(removeObject(forKey:)) }
    open func removeAllObjects() { entries = [:] }
}
