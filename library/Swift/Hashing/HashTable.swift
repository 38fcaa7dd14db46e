// A Swiss table as a copy-on-write value.

struct _HashTable<Key: Hashable, Value> {
    var storage: _HashStorage<Key, Value>

    @_transparent
    init() { storage = Builtin.emptyStorage(_HashStorage<Key, Value>.self) }

    init(capacity: Int) {
        self.init()
        reserve(capacity)
    }

    @_transparent var count: Int { Builtin.assumeNonNegative(storage.count) }

    @_transparent
    func entry(_ slot: Int) -> UnsafeMutablePointer<_HashEntry<Key, Value>> { storage.entries + slot }

    /// The slot of `key`, or -1.
    func find(_ key: Key) -> Int { storage.find(key, storage.hash(key)) }

    @inline(__always)
    mutating func makeUnique() {
        if Builtin.expect(!Builtin.isUnique(&storage), false) { storage = storage.copied() }
    }

    mutating func reserve(_ capacity: Int) {
        if capacity <= storage.capacity { return }
        let isUnique = Builtin.isUnique(&storage)
        storage = storage.rehashed(capacity: capacity, moving: isUnique)
    }

    /// Adds a key that is absent and returns its slot. `hash` is what the present storage gave for it.
    @discardableResult
    mutating func insert(_ key: __owned Key, _ value: __owned Value, _ hash: Int) -> Int {
        var currentHash = hash
        let isUnique = Builtin.isUnique(&storage)
        if Builtin.expect(!isUnique, false) || Builtin.expect(storage.room == 0, false) {
            storage = storage.withRoom(moving: isUnique)
            currentHash = storage.hash(key)
        }
        let slot = storage.claim(currentHash)
        Builtin.initialize(entry(slot), _HashEntry<Key, Value>(key: key, value: value))
        return slot
    }

    /// Adds the entry unless its key is present. Returns the slot that already had the key, or -1.
    @inline(__always)
    @discardableResult
    mutating func insertIfAbsent(_ key: Key, _ value: Value) -> Int {
        let hash = storage.hash(key)
        let slot = storage.find(key, hash)
        if slot < 0 { insert(key, value, hash) }
        return slot
    }

    mutating func remove(at slot: Int) -> _HashEntry<Key, Value> {
        makeUnique()
        storage.release(slot)
        return Builtin.take(entry(slot))
    }

    /// Requires an entry.
    mutating func removeFirst() -> _HashEntry<Key, Value> { remove(at: startIndex._slot) }

    mutating func removeAll(keepingCapacity keepCapacity: Bool) {
        if keepCapacity && Builtin.isUnique(&storage) {
            storage.destroyEntries()
            storage.forgetEntries()
        } else {
            self = _HashTable<Key, Value>(capacity: keepCapacity ? storage.capacity : 0)
        }
    }

    var startIndex: _HashIndex {
        if count == 0 { return endIndex }
        let first = index(from: storage.searchStart)
        // Readers that share the storage all write the same value.
        if first._slot != storage.searchStart { storage.searchStart = first._slot }
        return first
    }

    var endIndex: _HashIndex { _HashIndex(_slot: storage.slotCount, _age: storage.age) }

    func index(from slot: Int) -> _HashIndex {
        _HashIndex(_slot: _nextFullSlot(storage.controls, from: slot, before: storage.slotCount), _age: storage.age)
    }

    func index(of key: Key) -> _HashIndex? {
        let slot = find(key)
        if slot < 0 { return nil }
        return _HashIndex(_slot: slot, _age: storage.age)
    }

    func isValid(_ index: _HashIndex) -> Bool {
        index._age == storage.age && !_isOutside(index._slot, storage.slotCount) && storage.controls[index._slot] >= 0x80
    }
}

public struct _HashIndex: Comparable, Hashable {
    let _slot: Int
    let _age: UInt32

    private func slot(beside other: _HashIndex) -> Int {
        Builtin.trapIf(_age != other._age, "Can't compare indices belonging to different collections")
        return _slot
    }

    public static func == (a: _HashIndex, b: _HashIndex) -> Bool { a.slot(beside: b) == b._slot }
    public static func < (a: _HashIndex, b: _HashIndex) -> Bool { a.slot(beside: b) < b._slot }
    public func hash(into hasher: inout Hasher) { hasher.combine(_slot) }
}

struct _HashIterator<Key: Hashable, Value> {
    let table: _HashTable<Key, Value>
    var cursor: _SlotCursor

    @inline(__always)
    init(_ table: _HashTable<Key, Value>) {
        self.table = table
        cursor = _SlotCursor()
    }

    /// The next full slot, or -1.
    @inline(__always)
    mutating func nextSlot() -> Int { cursor.advance(table.storage.controls, table.storage.mask) }
}
