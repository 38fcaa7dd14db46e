// The older classes that wrap a value. `object as Value` and `value as Object` call the `_bridging` initializers.

open class NSDate: NSObject {
    let date: Date

    public init(_bridging date: Date) { self.date = date }
    public override convenience init() { self.init(_bridging: Date()) }
    public convenience init(timeIntervalSince1970 seconds: TimeInterval) {
        self.init(_bridging: Date(timeIntervalSince1970: seconds))
    }

    public var timeIntervalSince1970: TimeInterval { date.timeIntervalSince1970 }
    public var timeIntervalSinceReferenceDate: TimeInterval { date.timeIntervalSinceReferenceDate }
    public var timeIntervalSinceNow: TimeInterval { date.timeIntervalSinceNow }
    public func timeIntervalSince(_ other: Date) -> TimeInterval { date.timeIntervalSince(other) }

    open override var description: String { date.description }
    open override var hash: Int { date.hashValue }
    open override func isEqual(_ object: Any?) -> Bool { (object as? NSDate)?.date == date }
}

extension Date {
    public init(_bridging object: NSDate) { self = object.date }
}

open class NSData: NSObject {
    var data: Data

    public init(data: Data) { self.data = data }
    public override convenience init() { self.init(data: Data()) }
    public convenience init(_bridging data: Data) { self.init(data: data) }
    public convenience init(bytes: UnsafeRawPointer?, length: Int) {
        self.init(data: Data(UnsafeRawBufferPointer(start: bytes, count: length)))
    }

    public var length: Int { data.count }

    /// Valid until the object changes or dies.
    public var bytes: UnsafeRawPointer { data.withUnsafeBytes { $0.baseAddress! } }

    public func getBytes(_ buffer: UnsafeMutableRawPointer, length: Int) {
        data.copyBytes(to: UnsafeMutableRawBufferPointer(start: buffer, count: length))
    }

    open override var hash: Int { data.hashValue }
    open override func isEqual(_ object: Any?) -> Bool { (object as? NSData)?.data == data }
}

open class NSMutableData: NSData {
    public func append(_ other: Data) { data.append(other) }
    public func append(_ bytes: UnsafeRawPointer, length: Int) { data.append(Data(bytes: bytes, count: length)) }
}

extension Data {
    public init(referencing object: NSData) { self = object.data }
    public init(_bridging object: NSData) { self = object.data }
}

/// Its members must be Hashable.
open class NSCountedSet: NSObject, Sequence {
    private var counts: [AnyHashable: Int] = [:]

    public override init() {}

    public convenience init(array: [Any]) {
        self.init()
        for member in array { add(member) }
    }

    public var count: Int { counts.count }
    public var allObjects: [Any] { counts.keys.map { $0.base } }
    public func makeIterator() -> IndexingIterator<[Any]> { allObjects.makeIterator() }

    public func count(for member: Any) -> Int { counts[member as! AnyHashable] ?? 0 }
    public func contains(_ member: Any) -> Bool { count(for: member) > 0 }
    public func add(_ member: Any) { counts[member as! AnyHashable, default: 0] += 1 }
    public func remove(_ member: Any) {
        counts[member as! AnyHashable] = count(for: member) > 1 ? count(for: member) - 1 : nil
    }
}
