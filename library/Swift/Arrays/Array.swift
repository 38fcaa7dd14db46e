// The array. Only what is hot or particular to it is here; the rest comes from `_ArrayProtocol`.

public struct Array<Element>: _ArrayProtocol {
    public typealias Index = Int
    public typealias Indices = Range<Int>
    public typealias SubSequence = ArraySlice<Element>
    public typealias Iterator = IndexingIterator<Array<Element>>
    public typealias ArrayLiteralElement = Element

    var _storage: _ArrayStorage<Element>

    @_transparent
    public init() { _storage = Builtin.emptyStorage(_ArrayStorage<Element>.self) }

    @_transparent
    public init(arrayLiteral elements: Element...) { self = elements }

    @_transparent
    public init(_wrapping array: [Element]) { self = array }

    /// An empty array. With a capacity of zero it has the shared storage, which must not be written.
    init(_capacity capacity: Int) {
        _storage =
            capacity > 0
            ? _ArrayStorage<Element>.allocate(capacity: capacity) : Builtin.emptyStorage(_ArrayStorage<Element>.self)
    }

    public init<S: Sequence>(_ elements: S) where S.Element == Element { self = elements._copyToArray() }

    public init(repeating repeatedValue: Element, count: Int) {
        Builtin.trapIf(count < 0, "Can't construct Array with count < 0")
        _storage = _ArrayStorage<Element>.allocate(capacity: count)
        _storage.count = count
        let slots = _elements
        var offset = 0
        while offset < count {
            Builtin.initialize(slots + offset, repeatedValue)
            offset &+= 1
        }
    }

    public init(
        unsafeUninitializedCapacity capacity: Int,
        initializingWith initializer: (
            _ buffer: inout UnsafeMutableBufferPointer<Element>, _ initializedCount: inout Int
        ) throws -> Void
    ) rethrows {
        Builtin.trapIf(capacity < 0, "Can't construct Array with count < 0")
        let storage = _ArrayStorage<Element>.allocate(capacity: capacity)
        var buffer = UnsafeMutableBufferPointer<Element>(start: storage.elements, count: capacity)
        try initializer(&buffer, &storage.count)
        Builtin.trapIf(storage.count > capacity, "Initialized count set to greater than specified capacity.")
        _storage = storage
    }

    @_transparent public var count: Int { Builtin.assumeNonNegative(_storage.count) }
    @_transparent public var isEmpty: Bool { _storage.count == 0 }
    @_transparent public var startIndex: Int { 0 }
    @_transparent public var endIndex: Int { count }
    public var capacity: Int { _storage.capacity }

    @_transparent public var _elements: UnsafeMutablePointer<Element> { Builtin.tail(_storage, Element.self) }

    public subscript(index: Int) -> Element {
        @_transparent get {
            Builtin.trapIf(_isOutside(index, count), "Index out of range")
            return Builtin.load(Builtin.index(_elements, index, Element.self))
        }
        @inline(__always) _modify {
            _makeUnique()
            Builtin.trapIf(_isOutside(index, count), "Index out of range")
            yield &_elements[index]
        }
    }

    @_transparent
    public func makeIterator() -> IndexingIterator<Array<Element>> {
        IndexingIterator<Array<Element>>(_elements: self, _position: 0)
    }

    @_transparent
    public func _next(_ position: inout Int) -> Element? {
        let index = position
        guard index < count else { return nil }
        position = index &+ 1
        let element: Element = Builtin.load(Builtin.index(_elements, index, Element.self))
        return element
    }

    @inline(__always)
    public mutating func append(_ newElement: __owned Element) {
        let index = count
        let isUnique = Builtin.isUnique(&_storage)
        if Builtin.expect(!isUnique, false) || Builtin.expect(index == _storage.capacity, false) {
            _storage = _storage.grown(by: 1, moving: isUnique)
        }
        _storage.count = index &+ 1
        Builtin.initialize(Builtin.index(_elements, index, Element.self), newElement)
    }

    public mutating func append<S: Sequence>(contentsOf newElements: S) where S.Element == Element {
        newElements._appendElements(to: &self)
    }

    public mutating func reserveCapacity(_ minimumCapacity: Int) {
        if minimumCapacity <= 0 { return }
        let isUnique = Builtin.isUnique(&_storage)
        if isUnique && minimumCapacity <= capacity { return }
        _storage = _storage.reallocated(capacity: Swift.max(minimumCapacity, count), moving: isUnique)
    }

    public func _copyToArray() -> [Element] { self }

    public func _makeSlice(_ bounds: Range<Int>) -> ArraySlice<Element> {
        Builtin.trapIf(bounds.lowerBound < 0, "Negative Array index is out of range")
        Builtin.trapIf(bounds.upperBound > count, "Array index is out of range")
        return ArraySlice<Element>(_array: self, _origin: 0, _start: bounds.lowerBound, _end: bounds.upperBound)
    }

    @inline(__always)
    public mutating func _makeUnique() {
        if Builtin.expect(!Builtin.isUnique(&_storage), false) {
            _storage = _storage.reallocated(capacity: count, moving: false)
        }
    }

    @inline(__always)
    public mutating func _makeRoom(for extra: Int) {
        let isUnique = Builtin.isUnique(&_storage)
        if Builtin.expect(!isUnique, false) || Builtin.expect(extra > _storage.capacity &- count, false) {
            _storage = _storage.grown(by: extra, moving: isUnique)
        }
    }

    @_transparent
    public mutating func _setCount(_ count: Int) { _storage.count = count }

    public mutating func removeAll(keepingCapacity keepCapacity: Bool = false) {
        if keepCapacity && Builtin.isUnique(&_storage) {
            let oldCount = count
            _storage.count = 0
            _destroyElements(_elements, oldCount)
        } else {
            self = Array<Element>(_capacity: keepCapacity ? capacity : 0)
        }
    }

    public static func + (left: __owned [Element], right: [Element]) -> [Element] {
        var result = left
        // A temporary on the left grows in place. A copy is made no larger than it need be.
        if !right.isEmpty && !Builtin.isUnique(&result._storage) { result.reserveCapacity(result.count + right.count) }
        right._appendElements(to: &result)
        return result
    }

    public static func += (left: inout [Element], right: [Element]) { right._appendElements(to: &left) }

    public var debugDescription: String { _describeElements() }
}

extension Array: Equatable where Element: Equatable {
    public static func == (a: [Element], b: [Element]) -> Bool { a._hasSameElements(as: b) }
}

extension Array: Hashable where Element: Hashable {
    public func hash(into hasher: inout Hasher) { _hashElements(into: &hasher) }
}

extension Array: @unchecked Sendable where Element: Sendable {}

/// For literals and variadic arguments: the caller initializes the elements.
@inline(__always)
func _allocateArray<Element>(_ count: Int) -> (Array<Element>, UnsafeMutablePointer<Element>) {
    var array = Array<Element>(_capacity: count)
    if count > 0 { array._setCount(count) }
    let elements = array._elements
    return (array, elements)
}

/// Converts an array implicitly to one of a supertype.
func _mapArray<A, B>(_ array: [A], _ convert: (A) -> B) -> [B] { array.map(convert) }
