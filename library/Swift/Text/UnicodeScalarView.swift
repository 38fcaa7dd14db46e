// Text as Unicode scalars.

public protocol _UnicodeScalarViewProtocol: _TextSpan, BidirectionalCollection
where Element == Unicode.Scalar, Index == String.Index {}

extension _UnicodeScalarViewProtocol {
    @inline(__always) public var startIndex: String.Index { String.Index(_offset: _start) }
    @inline(__always) public var endIndex: String.Index { String.Index(_offset: _end) }

    public subscript(position: String.Index) -> Unicode.Scalar {
        Unicode.Scalar(_unchecked: _base._scalar(at: _base._scalarStart(at: _elementOffset(position))))
    }

    public subscript(bounds: Range<String.Index>) -> Substring.UnicodeScalarView {
        Substring.UnicodeScalarView(_text: _substring(in: bounds))
    }

    public func index(after i: String.Index) -> String.Index {
        String.Index(_offset: _base._scalarEnd(from: _base._scalarStart(at: _elementOffset(i))))
    }

    public func index(before i: String.Index) -> String.Index {
        let end = _base._scalarStart(at: _boundaryOffset(i))
        _trapIfOutOfBounds(end <= _start)
        return String.Index(_offset: _base._scalarStart(at: end &- 1))
    }

    public func index(_ i: String.Index, offsetBy distance: Int) -> String.Index {
        _base._isKnownASCII ? _base.utf8.index(i, offsetBy: distance) : _walk(i, by: distance)
    }

    public func distance(from start: String.Index, to end: String.Index) -> Int {
        let from = _base._scalarStart(at: _boundaryOffset(start))
        let to = _base._scalarStart(at: _boundaryOffset(end))
        if _base._isKnownASCII { return to &- from }
        var count = 0
        for offset in Swift.min(from, to)..<Swift.max(from, to) where !_isContinuation(_base._byte(at: offset)) {
            count &+= 1
        }
        return to < from ? -count : count
    }

    @inline(__always)
    public func makeIterator() -> _UnicodeScalarIterator {
        _UnicodeScalarIterator(_base: _base, _position: _start, _end: _end)
    }
}

public struct _UnicodeScalarIterator: IteratorProtocol, Sequence {
    public typealias Element = Unicode.Scalar

    let _base: String
    var _position: Int
    let _end: Int

    @inline(__always)
    public mutating func next() -> Unicode.Scalar? {
        let offset = _position
        guard offset < _end else { return nil }
        let lead = _base._byte(at: offset)
        if lead < 0x80 {
            _position = offset &+ 1
            return Unicode.Scalar(lead)
        }
        _position = offset &+ _scalarLength(lead)
        return Unicode.Scalar(_unchecked: _base._multibyteScalar(at: offset))
    }
}

extension String {
    public struct UnicodeScalarView: _UnicodeScalarViewProtocol, CustomStringConvertible, CustomDebugStringConvertible,
        Sendable
    {
        public typealias Element = Unicode.Scalar
        public typealias Index = String.Index
        public typealias Iterator = _UnicodeScalarIterator
        public typealias SubSequence = Substring.UnicodeScalarView
        public typealias Indices = DefaultIndices<String.UnicodeScalarView>

        public internal(set) var _base: String

        @_transparent public var _start: Int { 0 }
        @inline(__always) public var _end: Int { _base._count }

        public var description: String { _base }
        public var debugDescription: String { "StringUnicodeScalarView(\(_base.debugDescription))" }
    }

    public typealias UnicodeScalarIndex = String.Index

    public var unicodeScalars: String.UnicodeScalarView {
        get { String.UnicodeScalarView(_base: self) }
        _modify {
            // The view is laid out as the string is, so it can edit it in place.
            let view: UnsafeMutablePointer<String.UnicodeScalarView> = Builtin.convert(Builtin.address(&self))
            yield &view.pointee
        }
    }

    public init(_ scalars: String.UnicodeScalarView) { self = scalars._base }
    public init(_ scalars: Substring.UnicodeScalarView) { self = scalars._string }
}

extension String.UnicodeScalarView: RangeReplaceableCollection {
    public init() { self.init(_base: String()) }

    public mutating func append(_ scalar: Unicode.Scalar) {
        if scalar.isASCII {
            _base._append(ascii: Builtin.convert(scalar.value))
        } else {
            _base.append(scalar.description)
        }
    }

    public mutating func reserveCapacity(_ n: Int) { _base.reserveCapacity(n) }

    public mutating func replaceSubrange<C: Collection>(_ subrange: Range<String.Index>, with newElements: C)
    where C.Element == Unicode.Scalar {
        _base._replace(subrange, with: String.UnicodeScalarView(newElements)._base)
    }
}

extension Substring {
    public struct UnicodeScalarView: _UnicodeScalarViewProtocol, Sendable {
        public typealias Element = Unicode.Scalar
        public typealias Index = String.Index
        public typealias Iterator = _UnicodeScalarIterator
        public typealias SubSequence = Substring.UnicodeScalarView
        public typealias Indices = DefaultIndices<Substring.UnicodeScalarView>

        var _text: Substring

        @_transparent public var _base: String { _text._base }
        @_transparent public var _start: Int { _text._start }
        @_transparent public var _end: Int { _text._end }
    }

    public var unicodeScalars: Substring.UnicodeScalarView {
        get { Substring.UnicodeScalarView(_text: self) }
        set { self = newValue._text }
    }

    public init(_ scalars: Substring.UnicodeScalarView) { self = scalars._text }
}

extension Substring.UnicodeScalarView: RangeReplaceableCollection {
    public init() { self.init(_text: Substring()) }

    public mutating func replaceSubrange<C: Collection>(_ subrange: Range<String.Index>, with newElements: C)
    where C.Element == Unicode.Scalar {
        _text._replace(subrange, with: String.UnicodeScalarView(newElements)._base)
    }
}
