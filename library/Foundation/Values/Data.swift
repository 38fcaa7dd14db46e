// Bytes as a value. A slice is also a `Data`, and keeps the indices of its base.

public struct Data: MutableDataProtocol, ContiguousBytes, Hashable, Sendable {
    public typealias Element = UInt8
    public typealias Index = Int
    public typealias Indices = Range<Int>
    public typealias SubSequence = Data

    var storage: ArraySlice<UInt8>

    init(storage: ArraySlice<UInt8>) { self.storage = storage }
    public init() { storage = [] }
    public init<S: Sequence>(_ bytes: S) where S.Element == UInt8 { storage = [UInt8](bytes)[...] }
    public init(repeating byte: UInt8, count: Int) { self.init([UInt8](repeating: byte, count: count)) }
    public init(count: Int) { self.init(repeating: 0, count: count) }
    public init(bytes: UnsafeRawPointer, count: Int) { self.init(UnsafeRawBufferPointer(start: bytes, count: count)) }
    public init<S: Sequence>(bytes: S) where S.Element == UInt8 { self.init(bytes) }
    public init<T>(buffer: UnsafeBufferPointer<T>) { self.init(UnsafeRawBufferPointer(buffer)) }
    public init<T>(buffer: UnsafeMutableBufferPointer<T>) { self.init(UnsafeRawBufferPointer(buffer)) }

    public enum Deallocator {
        case none, free, unmap
        case custom((UnsafeMutableRawPointer, Int) -> Void)
    }

    /// Copies the bytes all the same, and so gives them up at once.
    public init(bytesNoCopy bytes: UnsafeMutableRawPointer, count: Int, deallocator: Deallocator) {
        self.init(bytes: bytes, count: count)
        switch deallocator {
        case .none: break
        case .free: Glibc.free(bytes)
        case .unmap: munmap(bytes, count)
        case .custom(let release): release(bytes, count)
        }
    }

    public init(capacity: Int) {
        storage = []
        storage.reserveCapacity(capacity)
    }

    public var startIndex: Int { storage.startIndex }
    public var endIndex: Int { storage.endIndex }
    public func index(after i: Int) -> Int { i + 1 }
    public func index(before i: Int) -> Int { i - 1 }
    public func makeIterator() -> ArraySlice<UInt8>.Iterator { storage.makeIterator() }

    /// Growing adds zeros.
    public var count: Int {
        get { storage.count }
        set {
            let extra = newValue - storage.count
            if extra < 0 {
                storage.removeLast(-extra)
            } else {
                storage.append(contentsOf: repeatElement(0, count: extra))
            }
        }
    }

    public subscript(index: Int) -> UInt8 {
        get { storage[index] }
        set { storage[index] = newValue }
    }

    public subscript(bounds: Range<Int>) -> Data {
        get { Data(storage: storage[bounds]) }
        set { replaceSubrange(bounds, with: newValue) }
    }

    public mutating func replaceSubrange<C: Collection>(_ bounds: Range<Int>, with bytes: C) where C.Element == UInt8 {
        storage.replaceSubrange(bounds, with: bytes)
    }

    public mutating func replaceSubrange(_ bounds: Range<Int>, with bytes: UnsafeRawPointer, count: Int) {
        replaceSubrange(bounds, with: UnsafeRawBufferPointer(start: bytes, count: count))
    }

    public mutating func reserveCapacity(_ capacity: Int) { storage.reserveCapacity(capacity) }
    public mutating func append(_ byte: UInt8) { storage.append(byte) }
    public mutating func append(_ other: Data) { storage.append(contentsOf: other.storage) }
    public mutating func append<S: Sequence>(contentsOf bytes: S) where S.Element == UInt8 {
        storage.append(contentsOf: bytes)
    }
    public mutating func append<T>(_ buffer: UnsafeBufferPointer<T>) {
        append(contentsOf: UnsafeRawBufferPointer(buffer))
    }

    public mutating func append(_ bytes: UnsafePointer<UInt8>, count: Int) {
        append(UnsafeBufferPointer<UInt8>(start: bytes, count: count))
    }

    public mutating func resetBytes<R: RangeExpression>(in range: R) where R.Bound == Int {
        let bounds = range.relative(to: self)
        if bounds.upperBound > endIndex { count += bounds.upperBound - endIndex }
        for index in bounds { storage[index] = 0 }
    }

    public func subdata(in bounds: Range<Int>) -> Data { Data(storage[bounds]) }
    public func advanced(by amount: Int) -> Data { subdata(in: startIndex + amount..<endIndex) }

    public struct SearchOptions: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var backwards: SearchOptions { SearchOptions(rawValue: 1) }
        public static var anchored: SearchOptions { SearchOptions(rawValue: 2) }
    }

    public func range(of needle: Data, options: SearchOptions = [], in bounds: Range<Int>? = nil) -> Range<Int>? {
        let searched = bounds ?? indices
        if needle.isEmpty || needle.count > searched.count { return nil }
        let lastOffset = searched.count - needle.count
        for step in 0...(options.contains(.anchored) ? 0 : lastOffset) {
            let start = searched.lowerBound + (options.contains(.backwards) ? lastOffset - step : step)
            if storage[start..<start + needle.count] == needle.storage { return start..<start + needle.count }
        }
        return nil
    }

    // MARK: The bytes in memory

    public func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R {
        try storage.withUnsafeBytes(body)
    }

    public mutating func withUnsafeMutableBytes<R>(_ body: (UnsafeMutableRawBufferPointer) throws -> R) rethrows -> R {
        try storage.withUnsafeMutableBytes(body)
    }

    // The older forms, which give a typed pointer.

    @_disfavoredOverload public func withUnsafeBytes<R, T>(_ body: (UnsafePointer<T>) throws -> R) rethrows -> R {
        try storage.withUnsafeBytes { try body($0.baseAddress!.assumingMemoryBound(to: T.self)) }
    }

    @_disfavoredOverload public mutating func withUnsafeMutableBytes<R, T>(
        _ body: (UnsafeMutablePointer<T>) throws -> R
    ) rethrows -> R {
        try storage.withUnsafeMutableBytes { try body($0.baseAddress!.assumingMemoryBound(to: T.self)) }
    }

    public func withContiguousStorageIfAvailable<R>(_ body: (UnsafeBufferPointer<UInt8>) throws -> R) rethrows -> R? {
        try storage.withContiguousStorageIfAvailable(body)
    }

    public var regions: CollectionOfOne<Data> { CollectionOfOne(self) }
    public var span: Span<UInt8> { storage.span }
    public var bytes: RawSpan { storage.span.bytes }

    public func copyBytes(to pointer: UnsafeMutablePointer<UInt8>, count: Int) {
        storage.prefix(count).withUnsafeBytes {
            UnsafeMutableRawBufferPointer(start: pointer, count: count).copyMemory(from: $0)
        }
    }

    public func copyBytes(to pointer: UnsafeMutablePointer<UInt8>, from bounds: Range<Int>) {
        self[bounds].copyBytes(to: pointer, count: bounds.count)
    }
}

extension Data: CustomStringConvertible, CustomDebugStringConvertible {
    public var description: String { "\(count) bytes" }
    public var debugDescription: String { description }
}

extension Data: Codable {
    public init(from decoder: any Decoder) throws { self.init(try [UInt8](from: decoder)) }
    public func encode(to encoder: any Encoder) throws { try [UInt8](storage).encode(to: encoder) }
}
