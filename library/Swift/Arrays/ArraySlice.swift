// Part of an array, which shares its storage and keeps its indices.

public struct ArraySlice<Element>: _ArrayProtocol {
    public typealias Index = Int
    public typealias Indices = Range<Int>
    public typealias SubSequence = ArraySlice<Element>
    public typealias Iterator = IndexingIterator<ArraySlice<Element>>
    public typealias ArrayLiteralElement = Element

    var _array: [Element]
    /// The index that the slice would give to the first element of `_array`.
    var _origin: Int
    var _start: Int
    var _end: Int

    @_transparent public var startIndex: Int { _start }
    @_transparent public var endIndex: Int { _end }
    @_transparent public var count: Int { _end &- _start }
    public var capacity: Int { _endsWithArray ? _array.capacity &- (_start &- _origin) : count }

    @_transparent public var _elements: UnsafeMutablePointer<Element> { _address(of: _start) }

    @_transparent
    func _address(of index: Int) -> UnsafeMutablePointer<Element> { _array._elements + (index &- _origin) }

    var _endsWithArray: Bool { _end &- _origin == _array.count }

    public subscript(index: Int) -> Element {
        @inline(__always) get {
            Builtin.trapIf(_isOutside(index &- _start, count), "Index out of bounds")
            return Builtin.load(_address(of: index))
        }
        @inline(__always) _modify {
            Builtin.trapIf(_isOutside(index &- _start, count), "Index out of bounds")
            _makeUnique()
            yield &_address(of: index).pointee
        }
    }

    @inline(__always)
    public func _next(_ position: inout Int) -> Element? {
        let index = position
        guard index < _end else { return nil }
        position = index &+ 1
        let element: Element = Builtin.load(_address(of: index))
        return element
    }

    public func _makeSlice(_ bounds: Range<Int>) -> ArraySlice<Element> {
        Builtin.trapIf(bounds.lowerBound < _start, "ArraySlice index is out of range (before startIndex)")
        Builtin.trapIf(bounds.upperBound > _end, "ArraySlice index is out of range")
        return ArraySlice<Element>(_array: _array, _origin: _origin, _start: bounds.lowerBound, _end: bounds.upperBound)
    }

    public func _copyToArray() -> [Element] { count == _array.count ? _array : _copy(capacity: count) }

    @inline(never)
    func _copy(capacity: Int) -> [Element] {
        var copy = Array<Element>(_capacity: capacity)
        if count > 0 {
            _copyElements(copy._elements, _elements, count)
            copy._setCount(count)
        }
        return copy
    }

    @inline(__always)
    public mutating func _makeUnique() {
        if Builtin.expect(!Builtin.isUnique(&_array._storage), false) { _detach(capacity: count) }
    }

    public mutating func _makeRoom(for extra: Int) {
        guard Builtin.isUnique(&_array._storage), extra <= _array.capacity &- (_end &- _origin) else {
            return _detach(capacity: Swift.max(count + extra, extra > 0 ? count &* 2 : 1))
        }
        _destroyElements(_address(of: _end), _array.count &- (_end &- _origin))
        _setCount(count)
    }

    mutating func _detach(capacity: Int) {
        _array = _copy(capacity: capacity)
        _origin = _start
    }

    public mutating func _setCount(_ count: Int) {
        _end = _start &+ count
        _array._setCount(_end &- _origin)
    }

    public var debugDescription: String { "ArraySlice(\(_describeElements()))" }
}

extension ArraySlice {
    public init() { self.init(_wrapping: Array<Element>()) }

    public init(arrayLiteral elements: Element...) { self.init(_wrapping: elements) }

    public init(_wrapping array: [Element]) { self.init(_array: array, _origin: 0, _start: 0, _end: array.count) }

    public mutating func popFirst() -> Element? {
        if _start == _end { return nil }
        return removeFirst()
    }

    @discardableResult
    public mutating func removeFirst() -> Element {
        Builtin.trapIf(_start == _end, "Can't remove items from an empty collection")
        _start &+= 1
        return Builtin.load(_address(of: _start &- 1))
    }

    public mutating func removeFirst(_ k: Int) { _start = _indexAfterRemoving(first: k) }

    public mutating func popLast() -> Element? {
        if _start == _end { return nil }
        return removeLast()
    }

    @discardableResult
    public mutating func removeLast() -> Element {
        Builtin.trapIf(_start == _end, "Can't remove last element from an empty collection")
        _end &-= 1
        return Builtin.load(_address(of: _end))
    }

    public mutating func removeLast(_ k: Int) { _end = _indexAfterRemoving(last: k) }
}

extension ArraySlice: Equatable where Element: Equatable {
    public static func == (a: ArraySlice<Element>, b: ArraySlice<Element>) -> Bool { a._hasSameElements(as: b) }
}

extension ArraySlice: Hashable where Element: Hashable {
    public func hash(into hasher: inout Hasher) { _hashElements(into: &hasher) }
}

extension ArraySlice: @unchecked Sendable where Element: Sendable {}
