// What `Array`, `ContiguousArray` and `ArraySlice` have in common.

public protocol _ArrayProtocol: RandomAccessCollection, MutableCollection, RangeReplaceableCollection,
    ExpressibleByArrayLiteral, CustomStringConvertible, CustomDebugStringConvertible
where Index == Int {
    init(_wrapping array: [Element])

    /// The address of the element at `startIndex`.
    var _elements: UnsafeMutablePointer<Element> { get }
    /// Checks the bounds.
    func _makeSlice(_ bounds: Range<Int>) -> ArraySlice<Element>
    /// Makes the elements safe to overwrite.
    mutating func _makeUnique()
    /// Makes the elements safe to overwrite and to move, with room for `extra` more after them.
    mutating func _makeRoom(for extra: Int)
    /// Records that elements were added or taken away. Requires `_makeRoom`.
    mutating func _setCount(_ count: Int)
}

// MARK: Indices and reading

extension _ArrayProtocol {
    @_transparent public var indices: Range<Int> { Range<Int>(_unchecked: startIndex, endIndex) }

    @_transparent public func index(after i: Int) -> Int { i + 1 }
    @_transparent public func index(before i: Int) -> Int { i - 1 }
    @_transparent public func formIndex(after i: inout Int) { i += 1 }
    @_transparent public func formIndex(before i: inout Int) { i -= 1 }
    @_transparent public func index(_ i: Int, offsetBy distance: Int) -> Int { i + distance }
    @_transparent public func distance(from start: Int, to end: Int) -> Int { end - start }

    public subscript(bounds: Range<Int>) -> ArraySlice<Element> {
        get { _makeSlice(bounds) }
        set {
            _ = _makeSlice(bounds)
            replaceSubrange(bounds, with: newValue)
        }
    }

    public func filter(_ isIncluded: (Element) throws -> Bool) rethrows -> [Element] { try _filterToArray(isIncluded) }

    public func _appendElements(to array: inout [Element]) {
        if isEmpty { return }
        array._makeRoom(for: count)
        _copyElements(array._elements + array.count, _elements, count)
        array._setCount(array.count &+ count)
    }

    public var description: String { _describeElements() }
}

extension _ArrayProtocol where Element: Equatable {
    func _hasSameElements(as other: Self) -> Bool {
        if count != other.count { return false }
        let mine = _elements
        let theirs = other._elements
        if mine == theirs { return true }
        for offset in 0..<count {
            guard mine[offset] == theirs[offset] else { return false }
        }
        return true
    }
}

extension _ArrayProtocol where Element: Hashable {
    func _hashElements(into hasher: inout Hasher) {
        hasher.combine(count)
        let elements = _elements
        for offset in 0..<count { elements[offset].hash(into: &hasher) }
    }
}

// MARK: Changing

extension _ArrayProtocol {
    public init<S: Sequence>(_ elements: S) where S.Element == Element { self.init(_wrapping: elements._copyToArray()) }

    public init(repeating repeatedValue: Element, count: Int) {
        self.init(_wrapping: Array<Element>(repeating: repeatedValue, count: count))
    }

    public mutating func reserveCapacity(_ minimumCapacity: Int) {
        if minimumCapacity > count { _makeRoom(for: minimumCapacity &- count) }
    }

    public mutating func append(_ newElement: __owned Element) {
        _makeRoom(for: 1)
        Builtin.initialize(_elements + count, newElement)
        _setCount(count &+ 1)
    }

    public mutating func insert(_ newElement: __owned Element, at i: Int) {
        Builtin.trapIf(i < startIndex, "Negative Array index is out of range")
        Builtin.trapIf(i > endIndex, "Array index is out of range")
        _makeRoom(for: 1)
        let slot = _elements + (i &- startIndex)
        _moveElements(slot + 1, slot, endIndex &- i)
        Builtin.initialize(slot, newElement)
        _setCount(count &+ 1)
    }

    @discardableResult
    public mutating func remove(at i: Int) -> Element {
        Builtin.trapIf(_isOutside(i &- startIndex, count), "Index out of range")
        _makeRoom(for: 0)
        let slot = _elements + (i &- startIndex)
        let element: Element = Builtin.take(slot)
        _moveElements(slot, slot + 1, endIndex &- i &- 1)
        _setCount(count &- 1)
        return element
    }

    @discardableResult
    public mutating func removeFirst() -> Element {
        Builtin.trapIf(isEmpty, "Can't remove first element from an empty collection")
        return remove(at: startIndex)
    }

    @discardableResult
    public mutating func removeLast() -> Element {
        Builtin.trapIf(isEmpty, "Can't remove last element from an empty collection")
        return _takeLast()
    }

    public mutating func popLast() -> Element? {
        if isEmpty { return nil }
        return _takeLast()
    }

    /// `ArraySlice` narrows its bounds instead, so here the elements end where the storage does.
    @inline(__always)
    mutating func _takeLast() -> Element {
        _makeUnique()
        let offset = count &- 1
        _setCount(offset)
        return Builtin.take(_elements + offset)
    }

    public mutating func removeSubrange(_ bounds: Range<Int>) { _ = _resize(bounds, to: 0) }

    public mutating func replaceSubrange<C: Collection>(_ subrange: Range<Int>, with newElements: C)
    where C.Element == Element {
        let newCount = newElements.count
        let gap = _resize(subrange, to: newCount)
        var iterator = newElements.makeIterator()
        for offset in 0..<newCount { Builtin.initialize(gap + offset, iterator.next()!) }
    }

    /// Destroys the elements in `bounds` and leaves a gap of `length` uninitialized ones in their place.
    mutating func _resize(_ bounds: Range<Int>, to length: Int) -> UnsafeMutablePointer<Element> {
        Builtin.trapIf(bounds.lowerBound < startIndex, "Array replace: subrange start is negative")
        Builtin.trapIf(bounds.upperBound > endIndex, "Array replace: subrange extends past the end")
        let oldLength = bounds.upperBound &- bounds.lowerBound
        let growth = length &- oldLength
        _makeRoom(for: growth > 0 ? growth : 0)
        let gap = _elements + (bounds.lowerBound &- startIndex)
        _destroyElements(gap, oldLength)
        if growth != 0 { _moveElements(gap + length, gap + oldLength, endIndex &- bounds.upperBound) }
        _setCount(count &+ growth)
        return gap
    }

    @inline(__always)
    public mutating func swapAt(_ i: Int, _ j: Int) {
        if i == j { return }
        _makeUnique()
        Builtin.trapIf(_isOutside(i &- startIndex, count), "Index out of range")
        Builtin.trapIf(_isOutside(j &- startIndex, count), "Index out of range")
        _swapElements(_elements + (i &- startIndex), _elements + (j &- startIndex))
    }

    public mutating func reverse() {
        if count < 2 { return }
        _makeUnique()
        _reverseElements(_elements, count)
    }
}

// MARK: Unsafe access

extension _ArrayProtocol {
    public func withUnsafeBufferPointer<R>(_ body: (UnsafeBufferPointer<Element>) throws -> R) rethrows -> R {
        try body(UnsafeBufferPointer<Element>(start: UnsafePointer<Element>(_elements), count: count))
    }

    public mutating func withUnsafeMutableBufferPointer<R>(
        _ body: (inout UnsafeMutableBufferPointer<Element>) throws -> R
    ) rethrows -> R {
        _makeUnique()
        let given = UnsafeMutableBufferPointer<Element>(start: _elements, count: count)
        var buffer = given
        defer {
            Builtin.trapIf(
                buffer.baseAddress != given.baseAddress || buffer.count != given.count,
                "Array withUnsafeMutableBufferPointer: replacing the buffer is not allowed")
        }
        return try body(&buffer)
    }

    public func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R {
        try body(
            UnsafeRawBufferPointer(start: UnsafeRawPointer(_elements), count: count &* Builtin.stride(Element.self)))
    }

    public mutating func withUnsafeMutableBytes<R>(_ body: (UnsafeMutableRawBufferPointer) throws -> R) rethrows -> R {
        _makeUnique()
        let start = UnsafeMutableRawPointer(_elements)
        return try body(UnsafeMutableRawBufferPointer(start: start, count: count &* Builtin.stride(Element.self)))
    }

    public func withContiguousStorageIfAvailable<R>(_ body: (UnsafeBufferPointer<Element>) throws -> R) rethrows -> R? {
        let result: R = try withUnsafeBufferPointer(body)
        return result
    }

    public mutating func withContiguousMutableStorageIfAvailable<R>(
        _ body: (inout UnsafeMutableBufferPointer<Element>) throws -> R
    ) rethrows -> R? {
        let result: R = try withUnsafeMutableBufferPointer(body)
        return result
    }
}
