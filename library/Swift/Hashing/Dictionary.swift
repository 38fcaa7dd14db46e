// The dictionary.

public struct Dictionary<Key: Hashable, Value>: ExpressibleByDictionaryLiteral {
    var _table: _HashTable<Key, Value>

    @_transparent
    public init() { _table = _HashTable<Key, Value>() }

    public init(minimumCapacity: Int) { _table = _HashTable<Key, Value>(capacity: minimumCapacity) }

    public init(dictionaryLiteral elements: (Key, Value)...) {
        _table = _HashTable<Key, Value>()
        if !elements.isEmpty { _insertLiteral(elements) }
    }

    @inline(never)
    mutating func _insertLiteral(_ elements: [(Key, Value)]) {
        _table.reserve(elements.count)
        for pair in elements {
            Builtin.trapIf(_table.insertIfAbsent(pair.0, pair.1) >= 0, "Dictionary literal contains duplicate keys")
        }
    }

    public init<S: Sequence>(uniqueKeysWithValues keysAndValues: S) where S.Element == (Key, Value) {
        _table = _HashTable<Key, Value>(capacity: keysAndValues.underestimatedCount)
        for pair in keysAndValues {
            if _table.insertIfAbsent(pair.0, pair.1) >= 0 { _trap("Duplicate values for key: '\(pair.0)'") }
        }
    }

    public init<S: Sequence>(_ keysAndValues: S, uniquingKeysWith combine: (Value, Value) throws -> Value) rethrows
    where S.Element == (Key, Value) {
        self.init()
        try merge(keysAndValues, uniquingKeysWith: combine)
    }

    public init<S: Sequence>(grouping values: S, by keyForValue: (S.Element) throws -> Key) rethrows
    where Value == [S.Element] {
        self.init()
        for element in values {
            let key = try keyForValue(element)
            self[key, default: Array<S.Element>()].append(element)
        }
    }

    public var capacity: Int { _table.storage.capacity }

    public mutating func reserveCapacity(_ minimumCapacity: Int) { _table.reserve(minimumCapacity) }

    public subscript(key: Key) -> Value? {
        get {
            let slot = _table.find(key)
            if slot < 0 { return nil }
            return _table.entry(slot).pointee.value
        }
        set {
            if let value = newValue { _set(value, for: key) } else { removeValue(forKey: key) }
        }
        _modify {
            let hash = _table.storage.hash(key)
            let slot = _table.storage.find(key, hash)
            // The value moves out while the caller works on it, so that it stays uniquely referenced.
            var value: Value? = _takeValue(at: slot)
            defer { _putBack(value, at: slot, key, hash) }
            yield &value
        }
    }

    public subscript(key: Key, default defaultValue: @autoclosure () -> Value) -> Value {
        get {
            let slot = _table.find(key)
            if slot < 0 { return defaultValue() }
            return _table.entry(slot).pointee.value
        }
        set { _set(newValue, for: key) }
        @inline(__always) _modify {
            let hash = _table.storage.hash(key)
            var slot = _table.storage.find(key, hash)
            if slot < 0 { slot = _table.insert(key, defaultValue(), hash) } else { _table.makeUnique() }
            yield &_table.entry(slot).pointee.value
        }
    }

    mutating func _set(_ value: __owned Value, for key: Key) {
        let hash = _table.storage.hash(key)
        let slot = _table.storage.find(key, hash)
        if slot < 0 {
            _table.insert(key, value, hash)
        } else {
            _table.makeUnique()
            _table.entry(slot).pointee.value = value
        }
    }

    mutating func _takeValue(at slot: Int) -> Value? {
        if slot < 0 { return nil }
        _table.makeUnique()
        let value: Value = Builtin.take(Builtin.address(&_table.entry(slot).pointee.value))
        return value
    }

    mutating func _putBack(_ result: Value?, at slot: Int, _ key: Key, _ hash: Int) {
        if slot < 0 {
            if let value = result { _table.insert(key, value, hash) }
        } else if let value = result {
            Builtin.initialize(Builtin.address(&_table.entry(slot).pointee.value), value)
        } else {
            _table.storage.release(slot)
            Builtin.destroy(Builtin.address(&_table.entry(slot).pointee.key), Key.self)
        }
    }

    @discardableResult
    public mutating func updateValue(_ value: __owned Value, forKey key: Key) -> Value? {
        let slot = _table.insertIfAbsent(key, value)
        if slot < 0 { return nil }
        _table.makeUnique()
        let oldValue = _table.entry(slot).pointee.value
        _table.entry(slot).pointee.value = value
        return oldValue
    }

    @discardableResult
    public mutating func removeValue(forKey key: Key) -> Value? {
        let slot = _table.find(key)
        if slot < 0 { return nil }
        return _table.remove(at: slot).value
    }

    @discardableResult
    public mutating func remove(at index: Index) -> (key: Key, value: Value) {
        let entry = _table.remove(at: _slot(of: index))
        return (key: entry.key, value: entry.value)
    }

    public mutating func popFirst() -> (key: Key, value: Value)? {
        if isEmpty { return nil }
        let entry = _table.removeFirst()
        return (key: entry.key, value: entry.value)
    }

    public mutating func removeAll(keepingCapacity keepCapacity: Bool = false) {
        _table.removeAll(keepingCapacity: keepCapacity)
    }

    public mutating func merge<S: Sequence>(
        _ other: S, uniquingKeysWith combine: (Value, Value) throws -> Value
    ) rethrows
    where S.Element == (Key, Value) {
        for pair in other { try _merge(pair.0, pair.1, combine) }
    }

    public mutating func merge(_ other: [Key: Value], uniquingKeysWith combine: (Value, Value) throws -> Value) rethrows
    {
        for pair in other { try _merge(pair.key, pair.value, combine) }
    }

    public func merging<S: Sequence>(
        _ other: S, uniquingKeysWith combine: (Value, Value) throws -> Value
    ) rethrows -> [Key: Value]
    where S.Element == (Key, Value) {
        var result = self
        try result.merge(other, uniquingKeysWith: combine)
        return result
    }

    public func merging(
        _ other: [Key: Value], uniquingKeysWith combine: (Value, Value) throws -> Value
    ) rethrows -> [Key: Value] {
        var result = self
        try result.merge(other, uniquingKeysWith: combine)
        return result
    }

    mutating func _merge(_ key: Key, _ value: Value, _ combine: (Value, Value) throws -> Value) rethrows {
        let slot = _table.insertIfAbsent(key, value)
        if slot < 0 { return }
        _table.makeUnique()
        let entry = _table.entry(slot)
        entry.pointee.value = try combine(entry.pointee.value, value)
    }

    public func filter(_ isIncluded: ((key: Key, value: Value)) throws -> Bool) rethrows -> [Key: Value] {
        var result = Dictionary<Key, Value>()
        for pair in self {
            if try isIncluded(pair) { result._table.insertIfAbsent(pair.key, pair.value) }
        }
        return result
    }

    public func mapValues<T>(_ transform: (Value) throws -> T) rethrows -> [Key: T] {
        var result = Dictionary<Key, T>()
        if !isEmpty { result._table.storage = try _table.storage.mapValues(transform) }
        return result
    }

    public func compactMapValues<T>(_ transform: (Value) throws -> T?) rethrows -> [Key: T] {
        var result = Dictionary<Key, T>()
        for pair in self {
            if let value = try transform(pair.value) { result._table.insertIfAbsent(pair.key, value) }
        }
        return result
    }
}

extension Dictionary: Collection {
    public typealias Element = (key: Key, value: Value)
    public typealias Index = _HashIndex
    public typealias SubSequence = Slice<Dictionary<Key, Value>>
    public typealias Indices = DefaultIndices<Dictionary<Key, Value>>

    public struct Iterator: IteratorProtocol {
        public typealias Element = (key: Key, value: Value)

        var _base: _HashIterator<Key, Value>

        @inline(__always)
        public mutating func next() -> (key: Key, value: Value)? {
            let slot = _base.nextSlot()
            if slot < 0 { return nil }
            let entry = _base.table.entry(slot)
            return (key: entry.pointee.key, value: entry.pointee.value)
        }
    }

    public func makeIterator() -> Iterator { Iterator(_base: _HashIterator<Key, Value>(_table)) }

    public var count: Int { _table.count }
    public var isEmpty: Bool { _table.count == 0 }
    public var startIndex: _HashIndex { _table.startIndex }
    public var endIndex: _HashIndex { _table.endIndex }

    public func index(after i: _HashIndex) -> _HashIndex { _table.index(from: _slot(of: i) &+ 1) }
    public func index(forKey key: Key) -> _HashIndex? { _table.index(of: key) }

    public subscript(position: _HashIndex) -> (key: Key, value: Value) {
        let entry = _table.entry(_slot(of: position))
        return (key: entry.pointee.key, value: entry.pointee.value)
    }

    func _slot(of index: _HashIndex) -> Int {
        Builtin.trapIf(!_table.isValid(index), "Attempting to access Dictionary elements using an invalid index")
        return index._slot
    }
}

extension Dictionary: Equatable where Value: Equatable {
    public static func == (a: [Key: Value], b: [Key: Value]) -> Bool {
        if a._table.storage === b._table.storage { return true }
        if a.count != b.count { return false }
        for pair in a {
            let slot = b._table.find(pair.key)
            guard slot >= 0, b._table.entry(slot).pointee.value == pair.value else { return false }
        }
        return true
    }
}

extension Dictionary: Hashable where Value: Hashable {
    public func hash(into hasher: inout Hasher) {
        var sum = 0
        for pair in self {
            var member = hasher._forMember()
            member.combine(pair.key)
            member.combine(pair.value)
            sum &+= member.finalize()
        }
        hasher.combine(sum)
    }
}

extension Dictionary: CustomStringConvertible, CustomDebugStringConvertible {
    public var description: String { _describePairs(self) }
    public var debugDescription: String { description }
}

extension Dictionary: @unchecked Sendable where Key: Sendable, Value: Sendable {}

/// Converts a dictionary implicitly to one of supertypes.
func _mapDictionary<K: Hashable, V, L: Hashable, W>(
    _ dictionary: [K: V], _ convertKey: (K) -> L, _ convertValue: (V) -> W
) -> [L: W] {
    var result = Dictionary<L, W>(minimumCapacity: dictionary.count)
    for pair in dictionary { result._set(convertValue(pair.value), for: convertKey(pair.key)) }
    return result
}
