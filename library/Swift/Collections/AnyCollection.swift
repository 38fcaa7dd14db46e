// Collections and indices that hide their type.

public struct AnyIndex: Comparable {
    let _box: _AnyIndexBox

    public init<Base: Comparable>(_ base: Base) { _box = _IndexBox<Base>(base) }

    public static func == (a: AnyIndex, b: AnyIndex) -> Bool { a._box.isEqual(to: b) }
    public static func < (a: AnyIndex, b: AnyIndex) -> Bool { a._box.isLess(than: b) }

    func _unwrapped<Base: Comparable>(as type: Base.Type) -> Base {
        let box = _box as? _IndexBox<Base>
        Builtin.trapIf(box == nil, "Index type mismatch!")
        return box!.base
    }
}

protocol _AnyIndexBox: AnyObject {
    func isEqual(to other: AnyIndex) -> Bool
    func isLess(than other: AnyIndex) -> Bool
}

private final class _IndexBox<Base: Comparable>: _AnyIndexBox {
    let base: Base

    init(_ base: Base) { self.base = base }

    func isEqual(to other: AnyIndex) -> Bool { base == other._unwrapped(as: Base.self) }
    func isLess(than other: AnyIndex) -> Bool { base < other._unwrapped(as: Base.self) }
}

/// What an erased collection is known to be able to do.
enum _Traversal {
    case forward, bidirectional, randomAccess
}

/// The operations of a hidden collection. Going backward is a negative offset, so one kind of box serves all three wrappers.
public struct _ErasedCollection<Element> {
    let traversal: _Traversal
    let startIndex: AnyIndex
    let endIndex: AnyIndex
    let makeIterator: () -> AnyIterator<Element>
    let element: (AnyIndex) -> Element
    let slice: (Range<AnyIndex>) -> _ErasedCollection<Element>
    let offset: (AnyIndex, Int) -> AnyIndex
    let limitedOffset: (AnyIndex, Int, AnyIndex) -> AnyIndex?
    let distance: (AnyIndex, AnyIndex) -> Int

    init<C: Collection>(_ base: C, _ traversal: _Traversal) where C.Element == Element {
        self.traversal = traversal
        startIndex = AnyIndex(base.startIndex)
        endIndex = AnyIndex(base.endIndex)
        makeIterator = { () -> AnyIterator<Element> in AnyIterator<Element>(base.makeIterator()) }
        element = { (i: AnyIndex) -> Element in base[base._unwrap(i)] }
        slice = { (bounds: Range<AnyIndex>) -> _ErasedCollection<Element> in
            _ErasedCollection<Element>(
                base._slice(base._unwrap(bounds.lowerBound), base._unwrap(bounds.upperBound)), traversal)
        }
        offset = { (i: AnyIndex, distance: Int) -> AnyIndex in AnyIndex(base.index(base._unwrap(i), offsetBy: distance))
        }
        limitedOffset = { (i: AnyIndex, distance: Int, limit: AnyIndex) -> AnyIndex? in
            guard let moved = base.index(base._unwrap(i), offsetBy: distance, limitedBy: base._unwrap(limit)) else {
                return nil
            }
            return AnyIndex(moved)
        }
        distance = { (start: AnyIndex, end: AnyIndex) -> Int in
            base.distance(from: base._unwrap(start), to: base._unwrap(end))
        }
    }
}

extension Collection {
    fileprivate func _unwrap(_ i: AnyIndex) -> Index { i._unwrapped(as: Index.self) }
}

public protocol _AnyCollectionProtocol: Collection where Index == AnyIndex {
    var _erased: _ErasedCollection<Element> { get }

    init(_erased: _ErasedCollection<Element>)
}

extension _AnyCollectionProtocol {
    public var startIndex: AnyIndex { _erased.startIndex }
    public var endIndex: AnyIndex { _erased.endIndex }

    public subscript(position: AnyIndex) -> Element { _erased.element(position) }
    public subscript(bounds: Range<AnyIndex>) -> Self { Self(_erased: _erased.slice(bounds)) }

    public func makeIterator() -> AnyIterator<Element> { _erased.makeIterator() }
    public func index(after i: AnyIndex) -> AnyIndex { _erased.offset(i, 1) }
    public func index(_ i: AnyIndex, offsetBy distance: Int) -> AnyIndex { _erased.offset(i, distance) }

    public func index(_ i: AnyIndex, offsetBy distance: Int, limitedBy limit: AnyIndex) -> AnyIndex? {
        _erased.limitedOffset(i, distance, limit)
    }

    public func distance(from start: AnyIndex, to end: AnyIndex) -> Int { _erased.distance(start, end) }
}

public protocol _AnyBidirectionalCollectionProtocol: _AnyCollectionProtocol, BidirectionalCollection {}

extension _AnyBidirectionalCollectionProtocol {
    public func index(before i: AnyIndex) -> AnyIndex { _erased.offset(i, -1) }
    public func index(_ i: AnyIndex, offsetBy distance: Int) -> AnyIndex { _erased.offset(i, distance) }

    public func index(_ i: AnyIndex, offsetBy distance: Int, limitedBy limit: AnyIndex) -> AnyIndex? {
        _erased.limitedOffset(i, distance, limit)
    }

    public func distance(from start: AnyIndex, to end: AnyIndex) -> Int { _erased.distance(start, end) }
}

public struct AnyCollection<Element>: _AnyCollectionProtocol {
    public typealias Index = AnyIndex
    public typealias Iterator = AnyIterator<Element>
    public typealias SubSequence = AnyCollection<Element>
    public typealias Indices = DefaultIndices<AnyCollection<Element>>

    public let _erased: _ErasedCollection<Element>

    public init(_erased: _ErasedCollection<Element>) { self._erased = _erased }

    public init<C: Collection>(_ base: C) where C.Element == Element {
        _erased = _ErasedCollection<Element>(base, .forward)
    }

    public init<C: BidirectionalCollection>(_ base: C) where C.Element == Element {
        _erased = _ErasedCollection<Element>(base, .bidirectional)
    }

    public init<C: RandomAccessCollection>(_ base: C) where C.Element == Element {
        _erased = _ErasedCollection<Element>(base, .randomAccess)
    }

    public init(_ other: AnyCollection<Element>) { self = other }
}

public struct AnyBidirectionalCollection<Element>: _AnyBidirectionalCollectionProtocol {
    public typealias Index = AnyIndex
    public typealias Iterator = AnyIterator<Element>
    public typealias SubSequence = AnyBidirectionalCollection<Element>
    public typealias Indices = DefaultIndices<AnyBidirectionalCollection<Element>>

    public let _erased: _ErasedCollection<Element>

    public init(_erased: _ErasedCollection<Element>) { self._erased = _erased }

    public init<C: BidirectionalCollection>(_ base: C) where C.Element == Element {
        _erased = _ErasedCollection<Element>(base, .bidirectional)
    }

    public init<C: RandomAccessCollection>(_ base: C) where C.Element == Element {
        _erased = _ErasedCollection<Element>(base, .randomAccess)
    }

    public init?(_ other: AnyCollection<Element>) {
        if other._erased.traversal == .forward { return nil }
        _erased = other._erased
    }
}

public struct AnyRandomAccessCollection<Element>: _AnyBidirectionalCollectionProtocol, RandomAccessCollection {
    public typealias Index = AnyIndex
    public typealias Iterator = AnyIterator<Element>
    public typealias SubSequence = AnyRandomAccessCollection<Element>
    public typealias Indices = DefaultIndices<AnyRandomAccessCollection<Element>>

    public let _erased: _ErasedCollection<Element>

    public init(_erased: _ErasedCollection<Element>) { self._erased = _erased }

    public init<C: RandomAccessCollection>(_ base: C) where C.Element == Element {
        _erased = _ErasedCollection<Element>(base, .randomAccess)
    }

    public init?(_ other: AnyCollection<Element>) {
        guard other._erased.traversal == .randomAccess else { return nil }
        _erased = other._erased
    }

    public init?(_ other: AnyBidirectionalCollection<Element>) {
        self.init(AnyCollection<Element>(_erased: other._erased))
    }

    public func index(_ i: AnyIndex, offsetBy distance: Int, limitedBy limit: AnyIndex) -> AnyIndex? {
        _erased.limitedOffset(i, distance, limit)
    }
}
