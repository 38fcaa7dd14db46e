// Text as UTF-8 code units.

public protocol _UTF8ViewProtocol: _TextSpan, BidirectionalCollection where Element == UInt8, Index == String.Index {}

extension _UTF8ViewProtocol {
    @inline(__always) public var startIndex: String.Index { String.Index(_offset: _start) }
    @inline(__always) public var endIndex: String.Index { String.Index(_offset: _end) }
    @inline(__always) public var count: Int { _end &- _start }

    @inline(__always)
    public subscript(position: String.Index) -> UInt8 { _base._byte(at: _elementOffset(position)) }

    public subscript(bounds: Range<String.Index>) -> Substring.UTF8View {
        _checkRange(bounds)
        return Substring.UTF8View(_base: _base, _start: bounds.lowerBound._offset, _end: bounds.upperBound._offset)
    }

    public func index(after i: String.Index) -> String.Index { String.Index(_offset: i._offset &+ 1) }
    public func index(before i: String.Index) -> String.Index { index(i, offsetBy: -1) }
    public func distance(from start: String.Index, to end: String.Index) -> Int { end._offset &- start._offset }

    public func index(_ i: String.Index, offsetBy distance: Int) -> String.Index {
        let offset = i._offset + distance
        _trapIfOutOfBounds(offset < 0 || offset > _base._count)
        return String.Index(_offset: offset)
    }

    public func index(_ i: String.Index, offsetBy distance: Int, limitedBy limit: String.Index) -> String.Index? {
        if _passesLimit(distance, room: limit._offset &- i._offset) { return nil }
        return index(i, offsetBy: distance)
    }

    @inline(__always)
    public func makeIterator() -> _UTF8Iterator { _UTF8Iterator(_base: _base, _position: _start, _end: _end) }

    public func withContiguousStorageIfAvailable<R>(_ body: (UnsafeBufferPointer<UInt8>) throws -> R) rethrows -> R? {
        let result: R = try _withUTF8 { (bytes: UnsafePointer<UInt8>, count: Int) throws -> R in
            try body(UnsafeBufferPointer<UInt8>(start: bytes, count: count))
        }
        return result
    }

    public func _appendElements(to array: inout [UInt8]) {
        if count == 0 { return }
        array._makeRoom(for: count)
        let end = array._elements + array.count
        _withUTF8 { (bytes: UnsafePointer<UInt8>, count: Int) -> Void in Builtin.moveBytes(end, bytes, count) }
        array._setCount(array.count &+ count)
    }
}

public struct _UTF8Iterator: IteratorProtocol, Sequence {
    public typealias Element = UInt8

    let _base: String
    var _position: Int
    let _end: Int

    @inline(__always)
    public mutating func next() -> UInt8? {
        let offset = _position
        guard offset < _end else { return nil }
        _position = offset &+ 1
        return _base._byte(at: offset)
    }
}

extension String {
    public struct UTF8View: _UTF8ViewProtocol, CustomStringConvertible, CustomDebugStringConvertible, Sendable {
        public typealias Element = UInt8
        public typealias Index = String.Index
        public typealias Iterator = _UTF8Iterator
        public typealias SubSequence = Substring.UTF8View
        public typealias Indices = DefaultIndices<String.UTF8View>

        public let _base: String

        @_transparent public var _start: Int { 0 }
        @inline(__always) public var _end: Int { _base._count }

        public var description: String { _base }
        public var debugDescription: String { "UTF8View(\(_base.debugDescription))" }
    }

    public var utf8: String.UTF8View {
        get { String.UTF8View(_base: self) }
        set { self = newValue._base }
    }

    public init(_ units: String.UTF8View) { self = units._base }

    /// Fails if either bound is inside a scalar.
    public init?(_ units: Substring.UTF8View) {
        guard units.startIndex._isOnScalar(in: units._base), units.endIndex._isOnScalar(in: units._base) else {
            return nil
        }
        self = units._string
    }
}

extension Substring {
    public struct UTF8View: _UTF8ViewProtocol, Sendable {
        public typealias Element = UInt8
        public typealias Index = String.Index
        public typealias Iterator = _UTF8Iterator
        public typealias SubSequence = Substring.UTF8View
        public typealias Indices = DefaultIndices<Substring.UTF8View>

        public let _base: String
        public let _start: Int
        public let _end: Int
    }

    public var utf8: Substring.UTF8View {
        get { Substring.UTF8View(_base: _base, _start: _start, _end: _end) }
        set { self = Substring(newValue) }
    }

    public init(_ units: Substring.UTF8View) { self = units._substring(in: units._allIndices) }
}
