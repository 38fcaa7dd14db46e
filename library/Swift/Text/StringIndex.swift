// Positions in a string, which all its views and substrings share.

extension String {
    public struct Index: Comparable, Hashable, CustomDebugStringConvertible {
        /// The UTF-8 offset, then a bit for the second UTF-16 unit of a scalar, then one for being known to start a character.
        let _raw: Int

        @_transparent package init(_offset offset: Int) { _raw = Builtin.shiftLeft(offset, 2) }
        @_transparent init(_character offset: Int) { _raw = Builtin.shiftLeft(offset, 2) | 1 }
        @_transparent init(_trailingSurrogate offset: Int) { _raw = Builtin.shiftLeft(offset, 2) | 2 }

        @_transparent package var _offset: Int { Builtin.shiftRight(_raw, 2) }
        @_transparent var _isCharacterStart: Bool { _raw & 1 != 0 }
        @_transparent var _isTrailingSurrogate: Bool { _raw & 2 != 0 }
        @_transparent var _order: Int { Builtin.shiftRight(_raw, 1) }

        public static func == (a: Index, b: Index) -> Bool { a._order == b._order }
        public static func < (a: Index, b: Index) -> Bool { a._order < b._order }
        public func hash(into hasher: inout Hasher) { hasher.combine(_order) }

        public var debugDescription: String {
            _offset == 0 && !_isTrailingSurrogate ? "0[any]" : "\(_offset)[utf8]\(_isTrailingSurrogate ? "+1" : "")"
        }
    }
}

extension String.Index {
    public init<S: StringProtocol>(utf16Offset offset: Int, in text: S) {
        let units = text.utf16
        if offset >= 0, let position = units.index(units.startIndex, offsetBy: offset, limitedBy: units.endIndex) {
            self = position
        } else {
            self.init(_offset: text._end + 1)
        }
    }

    public func utf16Offset<S: StringProtocol>(in text: S) -> Int {
        text.utf16.distance(from: text.startIndex, to: self)
    }

    public init?<S: StringProtocol>(_ position: String.Index, within target: S) {
        guard position._isOnScalar(in: target), target._characterStart(position) == position._offset else { return nil }
        self = position
    }

    public init?(_ position: String.Index, within target: String.UnicodeScalarView) {
        guard position._isOnScalar(in: target) else { return nil }
        self = position
    }

    public init?(_ position: String.Index, within target: String.UTF8View) {
        if position._isTrailingSurrogate { return nil }
        self = position
    }

    public init?(_ position: String.Index, within target: String.UTF16View) {
        guard position._isTrailingSurrogate || position._isOnScalar(in: target) else { return nil }
        self = position
    }

    public func samePosition(in text: String) -> String.Index? { String.Index(self, within: text) }
    public func samePosition(in view: String.UnicodeScalarView) -> String.Index? { String.Index(self, within: view) }
    public func samePosition(in view: String.UTF8View) -> String.Index? { String.Index(self, within: view) }
    public func samePosition(in view: String.UTF16View) -> String.Index? { String.Index(self, within: view) }

    func _isOnScalar<Span: _TextSpan>(in span: Span) -> Bool {
        !_isTrailingSurrogate && _offset >= span._start && _offset <= span._end
            && span._base._scalarStart(at: _offset) == _offset
    }
}

/// A run of the bytes of a string: the string, a substring, or a view of either.
public protocol _TextSpan {
    var _base: String { get }
    var _start: Int { get }
    var _end: Int { get }
}

extension _TextSpan {
    @inline(__always)
    package func _withUTF8<R>(_ body: (UnsafePointer<UInt8>, Int) throws -> R) rethrows -> R {
        let start = _start
        let count = _end &- start
        return try _base._withUTF8 { (bytes: UnsafePointer<UInt8>, _: Int) throws -> R in try body(bytes + start, count)
        }
    }

    @inline(__always) package var _substring: Substring { _bytes(_start, _end) }

    /// The text between two offsets of the base, each at the start of a scalar.
    @inline(__always)
    package func _bytes(_ start: Int, _ end: Int) -> Substring { Substring(_base: _base, _start: start, _end: end) }

    @inline(__always) var _string: String { _base._copy(_start, _end) }

    @inline(__always)
    func _trapIfOutOfBounds(_ failed: Bool) {
        if Builtin.isSameType(Self.self, Substring.self) {
            Builtin.trapIf(failed, "Substring index is out of bounds")
        } else {
            Builtin.trapIf(failed, "String index is out of bounds")
        }
    }

    /// The offset of a position that has an element.
    @inline(__always)
    func _elementOffset(_ position: String.Index) -> Int {
        _trapIfOutOfBounds(position._offset < _start || position._offset >= _end)
        return position._offset
    }

    /// The offset of a position that may also be the end.
    @inline(__always)
    func _boundaryOffset(_ position: String.Index) -> Int {
        _trapIfOutOfBounds(position._offset < _start || position._offset > _end)
        return position._offset
    }

    @inline(__always)
    func _checkRange(_ bounds: Range<String.Index>) {
        let failed = bounds.lowerBound._offset < _start || bounds.upperBound._offset > _end
        if Builtin.isSameType(Self.self, Substring.self) {
            Builtin.trapIf(failed, "Substring index range is out of bounds")
        } else {
            Builtin.trapIf(failed, "String index range is out of bounds")
        }
    }

    /// The text within `bounds`, both rounded down to scalars.
    @inline(__always)
    func _substring(in bounds: Range<String.Index>) -> Substring {
        _checkRange(bounds)
        let base = _base
        return Substring(
            _base: base, _start: base._scalarStart(at: bounds.lowerBound._offset),
            _end: base._scalarStart(at: bounds.upperBound._offset))
    }
}
