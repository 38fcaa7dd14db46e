// Text as UTF-16 code units, transcoded as they are read.

public protocol _UTF16ViewProtocol: _TextSpan, BidirectionalCollection where Element == UInt16, Index == String.Index {}

extension _UTF16ViewProtocol {
    public subscript(position: String.Index) -> UInt16 {
        _trapIfOutOfBounds(position < startIndex || position >= endIndex)
        let scalar = Unicode.Scalar(_unchecked: _base._scalar(at: _base._scalarStart(at: position._offset)))
        if scalar.value < 0x10000 { return UInt16(truncatingIfNeeded: scalar.value) }
        return position._isTrailingSurrogate
            ? Unicode.UTF16.trailSurrogate(scalar) : Unicode.UTF16.leadSurrogate(scalar)
    }

    public subscript(bounds: Range<String.Index>) -> Substring.UTF16View {
        _checkRange(bounds)
        return Substring.UTF16View(
            _base: _base, startIndex: _aligned(bounds.lowerBound), endIndex: _aligned(bounds.upperBound))
    }

    public func index(after i: String.Index) -> String.Index {
        _trapIfOutOfBounds(i._offset >= _base._count)
        let start = _base._scalarStart(at: i._offset)
        let end = _base._scalarEnd(from: start)
        return end &- start == 4 && !i._isTrailingSurrogate
            ? String.Index(_trailingSurrogate: start) : String.Index(_offset: end)
    }

    public func index(before i: String.Index) -> String.Index {
        if i._isTrailingSurrogate { return String.Index(_offset: i._offset) }
        let end = _base._scalarStart(at: _boundaryOffset(i))
        _trapIfOutOfBounds(end <= 0)
        let start = _base._scalarStart(at: end &- 1)
        return end &- start == 4 ? String.Index(_trailingSurrogate: start) : String.Index(_offset: start)
    }

    public func index(_ i: String.Index, offsetBy distance: Int) -> String.Index {
        if _base._isKnownASCII { return _base.utf8.index(i, offsetBy: distance) }
        let leap = _leap(from: i, atMost: distance)
        return _walk(leap.end, by: distance &- leap.units)
    }

    public func index(_ i: String.Index, offsetBy distance: Int, limitedBy limit: String.Index) -> String.Index? {
        if _base._isKnownASCII { return _base.utf8.index(i, offsetBy: distance, limitedBy: limit) }
        let leap = _leap(from: i, atMost: distance)
        if i <= limit && limit < leap.end { return nil }
        return _walk(leap.end, by: distance &- leap.units, limitedBy: limit, back: index(before:))
    }

    /// Goes most of the way forward, eight bytes at a time.
    func _leap(from i: String.Index, atMost distance: Int) -> (end: String.Index, units: Int) {
        if distance < 16 || i._isTrailingSurrogate || _base._isSmall { return (i, 0) }
        var offset = _base._scalarStart(at: _boundaryOffset(i))
        var units = 0
        while units &+ 16 <= distance && offset &+ 8 <= _end {
            let word: UInt64 = Builtin.loadUnaligned(_base._largeBytes + offset)
            let continuations = word & ~(word &<< 1) & _nonASCIIBits
            let fourByteLeads = word & word &<< 1 & word &<< 2 & word &<< 3 & _nonASCIIBits
            units &+= 8 &- continuations.nonzeroBitCount &+ fourByteLeads.nonzeroBitCount
            offset &+= 8
        }
        // A scalar that the last word cut short has been counted.
        while offset < _base._count && _isContinuation(_base._byte(at: offset)) { offset &+= 1 }
        return (String.Index(_offset: offset), units)
    }

    public func distance(from start: String.Index, to end: String.Index) -> Int {
        if _base._isKnownASCII { return end._offset &- start._offset }
        _trapIfOutOfBounds(Swift.max(start._offset, end._offset) > _base._count)
        let from = _aligned(start)
        let to = _aligned(end)
        var units = 0
        for offset in Swift.min(from._offset, to._offset)..<Swift.max(from._offset, to._offset) {
            let byte = _base._byte(at: offset)
            units &+= (_isContinuation(byte) ? 0 : 1) &+ (byte >= 0xF0 ? 1 : 0)
        }
        return (to < from ? -units : units) &+ (to._isTrailingSurrogate ? 1 : 0) &- (from._isTrailingSurrogate ? 1 : 0)
    }

    func _aligned(_ position: String.Index) -> String.Index {
        position._isTrailingSurrogate ? position : String.Index(_offset: _base._scalarStart(at: position._offset))
    }
}

extension String {
    public struct UTF16View: _UTF16ViewProtocol, CustomStringConvertible, CustomDebugStringConvertible, Sendable {
        public typealias Element = UInt16
        public typealias Index = String.Index
        public typealias Iterator = IndexingIterator<String.UTF16View>
        public typealias SubSequence = Substring.UTF16View
        public typealias Indices = DefaultIndices<String.UTF16View>

        public let _base: String

        public var _start: Int { 0 }
        public var _end: Int { _base._count }
        public var startIndex: String.Index { _base.startIndex }
        public var endIndex: String.Index { _base.endIndex }

        public var description: String { _base }
        public var debugDescription: String { "StringUTF16(\(_base.debugDescription))" }
    }

    public var utf16: String.UTF16View {
        get { String.UTF16View(_base: self) }
        set { self = newValue._base }
    }

    public init(_ units: String.UTF16View) { self = units._base }

    /// Fails if either bound is inside a scalar.
    public init?(_ units: Substring.UTF16View) {
        if units.startIndex._isTrailingSurrogate || units.endIndex._isTrailingSurrogate { return nil }
        self = units._string
    }
}

extension Substring {
    public struct UTF16View: _UTF16ViewProtocol, Sendable {
        public typealias Element = UInt16
        public typealias Index = String.Index
        public typealias Iterator = IndexingIterator<Substring.UTF16View>
        public typealias SubSequence = Substring.UTF16View
        public typealias Indices = DefaultIndices<Substring.UTF16View>

        public let _base: String
        public let startIndex: String.Index
        public let endIndex: String.Index

        public var _start: Int { startIndex._offset }
        public var _end: Int { endIndex._offset }
    }

    public var utf16: Substring.UTF16View {
        get { Substring.UTF16View(_base: _base, startIndex: startIndex, endIndex: endIndex) }
        set { self = Substring(newValue) }
    }

    public init(_ units: Substring.UTF16View) { self = units._substring }
}
