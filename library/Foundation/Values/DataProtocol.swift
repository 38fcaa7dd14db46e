// Collections of bytes.

public protocol ContiguousBytes {
    func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R
}

extension Array: ContiguousBytes where Element == UInt8 {}
extension ArraySlice: ContiguousBytes where Element == UInt8 {}
extension ContiguousArray: ContiguousBytes where Element == UInt8 {}

extension UnsafeRawBufferPointer: ContiguousBytes {
    public func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R { try body(self) }
}

extension UnsafeMutableRawBufferPointer: ContiguousBytes {
    public func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R {
        try body(UnsafeRawBufferPointer(self))
    }
}

extension UnsafeBufferPointer: ContiguousBytes where Element == UInt8 {
    public func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R {
        try body(UnsafeRawBufferPointer(self))
    }
}

extension UnsafeMutableBufferPointer: ContiguousBytes where Element == UInt8 {
    public func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R {
        try body(UnsafeRawBufferPointer(self))
    }
}

public protocol DataProtocol: RandomAccessCollection where Element == UInt8, SubSequence: DataProtocol {
    associatedtype Regions: BidirectionalCollection = CollectionOfOne<Data>
    where Regions.Element: DataProtocol & ContiguousBytes

    var regions: Regions { get }
}

public protocol MutableDataProtocol: DataProtocol, MutableCollection, RangeReplaceableCollection {}

extension Array: DataProtocol, MutableDataProtocol where Element == UInt8 {}
extension ArraySlice: DataProtocol, MutableDataProtocol where Element == UInt8 {}
extension ContiguousArray: DataProtocol, MutableDataProtocol where Element == UInt8 {}
extension UnsafeBufferPointer: DataProtocol where Element == UInt8 {}
extension UnsafeRawBufferPointer: DataProtocol {}
extension Slice: DataProtocol where Base: DataProtocol {}

extension DataProtocol where Regions == CollectionOfOne<Data> {
    public var regions: CollectionOfOne<Data> { CollectionOfOne(Data(self)) }
}

extension DataProtocol {
    public func firstRange<D: DataProtocol, R: RangeExpression>(of needle: D, in range: R) -> Range<Index>?
    where R.Bound == Index { find(needle, in: self[range], []) }
    public func lastRange<D: DataProtocol, R: RangeExpression>(of needle: D, in range: R) -> Range<Index>?
    where R.Bound == Index { find(needle, in: self[range], .backwards) }
    public func lastRange<D: DataProtocol>(of needle: D) -> Range<Index>? { lastRange(of: needle, in: startIndex...) }

    private func find<D: DataProtocol>(
        _ needle: D, in part: SubSequence, _ options: Data.SearchOptions
    ) -> Range<Index>? {
        guard !needle.isEmpty, needle.count <= part.count else { return nil }
        let offsets = 0...part.count - needle.count
        func matches(_ offset: Int) -> Bool { part.dropFirst(offset).starts(with: needle) }
        return (options.isEmpty ? offsets.first(where: matches) : offsets.last(where: matches)).map {
            index(part.startIndex, offsetBy: $0)..<index(part.startIndex, offsetBy: $0 + needle.count)
        }
    }

    /// Returns how many bytes fitted.
    @discardableResult
    public func copyBytes(to buffer: UnsafeMutableRawBufferPointer, count: Int = Int.max) -> Int {
        let copied = prefix(Swift.min(count, buffer.count))
        buffer.copyBytes(from: copied)
        return copied.count
    }

    @discardableResult
    public func copyBytes<T>(to buffer: UnsafeMutableBufferPointer<T>, count: Int = Int.max) -> Int {
        copyBytes(to: UnsafeMutableRawBufferPointer(buffer), count: count)
    }

    @discardableResult
    public func copyBytes<R: RangeExpression>(to buffer: UnsafeMutableRawBufferPointer, from range: R) -> Int
    where R.Bound == Index { self[range].copyBytes(to: buffer) }

    @discardableResult
    public func copyBytes<T, R: RangeExpression>(to buffer: UnsafeMutableBufferPointer<T>, from range: R) -> Int
    where R.Bound == Index { self[range].copyBytes(to: buffer) }
}

extension MutableDataProtocol {
    public mutating func resetBytes<R: RangeExpression>(in range: R) where R.Bound == Index {
        let bounds = range.relative(to: self)
        replaceSubrange(bounds, with: repeatElement(0, count: self[bounds].count))
    }
}
