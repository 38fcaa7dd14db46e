// Sets of objects: plain, counted and ordered.

open class NSSet: NSObject, Sequence, NSCopying, NSMutableCopying, NSSecureCoding {
    final var members: Set<NSObject> = []

    public override init() {}
    public init(array: [Any]) { members = Set(array.map(bridged)) }
    public convenience init(set: Set<AnyHashable>) { self.init(array: set.map { $0.base }) }
    public convenience init(set: NSSet) { self.init(array: set.allObjects) }
    public convenience init(object: Any) { self.init(array: [object]) }
    public convenience init(objects: Any...) { self.init(array: objects) }
    @_disfavoredOverload public convenience init(_bridging set: Set<AnyHashable>) { self.init(set: set) }
    public required convenience init?(coder: NSCoder) { self.init(array: coder.decodeObjects(forKey: "NS.objects")) }

    open func encode(with coder: NSCoder) { coder.encode(objects: [NSObject](members), forKey: "NS.objects") }
    open class var supportsSecureCoding: Bool { true }
    open func copy(with zone: NSZone? = nil) -> Any { NSSet(set: self) }
    open func mutableCopy(with zone: NSZone? = nil) -> Any { NSMutableSet(set: self) }

    private var values: Set<AnyHashable> { Set(members.map { $0.hashable }) }
    package override var unbridged: Any { values }

    open var count: Int { members.count }
    open var allObjects: [Any] { members.map { $0.unbridged } }
    open func anyObject() -> Any? { members.first?.unbridged }
    open func contains(_ value: Any) -> Bool { members.contains(bridged(value)) }
    open func member(_ value: Any) -> Any? { members.firstIndex(of: bridged(value)).map { members[$0].unbridged } }
    open func intersects(_ other: Set<AnyHashable>) -> Bool { other.contains { contains($0.base) } }
    open func isSubset(of other: Set<AnyHashable>) -> Bool { members.isSubset(of: NSSet(set: other).members) }
    open func adding(_ value: Any) -> Set<AnyHashable> { addingObjects(from: [value]) }
    open func addingObjects(from other: [Any]) -> Set<AnyHashable> { NSSet(array: allObjects + other).values }

    public func makeIterator() -> IndexingIterator<[Any]> { allObjects.makeIterator() }
    open func objectEnumerator() -> NSEnumerator { NSEnumerator(allObjects) }
    open func enumerateObjects(_ body: (Any, UnsafeMutablePointer<ObjCBool>) -> Void) { forEachUntilStopped(body) }

    open override var hash: Int { count }
    open func isEqual(to other: Set<AnyHashable>) -> Bool { isEqual(other) }
    open override func isEqual(_ object: Any?) -> Bool { (object as? NSSet)?.members == members }
    open override var description: String { outline(of: self, depth: 0) }
}

extension NSSet: Bridge, _BridgedObject {
    package static func wrapping(_ value: Any) -> NSObject? { (value as? Set<AnyHashable>).map { NSSet(set: $0) } }
}

open class NSMutableSet: NSSet {
    public convenience init(capacity: Int) { self.init() }

    open func add(_ value: Any) { members.insert(bridged(value)) }
    open func remove(_ value: Any) { members.remove(bridged(value)) }
    open func addObjects(from other: [Any]) { other.forEach(add) }
    open func union(_ other: Set<AnyHashable>) { for member in other { add(member.base) } }
    open func minus(_ other: Set<AnyHashable>) { for member in other { remove(member.base) } }
    open func intersect(_ other: Set<AnyHashable>) { members.formIntersection(NSSet(set: other).members) }
    open func setSet(_ other: Set<AnyHashable>) { members = NSSet(set: other).members }
    open func removeAllObjects() { members = [] }
}

open class NSCountedSet: NSMutableSet {
    /// How often each member is present beyond the first time.
    private var repeats: [NSObject: Int] = [:]

    public override init() { super.init() }

    public override init(array: [Any]) {
        super.init()
        addObjects(from: array)
    }

    open func count(for value: Any) -> Int { contains(value) ? 1 + repeats[bridged(value), default: 0] : 0 }
    open override func add(_ value: Any) {
        contains(value) ? repeats[bridged(value), default: 0] += 1 : super.add(value)
    }
    open override func remove(_ value: Any) {
        count(for: value) > 1 ? repeats[bridged(value), default: 0] -= 1 : super.remove(value)
    }
    open override func removeAllObjects() { (members, repeats) = ([], [:]) }
}

open class NSOrderedSet: NSObject, Sequence, NSCopying, NSMutableCopying, ExpressibleByArrayLiteral {
    fileprivate final var members: [NSObject] = []
    fileprivate final var present: Set<NSObject> = []

    public override init() {}
    public init(array: [Any]) {
        for member in array.map(bridged) where present.insert(member).inserted { members.append(member) }
    }
    public convenience init(orderedSet: NSOrderedSet) { self.init(array: orderedSet.array) }
    public convenience init(set: Set<AnyHashable>) { self.init(array: set.map { $0.base }) }
    public convenience init(object: Any) { self.init(array: [object]) }
    public required convenience init(arrayLiteral elements: Any...) { self.init(array: elements) }

    open func copy(with zone: NSZone? = nil) -> Any { NSOrderedSet(orderedSet: self) }
    open func mutableCopy(with zone: NSZone? = nil) -> Any { NSMutableOrderedSet(orderedSet: self) }

    open var count: Int { members.count }
    open var array: [Any] { members.map { $0.unbridged } }
    open var set: Set<AnyHashable> { Set(members.map { $0.hashable }) }
    open var reversed: NSOrderedSet { NSOrderedSet(array: array.reversed()) }
    open var firstObject: Any? { members.first?.unbridged }
    open var lastObject: Any? { members.last?.unbridged }
    open func object(at index: Int) -> Any { members[index].unbridged }
    open subscript(index: Int) -> Any { object(at: index) }
    open func contains(_ value: Any) -> Bool { present.contains(bridged(value)) }
    open func index(of value: Any) -> Int { members.firstIndex(of: bridged(value)) ?? NSNotFound }
    open func intersects(_ other: NSOrderedSet) -> Bool { !present.isDisjoint(with: other.present) }
    open func isSubset(of other: NSOrderedSet) -> Bool { present.isSubset(of: other.present) }
    public func makeIterator() -> IndexingIterator<[Any]> { array.makeIterator() }

    open override var hash: Int { count }
    open override func isEqual(_ object: Any?) -> Bool { (object as? NSOrderedSet)?.members == members }
    open override var description: String { NSArray(array: members).description }
}

open class NSMutableOrderedSet: NSOrderedSet {
    public convenience init(capacity: Int) { self.init() }

    open func insert(_ value: Any, at index: Int) {
        let member = bridged(value)
        if present.insert(member).inserted { members.insert(member, at: index) }
    }

    open func add(_ value: Any) { insert(value, at: count) }
    open func addObjects(from other: [Any]) { other.forEach(add) }
    open func union(_ other: NSOrderedSet) { addObjects(from: other.array) }
    open func minus(_ other: NSOrderedSet) { keep(present.subtracting(other.present)) }
    open func intersect(_ other: NSOrderedSet) { keep(present.intersection(other.present)) }
    open func remove(_ value: Any) { if contains(value) { removeObject(at: index(of: value)) } }
    open func removeObject(at index: Int) { present.remove(members.remove(at: index)) }
    open func removeAllObjects() { keep([]) }
    open func exchangeObject(at first: Int, withObjectAt second: Int) { members.swapAt(first, second) }
    open func sort(comparator: Comparator) {
        members.sort { comparator($0.unbridged, $1.unbridged) == .orderedAscending }
    }

    private func keep(_ kept: Set<NSObject>) { (members, present) = (members.filter(kept.contains), kept) }
}
