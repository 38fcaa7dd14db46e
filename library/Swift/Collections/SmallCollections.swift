// Collections that need no storage of their own.

public struct EmptyCollection<Element>: RandomAccessCollection, MutableCollection, Equatable {
    public typealias Index = Int
    public typealias Indices = Range<Int>
    public typealias SubSequence = EmptyCollection<Element>

    public struct Iterator: IteratorProtocol, Sequence {
        public init() {}
        public mutating func next() -> Element? { nil }
    }

    public init() {}
    public func makeIterator() -> Iterator { Iterator() }

    public var startIndex: Int { 0 }
    public var endIndex: Int { 0 }

    public subscript(position: Int) -> Element {
        get {
            Builtin.trapIf(true, "Index out of range")
            Builtin.unreachable()
        }
        set { Builtin.trapIf(true, "Index out of range") }
    }

    public subscript(bounds: Range<Int>) -> EmptyCollection<Element> {
        get {
            _checkBounds(bounds)
            return self
        }
        set { _checkBounds(bounds) }
    }

    public static func == (a: EmptyCollection<Element>, b: EmptyCollection<Element>) -> Bool { true }
}

public struct CollectionOfOne<Element>: RandomAccessCollection, MutableCollection, CustomDebugStringConvertible {
    public typealias Index = Int
    public typealias Indices = Range<Int>
    public typealias SubSequence = Slice<CollectionOfOne<Element>>
    public typealias Iterator = IndexingIterator<CollectionOfOne<Element>>

    var _element: Element

    public init(_ element: Element) { _element = element }

    public var startIndex: Int { 0 }
    public var endIndex: Int { 1 }

    public subscript(position: Int) -> Element {
        get {
            Builtin.trapIf(position != 0, "Index out of range")
            return _element
        }
        set {
            Builtin.trapIf(position != 0, "Index out of range")
            _element = newValue
        }
    }

    public var debugDescription: String { "CollectionOfOne(\(String(reflecting: _element)))" }
}

public struct Repeated<Element>: RandomAccessCollection {
    public typealias Index = Int
    public typealias Indices = Range<Int>
    public typealias SubSequence = Slice<Repeated<Element>>
    public typealias Iterator = IndexingIterator<Repeated<Element>>

    public let count: Int
    public let repeatedValue: Element

    public var startIndex: Int { 0 }
    public var endIndex: Int { count }

    public subscript(position: Int) -> Element {
        Builtin.trapIf(_isOutside(position, count), "Index out of range")
        return repeatedValue
    }
}

public func repeatElement<T>(_ element: T, count n: Int) -> Repeated<T> {
    Builtin.trapIf(n < 0, "Repetition count should be non-negative")
    return Repeated<T>(count: n, repeatedValue: element)
}

/// The pairs of a dictionary literal, in order and with any duplicates.
public struct KeyValuePairs<Key, Value>: RandomAccessCollection, ExpressibleByDictionaryLiteral {
    public typealias Element = (key: Key, value: Value)
    public typealias Index = Int
    public typealias Indices = Range<Int>
    public typealias SubSequence = Slice<KeyValuePairs<Key, Value>>
    public typealias Iterator = IndexingIterator<KeyValuePairs<Key, Value>>

    let _elements: [(Key, Value)]

    public init(dictionaryLiteral elements: (Key, Value)...) { _elements = elements }

    public var startIndex: Int { 0 }
    public var endIndex: Int { _elements.count }

    public subscript(position: Int) -> (key: Key, value: Value) {
        let pair = _elements[position]
        return (key: pair.0, value: pair.1)
    }
}

extension KeyValuePairs: CustomStringConvertible, CustomDebugStringConvertible {
    public var description: String { _describePairs(self) }
    public var debugDescription: String { description }
}
