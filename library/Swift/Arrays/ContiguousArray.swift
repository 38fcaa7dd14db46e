// `Array` under another name: without Objective-C, every array is contiguous.

public struct ContiguousArray<Element>: _ArrayProtocol {
    public typealias Index = Int
    public typealias Indices = Range<Int>
    public typealias SubSequence = ArraySlice<Element>
    public typealias Iterator = IndexingIterator<ContiguousArray<Element>>
    public typealias ArrayLiteralElement = Element

    var _array: [Element]

    public init() { _array = Array<Element>() }
    public init(arrayLiteral elements: Element...) { _array = elements }
    public init(_wrapping array: [Element]) { _array = array }

    public init(
        unsafeUninitializedCapacity capacity: Int,
        initializingWith initializer: (
            _ buffer: inout UnsafeMutableBufferPointer<Element>, _ initializedCount: inout Int
        ) throws -> Void
    ) rethrows {
        _array = try Array<Element>(unsafeUninitializedCapacity: capacity, initializingWith: initializer)
    }

    @_transparent public var startIndex: Int { 0 }
    @_transparent public var endIndex: Int { _array.count }
    @_transparent public var count: Int { _array.count }
    public var capacity: Int { _array.capacity }

    public subscript(index: Int) -> Element {
        @_transparent get { _array[index] }
        @inline(__always) _modify { yield &_array[index] }
    }

    public mutating func removeAll(keepingCapacity keepCapacity: Bool = false) {
        _array.removeAll(keepingCapacity: keepCapacity)
    }

    @_transparent public var _elements: UnsafeMutablePointer<Element> { _array._elements }
    @_transparent public func _next(_ position: inout Int) -> Element? { _array._next(&position) }
    public func _copyToArray() -> [Element] { _array }
    public func _makeSlice(_ bounds: Range<Int>) -> ArraySlice<Element> { _array._makeSlice(bounds) }
    @inline(__always) public mutating func _makeUnique() { _array._makeUnique() }
    @inline(__always) public mutating func _makeRoom(for extra: Int) { _array._makeRoom(for: extra) }
    @_transparent public mutating func _setCount(_ count: Int) { _array._setCount(count) }

    public var debugDescription: String { "ContiguousArray(\(_describeElements()))" }
}

extension ContiguousArray: Equatable where Element: Equatable {
    public static func == (a: ContiguousArray<Element>, b: ContiguousArray<Element>) -> Bool { a._array == b._array }
}

extension ContiguousArray: Hashable where Element: Hashable {
    public func hash(into hasher: inout Hasher) { _array.hash(into: &hasher) }
}

extension ContiguousArray: @unchecked Sendable where Element: Sendable {}
