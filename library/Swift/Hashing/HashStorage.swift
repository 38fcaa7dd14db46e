// The heap object of a Swiss table, which `Dictionary` and `Set` share.
//
// The tail holds one control byte for each slot, and then the entries. Slots come in groups of 16, whose control
// bytes are examined together. A hash picks the first group with its low bits, and a search goes on from there
// in growing steps until it meets a group with an empty slot. A table of one group allocates only `capacity`
// entries, which is enough because an insertion takes the first free slot.

struct _HashEntry<Key, Value> {
    var key: Key
    var value: Value
}

/// Control bytes. That of a full slot has its top bit set. Empty is zero so that the shared empty storage is a table.
enum _Control {
    @_transparent static var empty: UInt8 { 0 }
    /// Free, but searches must go on past it.
    @_transparent static var deleted: UInt8 { 1 }

    @_transparent
    static func full(_ hash: Int) -> UInt8 { Builtin.convert(Builtin.shiftRight(hash, 57) | 0x80) }
}

@_transparent
func _lowestBit(_ bits: UInt16) -> Int { Builtin.convert(Builtin.trailingZeros(bits)) }

/// Each table has its own seed. Otherwise, inserting the keys of one into a smaller one, in order, would crowd
/// them into the same few groups and take quadratic time.
@inline(never)
private func _newTableSeed() -> UInt64 {
    _scramble(_nextHashSeed())
}

/// Marks the next slot on the search path of `hash` as full, in a table that is being filled from scratch.
/// Meanwhile the last control byte of a group counts its entries: loading a whole group just after storing one
/// of its bytes would stall the processor.
@inline(__always)
private func _claimFreshSlot(_ controls: UnsafeMutablePointer<UInt8>, _ mask: Int, _ hash: Int) -> Int {
    var group = hash & mask
    var step = 0
    while controls[group &+ 15] >= 0x80 {
        step &+= 16
        group = (group &+ step) & mask
    }
    let used = controls[group &+ 15]
    controls[group &+ 15] = used &+ 1
    controls[group &+ Int(used)] = _Control.full(hash)
    return group &+ Int(used)
}

/// Erases the counts that `_claimFreshSlot` kept.
@inline(never)
private func _finishFilling(_ controls: UnsafeMutablePointer<UInt8>, _ slotCount: Int) {
    for group in 0..<slotCount &>> 4 {
        let last = controls + (group &* 16 &+ 15)
        last.pointee = last.pointee >= 0x80 ? last.pointee : _Control.empty
    }
}

/// The first full slot at or after `start`, or `end`.
@inline(never)
func _nextFullSlot(_ controls: UnsafeMutablePointer<UInt8>, from start: Int, before end: Int) -> Int {
    var slot = start
    while slot < end {
        let group = slot & ~15
        let full = Builtin.topBitsOfBytes(UnsafeRawPointer(controls + group)) &>> UInt16(truncatingIfNeeded: slot & 15)
        if full != 0 { return slot &+ _lowestBit(full) }
        slot = group &+ 16
    }
    return end
}

/// A position in a walk over the full slots of a table.
struct _SlotCursor {
    var group: Int = -16
    var remaining: UInt16 = 0

    /// The next full slot, or -1.
    @inline(__always)
    mutating func advance(_ controls: UnsafeMutablePointer<UInt8>, _ mask: Int) -> Int {
        while remaining == 0 {
            if group == mask { return -1 }
            group &+= 16
            remaining = Builtin.topBitsOfBytes(UnsafeRawPointer(controls + group))
        }
        let slot = group &+ _lowestBit(remaining)
        remaining &= remaining &- 1
        return slot
    }
}

final class _HashStorage<Key: Hashable, Value> {
    var count: Int = 0
    /// How many more empty slots may be filled.
    var room: Int = 0
    /// The first slot of the last group.
    var mask: Int = 0
    var seed: UInt64 = 0
    var capacity: Int = 0
    /// No slot before this one is full. It keeps removing the first entry again and again linear.
    var searchStart: Int = 0
    /// A copy keeps the seed, so that indices stay valid, until it next grows.
    var isSeedShared: Bool = false
    /// Differs between tables, and changes when an entry goes or moves. An index is valid only at its own age.
    var age: UInt32 = 0

    deinit { destroyEntries() }

    @_transparent var slotCount: Int { mask &+ 16 }

    @_transparent
    var controls: UnsafeMutablePointer<UInt8> { Builtin.convert(Builtin.tail(self, _HashEntry<Key, Value>.self)) }

    @_transparent
    var entries: UnsafeMutablePointer<_HashEntry<Key, Value>> { Builtin.convert(controls + slotCount) }

    /// An empty table that holds at least `minimum` entries, at most seven eighths full.
    @inline(never)
    static func allocate(capacity minimum: Int) -> _HashStorage<Key, Value> {
        var slots = 16
        while slots &- slots &>> 3 < minimum { slots *= 2 }
        let capacity = slots > 16 ? slots &- slots &>> 3 : Swift.max(minimum, 4)
        let entryBytes = (slots > 16 ? slots : capacity) * Builtin.stride(_HashEntry<Key, Value>.self)
        let storage = Builtin.allocateWithTail(_HashStorage<Key, Value>.self, slots + entryBytes)
        storage.mask = slots &- 16
        storage.capacity = capacity
        storage.forgetEntries()
        return storage
    }

    @inline(__always)
    func hash(_ key: Key) -> Int {
        var hasher = Hasher(_seed: seed)
        key.hash(into: &hasher)
        return hasher.finalize()
    }

    /// The slot of `key`, or -1.
    @inline(__always)
    func find(_ key: Key, _ hash: Int) -> Int {
        let control = _Control.full(hash)
        var group = hash & mask
        var step = 0
        while true {
            let bytes = UnsafeRawPointer(controls + group)
            var matches = Builtin.matchBytes(bytes, control)
            while matches != 0 {
                let slot = group &+ _lowestBit(matches)
                if Builtin.expect(entries[slot].key == key, true) { return Builtin.assumeNonNegative(slot) }
                matches &= matches &- 1
            }
            if Builtin.expect(Builtin.matchBytes(bytes, _Control.empty) != 0, true) { return -1 }
            step &+= 16
            group = (group &+ step) & mask
        }
    }

    /// A slot for a new entry, which the caller initializes. Requires room.
    @inline(__always)
    func claim(_ hash: Int) -> Int {
        var group = hash & mask
        var step = 0
        while Builtin.topBitsOfBytes(UnsafeRawPointer(controls + group)) == 0xFFFF {
            step &+= 16
            group = (group &+ step) & mask
        }
        let slot = group &+ _lowestBit(~Builtin.topBitsOfBytes(UnsafeRawPointer(controls + group)))
        if controls[slot] == _Control.empty { room &-= 1 }
        controls[slot] = _Control.full(hash)
        if slot < searchStart { searchStart = slot }
        count &+= 1
        return slot
    }

    /// Frees a slot whose entry the caller takes.
    func release(_ slot: Int) {
        // No search has passed through a group that still has an empty slot.
        let endsSearches = Builtin.matchBytes(UnsafeRawPointer(controls + (slot & ~15)), _Control.empty) != 0
        controls[slot] = endsSearches ? _Control.empty : _Control.deleted
        if endsSearches { room &+= 1 }
        count &-= 1
        age &+= 1
    }

    func destroyEntries() {
        if Builtin.isTrivial(_HashEntry<Key, Value>.self) || count == 0 { return }
        var cursor = _SlotCursor()
        for _ in 0..<count { Builtin.destroy(entries + cursor.advance(controls, mask), _HashEntry<Key, Value>.self) }
    }

    func forgetEntries() {
        Builtin.fillBytes(controls, _Control.empty, slotCount)
        count = 0
        room = capacity
        age &+= 1
    }

    /// Takes on the bookkeeping of a table of the same capacity whose keys have been copied to the same slots.
    func adoptLayout<Other>(of source: _HashStorage<Key, Other>) {
        Builtin.moveBytes(controls, source.controls, slotCount)
        count = source.count
        room = source.room
        seed = source.seed
        isSeedShared = true
        age = source.age
    }

    /// A copy with every entry in the same slot.
    @inline(never)
    func copied() -> _HashStorage<Key, Value> {
        let result = _HashStorage<Key, Value>.allocate(capacity: capacity)
        if Builtin.isTrivial(_HashEntry<Key, Value>.self) {
            _moveElements(result.entries, entries, mask == 0 ? capacity : slotCount)
        } else {
            var cursor = _SlotCursor()
            for _ in 0..<count {
                let slot = cursor.advance(controls, mask)
                _copyElements(result.entries + slot, entries + slot, 1)
            }
        }
        result.adoptLayout(of: self)
        return result
    }

    /// A table with every key in the same slot, which needs no hashing.
    func mapValues<T>(_ transform: (Value) throws -> T) rethrows -> _HashStorage<Key, T> {
        let result = _HashStorage<Key, T>.allocate(capacity: capacity)
        var cursor = _SlotCursor()
        for _ in 0..<count {
            let slot = cursor.advance(controls, mask)
            let entry = _HashEntry<Key, T>(key: entries[slot].key, value: try transform(entries[slot].value))
            Builtin.initialize(result.entries + slot, entry)
            // Kept up to date, so that a throw destroys what was made.
            result.controls[slot] = controls[slot]
            result.count &+= 1
        }
        result.adoptLayout(of: self)
        return result
    }

    /// A table that can be written and has room for one more entry.
    @inline(never)
    func withRoom(moving isUnique: Bool) -> _HashStorage<Key, Value> {
        if room > 0 { return copied() }
        // When deleted slots took most of the room, rehashing at the same size wins it back.
        return rehashed(capacity: count &* 2 < capacity ? capacity : capacity &* 2, moving: isUnique)
    }

    @inline(never)
    func rehashed(capacity newCapacity: Int, moving isUnique: Bool) -> _HashStorage<Key, Value> {
        let result = _HashStorage<Key, Value>.allocate(capacity: newCapacity)
        // With the same seed, the entries are written nearly in order, which is much kinder to the cache.
        result.seed = isUnique && !isSeedShared ? seed : _newTableSeed()
        result.age = age &+ UInt32(truncatingIfNeeded: result.seed | 1)
        if count == 0 { return result }
        var cursor = _SlotCursor()
        for _ in 0..<count {
            let source = entries + cursor.advance(controls, mask)
            let destination =
                result.entries + _claimFreshSlot(result.controls, result.mask, result.hash(source.pointee.key))
            if isUnique { _moveElements(destination, source, 1) } else { _copyElements(destination, source, 1) }
        }
        _finishFilling(result.controls, result.slotCount)
        result.count = count
        result.room &-= count
        // Within one group the entries keep their order, and so their slots unless there were gaps.
        if result.mask == 0 && Builtin.topBitsOfBytes(UnsafeRawPointer(controls)) == (1 &<< count) &- 1 { result.age = age }
        if isUnique { count = 0 }
        return result
    }
}
