// Values that threads read and change without a lock.

/// Values can move, so the words of an atomic lie in the tail of an object.
private final class AtomicStorage {}

public struct Atomic<Value: AtomicRepresentable>: ~Copyable, @unchecked Sendable {
    private typealias Bits = Value.AtomicRepresentation

    private let storage: AtomicStorage

    @_transparent private var words: UnsafeMutablePointer<UInt64> { Builtin.tail(storage, UInt64.self) }

    public init(_ initialValue: consuming Value) {
        storage = Builtin.allocateWithTail(AtomicStorage.self, 8 &* Bits._wordCount)
        words.initialize(repeating: 0, count: Bits._wordCount)
        Value.encodeAtomicRepresentation(initialValue)._store(in: words)
    }

    @inline(__always) public func load(ordering: AtomicLoadOrdering) -> Value {
        Value.decodeAtomicRepresentation(Bits._load(from: words))
    }

    @inline(__always) public func store(_ desired: consuming Value, ordering: AtomicStoreOrdering) {
        let bits = Value.encodeAtomicRepresentation(desired)
        if ordering.isSequential { _ = bits._exchange(in: words) } else { bits._store(in: words) }
    }

    @inline(__always) public func exchange(_ desired: consuming Value, ordering: AtomicUpdateOrdering) -> Value {
        Value.decodeAtomicRepresentation(Value.encodeAtomicRepresentation(desired)._exchange(in: words))
    }

    @inline(__always) public func compareExchange(
        expected: consuming Value, desired: consuming Value, ordering: AtomicUpdateOrdering
    ) -> (exchanged: Bool, original: Value) {
        let expected = Value.encodeAtomicRepresentation(expected)
        let found = Value.encodeAtomicRepresentation(desired)._replace(expected, in: words)
        return (found == expected, Value.decodeAtomicRepresentation(found))
    }

    @inline(__always) public func compareExchange(
        expected: consuming Value, desired: consuming Value, successOrdering: AtomicUpdateOrdering,
        failureOrdering: AtomicLoadOrdering
    ) -> (exchanged: Bool, original: Value) {
        compareExchange(expected: expected, desired: desired, ordering: successOrdering)
    }

    @inline(__always) public func weakCompareExchange(
        expected: consuming Value, desired: consuming Value, ordering: AtomicUpdateOrdering
    ) -> (exchanged: Bool, original: Value) {
        compareExchange(expected: expected, desired: desired, ordering: ordering)
    }

    @inline(__always) public func weakCompareExchange(
        expected: consuming Value, desired: consuming Value, successOrdering: AtomicUpdateOrdering,
        failureOrdering: AtomicLoadOrdering
    ) -> (exchanged: Bool, original: Value) {
        compareExchange(expected: expected, desired: desired, ordering: successOrdering)
    }
}

extension Atomic where Value.AtomicRepresentation == _AtomicWord {
    /// `instruction` does to the word what `result` does to the value.
    @inline(__always) private func apply(
        _ instruction: (UnsafeMutablePointer<UInt64>, UInt64) -> UInt64, _ operand: Value, result: (Value) -> Value
    ) -> (oldValue: Value, newValue: Value) {
        let found = instruction(words, Value.encodeAtomicRepresentation(operand).bits)
        let old = Value.decodeAtomicRepresentation(_AtomicWord(bits: found))
        return (old, result(old))
    }
}

extension Atomic where Value == Bool {
    @discardableResult @inline(__always)
    public func logicalAnd(_ operand: Bool, ordering: AtomicUpdateOrdering) -> (oldValue: Bool, newValue: Bool) {
        apply({ Builtin.atomicAnd($0, $1) }, operand) { $0 && operand }
    }

    @discardableResult @inline(__always)
    public func logicalOr(_ operand: Bool, ordering: AtomicUpdateOrdering) -> (oldValue: Bool, newValue: Bool) {
        apply({ Builtin.atomicOr($0, $1) }, operand) { $0 || operand }
    }

    @discardableResult @inline(__always)
    public func logicalXor(_ operand: Bool, ordering: AtomicUpdateOrdering) -> (oldValue: Bool, newValue: Bool) {
        apply({ Builtin.atomicXor($0, $1) }, operand) { $0 != operand }
    }
}

extension Atomic where Value: _AtomicInteger {
    @inline(__always) private func update(_ change: (Value) -> Value) -> (oldValue: Value, newValue: Value) {
        var old = load(ordering: .relaxed)
        while true {
            let new = change(old)
            let (isDone, found) = compareExchange(expected: old, desired: new, ordering: .sequentiallyConsistent)
            if isDone { return (old, new) }
            old = found
        }
    }

    @discardableResult @inline(__always)
    public func wrappingAdd(_ operand: Value, ordering: AtomicUpdateOrdering) -> (oldValue: Value, newValue: Value) {
        apply({ Builtin.atomicAdd($0, $1) }, operand) { $0 &+ operand }
    }

    @discardableResult @inline(__always)
    public func wrappingSubtract(_ operand: Value, ordering: AtomicUpdateOrdering) -> (oldValue: Value, newValue: Value) {
        wrappingAdd(0 &- operand, ordering: ordering)
    }

    @discardableResult @inline(__always)
    public func add(_ operand: Value, ordering: AtomicUpdateOrdering) -> (oldValue: Value, newValue: Value) {
        apply({ Builtin.atomicAdd($0, $1) }, operand) { $0 + operand }
    }

    @discardableResult @inline(__always)
    public func subtract(_ operand: Value, ordering: AtomicUpdateOrdering) -> (oldValue: Value, newValue: Value) {
        apply({ Builtin.atomicAdd($0, 0 &- $1) }, operand) { $0 - operand }
    }

    @discardableResult @inline(__always)
    public func bitwiseAnd(_ operand: Value, ordering: AtomicUpdateOrdering) -> (oldValue: Value, newValue: Value) {
        apply({ Builtin.atomicAnd($0, $1) }, operand) { $0 & operand }
    }

    @discardableResult @inline(__always)
    public func bitwiseOr(_ operand: Value, ordering: AtomicUpdateOrdering) -> (oldValue: Value, newValue: Value) {
        apply({ Builtin.atomicOr($0, $1) }, operand) { $0 | operand }
    }

    @discardableResult @inline(__always)
    public func bitwiseXor(_ operand: Value, ordering: AtomicUpdateOrdering) -> (oldValue: Value, newValue: Value) {
        apply({ Builtin.atomicXor($0, $1) }, operand) { $0 ^ operand }
    }

    @discardableResult @inline(__always)
    public func min(_ operand: Value, ordering: AtomicUpdateOrdering) -> (oldValue: Value, newValue: Value) {
        update { Swift.min($0, operand) }
    }

    @discardableResult @inline(__always)
    public func max(_ operand: Value, ordering: AtomicUpdateOrdering) -> (oldValue: Value, newValue: Value) {
        update { Swift.max($0, operand) }
    }
}

public struct AtomicLazyReference<Instance: AnyObject>: ~Copyable, @unchecked Sendable {
    private final class Slot {
        let reference = Atomic<Unmanaged<Instance>?>(nil)
        /// Written once, by the thread that sets `reference`.
        var owner: Instance? = nil
    }

    private let slot = Slot()

    public init() {}

    public func load() -> Instance? { slot.reference.load(ordering: .acquiring)?.takeUnretainedValue() }

    public func storeIfNil(_ desired: consuming Instance) -> Instance {
        let instance = desired
        let (_, other) = slot.reference.compareExchange(
            expected: nil, desired: Unmanaged.passUnretained(instance), ordering: .acquiringAndReleasing)
        if let other { return other.takeUnretainedValue() }
        slot.owner = instance
        return instance
    }
}
