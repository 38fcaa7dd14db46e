// The protocols behind `for` loops.

/// Supplies the values of a sequence one at a time.
public protocol IteratorProtocol<Element> {
    associatedtype Element

    mutating func next() -> Element?
}

/// Values that can be visited in order, perhaps only once.
public protocol Sequence<Element> {
    associatedtype Element
    associatedtype Iterator: IteratorProtocol where Iterator.Element == Element

    func makeIterator() -> Iterator
    var underestimatedCount: Int { get }
    func withContiguousStorageIfAvailable<R>(_ body: (UnsafeBufferPointer<Element>) throws -> R) rethrows -> R?

    /// The answer to `contains`, or `nil` if only a search can tell.
    func _customContainsEquatableElement(_ element: Element) -> Bool?
    func _copyToArray() -> [Element]
    func _appendElements(to array: inout [Element])
}

extension Sequence where Iterator == Self {
    public func makeIterator() -> Self { self }
}

extension Sequence {
    public var underestimatedCount: Int { 0 }

    public func withContiguousStorageIfAvailable<R>(_ body: (UnsafeBufferPointer<Element>) throws -> R) rethrows -> R? {
        nil
    }

    public func _customContainsEquatableElement(_ element: Element) -> Bool? { nil }

    public func _copyToArray() -> [Element] {
        var array = Array<Element>()
        _appendElements(to: &array)
        return array
    }

    // Packages call these two, though they are not public API.

    public func _copyToContiguousArray() -> ContiguousArray<Element> {
        ContiguousArray<Element>(_wrapping: _copyToArray())
    }

    public func _copyContents(initializing buffer: UnsafeMutableBufferPointer<Element>) -> (Iterator, Int) {
        buffer.initialize(from: self)
    }

    public func _appendElements(to array: inout [Element]) {
        let expected = underestimatedCount
        if expected > 0 { array._makeRoom(for: expected) }
        for element in self { array.append(element) }
    }
}

/// The values that remain in an iterator.
public struct IteratorSequence<Base: IteratorProtocol>: IteratorProtocol, Sequence {
    public typealias Element = Base.Element
    public typealias Iterator = IteratorSequence<Base>

    var _base: Base

    public init(_ base: Base) { _base = base }

    public mutating func next() -> Base.Element? { _base.next() }
}
