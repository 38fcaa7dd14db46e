// Bytes as objects.

open class NSData: NSObject, DataProtocol, NSCopying, NSMutableCopying, NSSecureCoding {
    public typealias ReadingOptions = Data.ReadingOptions
    public typealias WritingOptions = Data.WritingOptions
    public typealias SearchOptions = Data.SearchOptions
    public typealias Base64EncodingOptions = Data.Base64EncodingOptions
    public typealias Base64DecodingOptions = Data.Base64DecodingOptions
    public typealias Element = UInt8
    public typealias Index = Int

    /// Its indices start at zero.
    final var data: Data

    public init(data: Data) { self.data = data.startIndex == 0 ? data : Data(data.storage) }
    public override convenience init() { self.init(data: Data()) }
    @_disfavoredOverload public convenience init(_bridging data: Data) { self.init(data: data) }
    public convenience init(bytes: UnsafeRawPointer?, length: Int) {
        self.init(data: Data(UnsafeRawBufferPointer(start: bytes, count: length)))
    }

    public convenience init(bytesNoCopy bytes: UnsafeMutableRawPointer, length: Int, freeWhenDone: Bool = true) {
        self.init(data: Data(bytesNoCopy: bytes, count: length, deallocator: freeWhenDone ? .free : .none))
    }

    private convenience init?(found data: Data?) {
        guard let data else { return nil }
        self.init(data: data)
    }

    public convenience init(contentsOf url: URL, options: ReadingOptions) throws {
        self.init(data: try Data(contentsOf: url))
    }
    public convenience init(contentsOfFile path: String, options: ReadingOptions) throws {
        self.init(data: try Data(path: path))
    }
    public convenience init?(contentsOf url: URL) { self.init(found: try? Data(contentsOf: url)) }
    public convenience init?(contentsOfFile path: String) { self.init(found: try? Data(path: path)) }
    public convenience init?(base64Encoded text: String, options: Base64DecodingOptions = []) {
        self.init(found: Data(base64Encoded: text, options: options))
    }
    public convenience init?(base64Encoded text: Data, options: Base64DecodingOptions = []) {
        self.init(found: Data(base64Encoded: text, options: options))
    }
    public required convenience init?(coder: NSCoder) {
        self.init(found: coder.decodeObject(forKey: "NS.data") as? Data)
    }

    open func encode(with coder: NSCoder) { coder.encode(data, forKey: "NS.data") }
    open class var supportsSecureCoding: Bool { true }
    open func copy(with zone: NSZone? = nil) -> Any { NSData(data: data) }
    open func mutableCopy(with zone: NSZone? = nil) -> Any { NSMutableData(data: data) }
    package override var unbridged: Any { data }

    open var startIndex: Int { 0 }
    open var endIndex: Int { length }
    open subscript(index: Int) -> UInt8 { data[index] }
    open var regions: CollectionOfOne<Data> { data.regions }

    open var length: Int { data.count }

    /// Valid until the object changes or dies.
    open var bytes: UnsafeRawPointer { data.withUnsafeBytes { $0.baseAddress! } }

    open func getBytes(_ buffer: UnsafeMutableRawPointer, length: Int) {
        data.copyBytes(to: UnsafeMutableRawBufferPointer(start: buffer, count: length))
    }
    open func getBytes(_ buffer: UnsafeMutableRawPointer, range: NSRange) {
        NSData(data: subdata(with: range)).getBytes(buffer, length: range.length)
    }
    open func subdata(with range: NSRange) -> Data { data.subdata(in: range.offsets) }
    open func range(of needle: Data, options: SearchOptions = [], in range: NSRange) -> NSRange {
        data.range(of: needle, options: options, in: Range(range)).map { NSRange($0) } ?? .notFound
    }
    open func base64EncodedString(options: Base64EncodingOptions = []) -> String {
        data.base64EncodedString(options: options)
    }
    open func base64EncodedData(options: Base64EncodingOptions = []) -> Data {
        data.base64EncodedData(options: options)
    }

    open func write(to url: URL, options: WritingOptions = []) throws { try data.write(to: url, options: options) }
    open func write(toFile path: String, options: WritingOptions = []) throws {
        try data.write(path: path, options: options)
    }
    @discardableResult open func write(to url: URL, atomically: Bool) -> Bool {
        write(toFile: url.path, atomically: atomically)
    }
    @discardableResult open func write(toFile path: String, atomically: Bool) -> Bool {
        (try? write(toFile: path, options: atomically ? .atomic : [])) != nil
    }

    open override var hash: Int { data.hashValue }
    open func isEqual(to other: Data) -> Bool { data == other }
    open override func isEqual(_ object: Any?) -> Bool { object as? Data == data }

    open override var description: String {
        "<"
            + data.indices.map { ($0 % 4 == 0 && $0 > 0 ? " " : "") + zeroPadded(String(data[$0], radix: 16), to: 2) }
            .joined() + ">"
    }
}

extension NSData: Bridge, _BridgedObject {
    package static func wrapping(_ value: Any) -> NSObject? { (value as? Data).map { NSData(data: $0) } }
}

open class NSMutableData: NSData {
    public convenience init?(capacity: Int) { self.init(data: Data(capacity: capacity)) }
    public convenience init?(length: Int) { self.init(data: Data(count: length)) }

    open override var length: Int {
        get { data.count }
        set { data.count = newValue }
    }

    open var mutableBytes: UnsafeMutableRawPointer { data.withUnsafeMutableBytes { $0.baseAddress! } }
    open func append(_ other: Data) { data.append(other) }
    open func append(_ bytes: UnsafeRawPointer, length: Int) { data.append(Data(bytes: bytes, count: length)) }
    open func increaseLength(by extra: Int) { length += extra }
    open func setData(_ other: Data) { data = Data(other.storage) }
    open func resetBytes(in range: NSRange) { data.resetBytes(in: range.offsets) }

    open func replaceBytes(in range: NSRange, withBytes bytes: UnsafeRawPointer?, length: Int? = nil) {
        let replaced = range.lowerBound..<Swift.min(range.upperBound, data.count)
        data.replaceSubrange(replaced, with: UnsafeRawBufferPointer(start: bytes, count: length ?? range.length))
    }
}

extension Data {
    public init(referencing object: NSData) { self = object.data }
    public init(_bridging object: NSData) { self = object.data }
}
