// The heap object behind arrays, and operations on runs of elements.

/// The elements follow in the tail.
final class _ArrayStorage<Element> {
    var count: Int = 0
    var capacity: Int = 0

    deinit { _destroyElements(elements, count) }

    @_transparent
    var elements: UnsafeMutablePointer<Element> { Builtin.tail(self, Element.self) }

    @inline(__always)
    static func allocate(capacity: Int) -> _ArrayStorage<Element> {
        let padding = Builtin.alignment(Element.self) > 8 ? 8 : 0
        let bytes = capacity * Builtin.stride(Element.self) + padding
        let storage = Builtin.allocateWithTail(_ArrayStorage<Element>.self, bytes)
        storage.capacity = capacity
        return storage
    }

    /// New storage with these elements. They are moved if the caller has the only reference, and otherwise copied.
    @inline(never)
    func reallocated(capacity newCapacity: Int, moving isUnique: Bool) -> _ArrayStorage<Element> {
        let result = _ArrayStorage<Element>.allocate(capacity: newCapacity)
        result.count = count
        if isUnique {
            _moveOut(
                UnsafeMutableRawPointer(result.elements), UnsafeMutableRawPointer(elements),
                count &* Builtin.stride(Element.self))
            count = 0
        } else {
            _copyElements(result.elements, elements, count)
        }
        return result
    }

    /// Like `reallocated`, with room for `extra` more elements, doubling so that appends take amortized constant time.
    @inline(never)
    func grown(by extra: Int, moving isUnique: Bool) -> _ArrayStorage<Element> {
        let needed = count + extra
        var newCapacity = needed <= capacity ? capacity : capacity &* 2
        if newCapacity < needed { newCapacity = needed }
        // Skipping the smallest sizes saves reallocations, but must not waste much in a short array.
        let least = Builtin.stride(Element.self) <= 16 ? 4 : Builtin.stride(Element.self) <= 32 ? 2 : 1
        if newCapacity < least { newCapacity = least }
        return reallocated(capacity: newCapacity, moving: isUnique)
    }
}

/// Whether `index` is outside `0..<count`, in one comparison.
@_transparent
func _isOutside(_ index: Int, _ count: Int) -> Bool {
    let position: UInt = Builtin.convert(index)
    let limit: UInt = Builtin.convert(count)
    return Builtin.lessOrEqual(limit, position)
}

/// The two runs may overlap.
@_transparent
func _moveElements<T>(_ destination: UnsafeMutablePointer<T>, _ source: UnsafeMutablePointer<T>, _ count: Int) {
    Builtin.moveBytes(destination, source, count &* Builtin.stride(T.self))
}

@inline(__always)
func _copyElements<T>(_ destination: UnsafeMutablePointer<T>, _ source: UnsafeMutablePointer<T>, _ count: Int) {
    if Builtin.isTrivial(T.self) { return _moveElements(destination, source, count) }
    var offset = 0
    while offset < count {
        let element: T = Builtin.load(source + offset)
        Builtin.initialize(destination + offset, element)
        offset &+= 1
    }
}

@inline(__always)
func _destroyElements<T>(_ start: UnsafeMutablePointer<T>, _ count: Int) {
    if Builtin.isTrivial(T.self) { return }
    var offset = 0
    while offset < count {
        Builtin.destroy(start + offset, T.self)
        offset &+= 1
    }
}

/// The two pointers may be the same.
@inline(__always)
func _swapElements<T>(_ a: UnsafeMutablePointer<T>, _ b: UnsafeMutablePointer<T>) {
    let first: T = Builtin.take(a)
    _moveElements(a, b, 1)
    Builtin.initialize(b, first)
}

func _reverseElements<T>(_ start: UnsafeMutablePointer<T>, _ count: Int) {
    for offset in 0..<count &>> 1 { _swapElements(start + offset, start + (count &- 1 &- offset)) }
}
