// Graphs of objects as property lists: a table of objects, which refer to each other by position.

public var NSKeyedArchiveRootObjectKey: String { "root" }

/// A program has no table of its classes by name, so this holds those that it has archived or named.
private enum ArchivedClasses {
    private static let lock = NSLock()
    nonisolated(unsafe) private static var byName: [String: AnyClass] = [:]

    private static var standard: [AnyClass] {
        [
            NSArray.self, NSMutableArray.self, NSDictionary.self, NSMutableDictionary.self, NSSet.self,
            NSMutableSet.self, NSMutableString.self, NSMutableData.self, NSDate.self, NSURL.self, NSNull.self,
            NSError.self, NSDecimalNumber.self,
        ]
    }

    @discardableResult static func register(_ type: AnyClass, as alias: String? = nil) -> String {
        let name = alias ?? _typeName(type, qualified: !standard.contains { $0 == type })
        lock.withLock { byName[name] = type }
        return name
    }

    static func named(_ name: String) -> AnyClass? {
        lock.withLock { byName[name] } ?? standard.first { _typeName($0, qualified: false) == name }
    }
}

open class NSKeyedArchiver: NSCoder {
    private var objects: [PropertyList] = [.string("$null")]
    /// The objects are kept, so that no other takes the address of one.
    private var positions: [ObjectIdentifier: (position: Int, object: AnyObject)] = [:]
    /// Those of the object being encoded, or else of the top level.
    private var fields: [String: PropertyList] = [:]

    open var outputFormat = PropertyListSerialization.PropertyListFormat.binary

    public init(requiringSecureCoding: Bool) {
        super.init()
        requiresSecureCoding = requiringSecureCoding
    }

    open class func archivedData(withRootObject root: Any, requiringSecureCoding: Bool) throws -> Data {
        let archiver = NSKeyedArchiver(requiringSecureCoding: requiringSecureCoding)
        archiver.encode(root, forKey: NSKeyedArchiveRootObjectKey)
        if let error = archiver.error { throw error }
        return archiver.encodedData
    }

    open class func archivedData(withRootObject root: Any) -> Data {
        try! archivedData(withRootObject: root, requiringSecureCoding: false)
    }

    open func finishEncoding() {}

    open var encodedData: Data {
        let archive: [String: PropertyList] = [
            "$archiver": .string("NSKeyedArchiver"), "$version": .integer(100_000), "$objects": .array(objects),
            "$top": .dictionary(fields),
        ]
        return (try? PropertyList.dictionary(archive).data(in: outputFormat)) ?? Data()
    }

    override func store(_ value: PropertyList, forKey key: String) { fields[key] = value }
    override func encode(objects: [NSObject], forKey key: String) {
        store(.array(objects.map { reference(to: $0) }), forKey: key)
    }
    open override func encode(_ object: Any?, forKey key: String) {
        store(object.flatMap(withoutOptionals).map(reference) ?? .reference(0), forKey: key)
    }

    private func append(_ entry: PropertyList, for object: AnyObject, identity: ObjectIdentifier) -> Int {
        positions[identity] = (objects.count, object)
        objects.append(entry)
        return objects.count - 1
    }

    private func reference(to value: Any) -> PropertyList {
        let wrapper = bridged(value)
        guard let coding = wrapper as? any NSCoding ?? wrapper.unbridged as? any NSCoding,
            !requiresSecureCoding || (type(of: coding) as? any NSSecureCoding.Type)?.supportsSecureCoding == true
        else {
            failWithError(CocoaError(.coderInvalidValue, because: "\(type(of: wrapper.unbridged)) cannot be archived."))
            return .reference(0)
        }
        let object = coding as! AnyObject
        if let known = positions[ObjectIdentifier(object)] { return .reference(known.position) }
        let kind: AnyClass = type(of: object)
        let scalar =
            kind == NSString.self || kind == NSNumber.self || kind == __NSCFBoolean.self || kind == NSData.self
            ? PropertyList(scalar: wrapper) : nil
        let position = append(scalar ?? .array([]), for: object, identity: ObjectIdentifier(object))
        if scalar != nil { return .reference(position) }
        let outer = (fields, unkeyedCount)
        (fields, unkeyedCount) = ([:], 0)
        coding.encode(with: self)
        let name = PropertyList.string(ArchivedClasses.register(kind))
        let record = PropertyList.dictionary(["$classname": name, "$classes": .array([name, .string("NSObject")])])
        fields["$class"] = .reference(
            positions[ObjectIdentifier(kind)]?.position ?? append(record, for: object, identity: ObjectIdentifier(kind))
        )
        objects[position] = .dictionary(fields)
        (fields, unkeyedCount) = outer
        return .reference(position)
    }
}

open class NSKeyedUnarchiver: NSCoder {
    private let objects: [PropertyList]
    /// Those of the object being decoded, or else of the top level.
    private var fields: [String: PropertyList]
    /// `nil` while the object is being decoded.
    private var decoded: [Int: Any?] = [0: nil]
    private var depth = 0
    /// If any are given, an archive may hold no others.
    private var allowedClasses: [AnyClass]?

    public init(forReadingFrom data: Data) throws {
        var format = PropertyListSerialization.PropertyListFormat.binary
        guard case .dictionary(let archive) = try PropertyList(data, format: &format),
            case .array(let objects) = archive["$objects"], case .dictionary(let top) = archive["$top"]
        else { throw CocoaError(.coderReadCorrupt, because: "The data is not a keyed archive.") }
        (self.objects, fields) = (objects, top)
    }

    open class func unarchivedObject(ofClasses classes: [AnyClass], from data: Data) throws -> Any? {
        try root(of: data, classes)
    }
    open class func unarchivedObject<T: NSObject & NSCoding>(ofClass type: T.Type, from data: Data) throws -> T? {
        try root(of: data, [type]).flatMap { bridged($0) as? T }
    }
    open class func unarchiveTopLevelObjectWithData(_ data: Data) throws -> Any? { try root(of: data, nil) }
    open class func unarchiveObject(with data: Data) -> Any? { try? root(of: data, nil) }
    open class func setClass(_ type: AnyClass?, forClassName name: String) {
        if let type { ArchivedClasses.register(type, as: name) }
    }

    private static func root(of data: Data, _ classes: [AnyClass]?) throws -> Any? {
        let unarchiver = try NSKeyedUnarchiver(forReadingFrom: data)
        let root = unarchiver.decodeObject(of: classes, forKey: NSKeyedArchiveRootObjectKey)
        if let error = unarchiver.error { throw error }
        return root
    }

    open func finishDecoding() {}
    open override func containsValue(forKey key: String) -> Bool { fields[key] != nil }
    open override func decodeObject(forKey key: String) -> Any? {
        fields[key].flatMap(value(of:)).map { bridged($0).unbridged }
    }

    open override func decodeObject(of classes: [AnyClass]?, forKey key: String) -> Any? {
        let outer = allowedClasses
        defer { allowedClasses = outer }
        for type in classes ?? [] { ArchivedClasses.register(type) }
        allowedClasses = classes ?? outer
        return decodeObject(forKey: key)
    }

    override func decodeObjects(forKey key: String) -> [Any] {
        guard case .array(let references) = fields[key] else { return [] }
        return references.map { value(of: $0) ?? NSNull() }
    }

    private func entry(_ reference: PropertyList?) -> PropertyList? {
        guard case .reference(let position) = reference, objects.indices.contains(position) else { return nil }
        return objects[position]
    }

    private func value(of field: PropertyList) -> Any? {
        guard case .reference(let position) = field else { return field.untyped }
        if let known = decoded[position] { return known }
        guard case .dictionary(let record) = entry(field) else { return entry(field)?.untyped }
        guard case .dictionary(let kind) = entry(record["$class"]), case .string(let name) = kind["$classname"],
            let type = ArchivedClasses.named(name), let coding = type as? any NSCoding.Type,
            allowedClasses?.contains(where: { isClass(type, kindOf: $0) }) != false, depth < PropertyList.deepestNesting
        else {
            failWithError(CocoaError(.coderReadCorrupt, because: "The archive holds an object of an unexpected class."))
            return nil
        }
        let outer = (fields, unkeyedCount, depth)
        defer { (fields, unkeyedCount, depth) = outer }
        (fields, unkeyedCount, depth) = (record, 0, depth + 1)
        decoded[position] = .some(nil)
        let object = coding.init(coder: self).map { $0 as Any }
        decoded[position] = object
        return object
    }
}
