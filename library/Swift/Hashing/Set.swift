// The set: a hash table whose values take no space.

public struct Set<Element: Hashable>: ExpressibleByArrayLiteral {
    public typealias ArrayLiteralElement = Element

    var _table: _HashTable<Element, Void>

    @_transparent
    public init() { _table = _HashTable<Element, Void>() }

    public init(minimumCapacity: Int) { _table = _HashTable<Element, Void>(capacity: minimumCapacity) }

    public init(arrayLiteral elements: Element...) {
        if elements.isEmpty { self.init() } else { self.init(elements) }
    }

    public init<Source: Sequence>(_ sequence: Source) where Source.Element == Element {
        if Builtin.isSameType(Source.self, Set<Element>.self) {
            self = Builtin.bitCast(sequence)
        } else {
            self.init(minimumCapacity: sequence.underestimatedCount)
            formUnion(sequence)
        }
    }

    public var capacity: Int { _table.storage.capacity }

    public mutating func reserveCapacity(_ minimumCapacity: Int) { _table.reserve(minimumCapacity) }

    public func contains(_ member: Element) -> Bool { _table.find(member) >= 0 }

    @discardableResult
    public mutating func insert(_ newMember: Element) -> (inserted: Bool, memberAfterInsert: Element) {
        let slot = _table.insertIfAbsent(newMember, ())
        if slot < 0 { return (inserted: true, memberAfterInsert: newMember) }
        return (inserted: false, memberAfterInsert: _table.entry(slot).pointee.key)
    }

    @discardableResult
    public mutating func update(with newMember: Element) -> Element? {
        let slot = _table.insertIfAbsent(newMember, ())
        if slot < 0 { return nil }
        _table.makeUnique()
        let oldMember = _table.entry(slot).pointee.key
        _table.entry(slot).pointee.key = newMember
        return oldMember
    }

    @discardableResult
    public mutating func remove(_ member: Element) -> Element? {
        let slot = _table.find(member)
        if slot < 0 { return nil }
        return _table.remove(at: slot).key
    }

    @discardableResult
    public mutating func remove(at position: _HashIndex) -> Element { _table.remove(at: _slot(of: position)).key }

    @discardableResult
    public mutating func removeFirst() -> Element {
        Builtin.trapIf(isEmpty, "Can't removeFirst from an empty Set")
        return _table.removeFirst().key
    }

    public mutating func popFirst() -> Element? {
        if isEmpty { return nil }
        return _table.removeFirst().key
    }

    public mutating func removeAll(keepingCapacity keepCapacity: Bool = false) {
        _table.removeAll(keepingCapacity: keepCapacity)
    }

    public func filter(_ isIncluded: (Element) throws -> Bool) rethrows -> Set<Element> {
        var result = Set<Element>()
        for member in self {
            if try isIncluded(member) { result.insert(member) }
        }
        return result
    }
}

extension Set: Collection {
    public typealias Index = _HashIndex
    public typealias SubSequence = Slice<Set<Element>>
    public typealias Indices = DefaultIndices<Set<Element>>

    public struct Iterator: IteratorProtocol {
        var _base: _HashIterator<Element, Void>

        @inline(__always)
        public mutating func next() -> Element? {
            let slot = _base.nextSlot()
            if slot < 0 { return nil }
            return _base.table.entry(slot).pointee.key
        }
    }

    public func makeIterator() -> Iterator { Iterator(_base: _HashIterator<Element, Void>(_table)) }

    public var count: Int { _table.count }
    public var isEmpty: Bool { _table.count == 0 }
    public var startIndex: _HashIndex { _table.startIndex }
    public var endIndex: _HashIndex { _table.endIndex }

    public func index(after i: _HashIndex) -> _HashIndex { _table.index(from: _slot(of: i) &+ 1) }
    public func firstIndex(of member: Element) -> _HashIndex? { _table.index(of: member) }

    public subscript(position: _HashIndex) -> Element { _table.entry(_slot(of: position)).pointee.key }

    public func _customContainsEquatableElement(_ member: Element) -> Bool? { _table.find(member) >= 0 }

    public func _customIndexOfEquatableElement(_ member: Element) -> _HashIndex?? {
        Optional<_HashIndex?>.some(_table.index(of: member))
    }

    func _slot(of index: _HashIndex) -> Int {
        Builtin.trapIf(!_table.isValid(index), "Attempting to access Set elements using an invalid index")
        return index._slot
    }
}

// An operation has a second form for another set where knowing its size lets the smaller one be walked.
extension Set: SetAlgebra {
    public mutating func formUnion<S: Sequence>(_ other: S) where S.Element == Element {
        for member in other { _table.insertIfAbsent(member, ()) }
    }

    public func union<S: Sequence>(_ other: S) -> Set<Element> where S.Element == Element {
        var result = self
        result.formUnion(other)
        return result
    }

    /// The members are those of `self`, which matters when equal ones can be told apart.
    public func intersection<S: Sequence>(_ other: S) -> Set<Element> where S.Element == Element {
        var result = Set<Element>()
        for candidate in other {
            let slot = _table.find(candidate)
            if slot >= 0 { result.insert(_table.entry(slot).pointee.key) }
        }
        return result
    }

    public func intersection(_ other: Set<Element>) -> Set<Element> {
        if other.count < count { return intersection(IteratorSequence<Iterator>(other.makeIterator())) }
        return filter { (member: Element) -> Bool in other.contains(member) }
    }

    public mutating func formIntersection<S: Sequence>(_ other: S) where S.Element == Element {
        self = intersection(other)
    }

    public mutating func formIntersection(_ other: Set<Element>) { self = intersection(other) }

    public mutating func subtract<S: Sequence>(_ other: S) where S.Element == Element { _removeEach(other) }

    public mutating func subtract(_ other: Set<Element>) {
        if other.count <= count { _removeEach(other) } else { self = subtracting(other) }
    }

    public func subtracting<S: Sequence>(_ other: S) -> Set<Element> where S.Element == Element {
        var result = self
        result._removeEach(other)
        return result
    }

    public func subtracting(_ other: Set<Element>) -> Set<Element> {
        if other.count > count { return filter { (member: Element) -> Bool in !other.contains(member) } }
        var result = self
        result._removeEach(other)
        return result
    }

    mutating func _removeEach<S: Sequence>(_ members: S) where S.Element == Element {
        for member in members { remove(member) }
    }

    public mutating func formSymmetricDifference<S: Sequence>(_ other: S) where S.Element == Element {
        for member in Set<Element>(other) {
            if remove(member) == nil { insert(member) }
        }
    }

    public func symmetricDifference<S: Sequence>(_ other: S) -> Set<Element> where S.Element == Element {
        var result = self
        result.formSymmetricDifference(other)
        return result
    }

    public func isSuperset<S: Sequence>(of other: S) -> Bool where S.Element == Element { _containsAll(other) }
    public func isSuperset(of other: Set<Element>) -> Bool { other.count <= count && _containsAll(other) }

    public func isSubset<S: Sequence>(of other: S) -> Bool where S.Element == Element {
        intersection(other).count == count
    }
    public func isSubset(of other: Set<Element>) -> Bool { other.isSuperset(of: self) }

    public func isStrictSuperset<S: Sequence>(of other: S) -> Bool where S.Element == Element {
        isStrictSuperset(of: Set<Element>(other))
    }

    public func isStrictSuperset(of other: Set<Element>) -> Bool { other.count < count && _containsAll(other) }

    public func isStrictSubset<S: Sequence>(of other: S) -> Bool where S.Element == Element {
        Set<Element>(other).isStrictSuperset(of: self)
    }

    public func isStrictSubset(of other: Set<Element>) -> Bool { other.isStrictSuperset(of: self) }

    public func isDisjoint<S: Sequence>(with other: S) -> Bool where S.Element == Element { _containsNone(other) }

    public func isDisjoint(with other: Set<Element>) -> Bool {
        other.count < count ? _containsNone(other) : other._containsNone(self)
    }

    func _containsAll<S: Sequence>(_ members: S) -> Bool where S.Element == Element {
        members.allSatisfy { (member: Element) -> Bool in _table.find(member) >= 0 }
    }

    func _containsNone<S: Sequence>(_ members: S) -> Bool where S.Element == Element {
        members.allSatisfy { (member: Element) -> Bool in _table.find(member) < 0 }
    }
}

extension Set: Hashable {
    public static func == (a: Set<Element>, b: Set<Element>) -> Bool {
        a._table.storage === b._table.storage || (a.count == b.count && a._containsAll(b))
    }

    public func hash(into hasher: inout Hasher) {
        var sum = 0
        for element in self {
            var member = hasher._forMember()
            member.combine(element)
            sum &+= member.finalize()
        }
        hasher.combine(sum)
    }
}

extension Set: CustomStringConvertible, CustomDebugStringConvertible {
    public var description: String { _describeElements() }
    public var debugDescription: String { "Set(\(description))" }
}

extension Set: @unchecked Sendable where Element: Sendable {}

public typealias SetIndex<Element: Hashable> = Set<Element>.Index
public typealias SetIterator<Element: Hashable> = Set<Element>.Iterator

/// Converts a set implicitly to one of a supertype.
func _mapSet<A: Hashable, B: Hashable>(_ set: Set<A>, _ convert: (A) -> B) -> Set<B> {
    var result = Set<B>(minimumCapacity: set.count)
    for member in set { result.insert(convert(member)) }
    return result
}
