// Arrays of objects.

public typealias Comparator = (Any, Any) -> ComparisonResult

open class NSEnumerator: NSObject, Sequence {
    private var remaining: ArraySlice<Any> = []

    public override init() {}
    init(_ values: [Any]) { remaining = values[...] }

    open func nextObject() -> Any? { remaining.popFirst() }
    open var allObjects: [Any] { [Any](self) }
    public func makeIterator() -> AnyIterator<Any> { AnyIterator(nextObject) }
}

extension Sequence {
    /// Calls `body` until it sets the flag that it is given.
    func forEachUntilStopped(_ body: (Element, UnsafeMutablePointer<ObjCBool>) -> Void) {
        var stop: ObjCBool = false
        for element in self {
            body(element, &stop)
            if stop.boolValue { return }
        }
    }
}

open class NSArray: NSObject, Sequence, NSCopying, NSMutableCopying, NSSecureCoding, ExpressibleByArrayLiteral {
    final var members: [NSObject]

    public override init() { members = [] }
    public init(array: [Any]) { members = array.map(bridged) }
    public convenience init(array: NSArray) { self.init(array: array.members as [Any]) }
    public convenience init(object: Any) { self.init(array: [object]) }
    public convenience init(objects: Any...) { self.init(array: objects) }
    public convenience init(objects: UnsafePointer<AnyObject>?, count: Int) {
        self.init(array: Array(UnsafeBufferPointer(start: objects, count: count)))
    }
    @_disfavoredOverload public convenience init(_bridging array: [Any]) { self.init(array: array) }
    public required convenience init(arrayLiteral elements: Any...) { self.init(array: elements) }
    public required convenience init?(coder: NSCoder) { self.init(array: coder.decodeObjects(forKey: "NS.objects")) }

    public convenience init?(contentsOfFile path: String) {
        guard let array = PropertyListSerialization.contents(ofFile: path) as? [Any] else { return nil }
        self.init(array: array)
    }

    open func encode(with coder: NSCoder) { coder.encode(objects: members, forKey: "NS.objects") }
    open class var supportsSecureCoding: Bool { true }
    open func copy(with zone: NSZone? = nil) -> Any { NSArray(array: self) }
    open func mutableCopy(with zone: NSZone? = nil) -> Any { NSMutableArray(array: self) }

    final var values: [Any] { members.map { $0.unbridged } }
    package override var unbridged: Any { values }

    open var count: Int { members.count }
    open var firstObject: Any? { members.first?.unbridged }
    open var lastObject: Any? { members.last?.unbridged }
    open func object(at index: Int) -> Any { members[index].unbridged }
    open subscript(index: Int) -> Any { object(at: index) }
    open func objects(at indexes: IndexSet) -> [Any] { indexes.map { object(at: $0) } }
    open func subarray(with range: NSRange) -> [Any] {
        members[range.offsets].map { $0.unbridged }
    }

    open func contains(_ value: Any) -> Bool { index(of: value) != NSNotFound }
    open func index(of value: Any) -> Int { members.firstIndex(of: bridged(value)) ?? NSNotFound }
    open func indexOfObjectIdentical(to value: Any) -> Int {
        members.firstIndex { $0 === value as? NSObject } ?? NSNotFound
    }

    open func adding(_ value: Any) -> [Any] { values + [value] }
    open func addingObjects(from other: [Any]) -> [Any] { values + other }
    open func componentsJoined(by separator: String) -> String {
        members.map { $0.description }.joined(separator: separator)
    }
    open func filtered(using predicate: NSPredicate) -> [Any] { values.filter { predicate.evaluate(with: $0) } }
    open func sortedArray(comparator: Comparator) -> [Any] { values.sorted { comparator($0, $1) == .orderedAscending } }

    public func makeIterator() -> IndexingIterator<[Any]> { values.makeIterator() }
    open func objectEnumerator() -> NSEnumerator { NSEnumerator(values) }
    open func reverseObjectEnumerator() -> NSEnumerator { NSEnumerator(values.reversed()) }

    open func enumerateObjects(_ body: (Any, Int, UnsafeMutablePointer<ObjCBool>) -> Void) {
        values.enumerated().forEachUntilStopped { body($0.element, $0.offset, $1) }
    }

    @discardableResult open func write(toFile path: String, atomically: Bool) -> Bool {
        PropertyListSerialization.write(self, toFile: path)
    }

    open override var hash: Int { count }
    open func isEqual(to other: [Any]) -> Bool { isEqual(other) }
    open override func isEqual(_ object: Any?) -> Bool { (object as? NSArray)?.members == members }
    open override var description: String { outline(of: self, depth: 0) }
}

extension NSArray: Bridge, _BridgedObject {
    package static func wrapping(_ value: Any) -> NSObject? { (value as? [Any]).map { NSArray(array: $0) } }
}

open class NSMutableArray: NSArray {
    public convenience init(capacity: Int) { self.init() }

    open override subscript(index: Int) -> Any {
        get { object(at: index) }
        set { index == count ? add(newValue) : replaceObject(at: index, with: newValue) }
    }

    open func add(_ value: Any) { members.append(bridged(value)) }
    open func addObjects(from other: [Any]) { members += other.map(bridged) }
    open func insert(_ value: Any, at index: Int) { members.insert(bridged(value), at: index) }
    open func replaceObject(at index: Int, with value: Any) { members[index] = bridged(value) }
    open func exchangeObject(at first: Int, withObjectAt second: Int) { members.swapAt(first, second) }
    open func setArray(_ other: [Any]) { members = other.map(bridged) }
    open func remove(_ value: Any) { removeObjects(in: [value]) }
    open func removeObject(at index: Int) { members.remove(at: index) }
    open func removeObjects(at indexes: IndexSet) { members.removeSubranges(indexes.runs) }
    open func removeObjects(in range: NSRange) { members.removeSubrange(range.offsets) }
    open func removeObjects(in other: [Any]) { members.removeAll(where: Set(other.map(bridged)).contains) }
    open func removeLastObject() { _ = members.popLast() }
    open func removeAllObjects() { members = [] }
    open func filter(using predicate: NSPredicate) { setArray(filtered(using: predicate)) }
    open func sort(comparator: Comparator) { setArray(sortedArray(comparator: comparator)) }
}

/// The description of a collection, with one line for each member.
func outline(of object: NSObject, depth: Int) -> String {
    let margin = String(repeating: "    ", count: depth)
    func block(_ opening: String, _ lines: [String], separator: String, _ closing: String) -> String {
        margin + opening + lines.map { "\n    " + margin + $0 }.joined(separator: separator) + "\n" + margin + closing
    }
    func inner(_ member: NSObject) -> String { outline(of: member, depth: depth + 1) }
    switch object {
    case let array as NSArray: return block("(", array.members.map(inner), separator: ",", ")")
    case let set as NSSet: return block("{(", set.members.map(inner), separator: ",", ")}")
    case let dictionary as NSDictionary:
        let entries = dictionary.entries.sorted { $0.key.description < $1.key.description }
        return block("{", entries.map { inner($0.key) + " = " + inner($0.value) + ";" }, separator: "", "}")
    case let string as NSString
    where string.text.isEmpty || !string.text.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber) }):
        return string.text.debugDescription
    default: return "\(object.unbridged)"
    }
}

/// A test given as a closure.
open class NSPredicate: NSObject {
    private let test: (Any?, [String: Any]?) -> Bool

    public init(block: @escaping (Any?, [String: Any]?) -> Bool) { test = block }
    public convenience init(value: Bool) { self.init { _, _ in value } }

    open func evaluate(with object: Any?, substitutionVariables: [String: Any]? = nil) -> Bool {
        test(object, substitutionVariables)
    }
}

open class NSCompoundPredicate: NSPredicate {
    public enum LogicalType: UInt, Sendable { case not, and, or }

    public let compoundPredicateType: LogicalType
    public let subpredicates: [NSPredicate]

    public init(type: LogicalType, subpredicates: [NSPredicate]) {
        (compoundPredicateType, self.subpredicates) = (type, subpredicates)
        super.init { object, names in
            let results = subpredicates.lazy.map { $0.evaluate(with: object, substitutionVariables: names) }
            return type == .or ? results.contains(true) : results.contains(false) == (type == .not)
        }
    }

    public convenience init(andPredicateWithSubpredicates all: [NSPredicate]) {
        self.init(type: .and, subpredicates: all)
    }
    public convenience init(orPredicateWithSubpredicates all: [NSPredicate]) {
        self.init(type: .or, subpredicates: all)
    }
    public convenience init(notPredicateWithSubpredicate other: NSPredicate) {
        self.init(type: .not, subpredicates: [other])
    }
}
