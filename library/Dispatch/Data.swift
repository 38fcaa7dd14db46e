// Bytes, which are always kept in one region.

public struct DispatchData: RandomAccessCollection, Sendable {
    private var bytes: [UInt8]

    public static var empty: DispatchData { DispatchData(bytes: UnsafeRawBufferPointer(start: nil, count: 0)) }

    public init(bytes buffer: UnsafeRawBufferPointer) { bytes = Array(buffer) }

    public var startIndex: Int { 0 }
    public var endIndex: Int { bytes.count }
    public subscript(index: Int) -> UInt8 { bytes[index] }

    public mutating func append(_ other: DispatchData) { bytes += other.bytes }
    public mutating func append(_ bytes: UnsafeRawBufferPointer) { self.bytes += bytes }
    public mutating func append<SourceType>(_ buffer: UnsafeBufferPointer<SourceType>) { append(UnsafeRawBufferPointer(buffer)) }

    public func subdata(in range: Range<Int>) -> DispatchData { bytes[range].withUnsafeBytes { DispatchData(bytes: $0) } }
    public func region(location: Int) -> (data: DispatchData, offset: Int) { (self, 0) }

    public func copyBytes(to pointer: UnsafeMutableRawBufferPointer, count: Int) { copyBytes(to: pointer, from: 0..<count) }
    public func copyBytes(to pointer: UnsafeMutableRawBufferPointer, from range: Range<Int>) { pointer.copyBytes(from: bytes[range]) }

    public func withUnsafeBytes<Result, ContentType>(body: (UnsafePointer<ContentType>) throws -> Result) rethrows -> Result {
        try bytes.withUnsafeBytes { try body($0.baseAddress!.assumingMemoryBound(to: ContentType.self)) }
    }

    public func enumerateBytes(_ block: (_ buffer: UnsafeBufferPointer<UInt8>, _ byteIndex: Int, _ stop: inout Bool) -> Void) {
        var stop = false
        if !isEmpty { bytes.withUnsafeBufferPointer { block($0, 0, &stop) } }
    }
}
