// A stable merge sort whose inner loop has no branch on the comparison.
//
// Elements are moved as bytes. A merge only reads its source, so whenever the predicate throws, one of
// the two buffers holds each element exactly once.

extension Sequence {
    public func sorted(by areInIncreasingOrder: (Element, Element) throws -> Bool) rethrows -> [Element] {
        var result = _copyToArray()
        try result._sortElements(by: areInIncreasingOrder)
        return result
    }
}

extension Sequence where Element: Comparable {
    public func sorted() -> [Element] {
        var result = _copyToArray()
        result.sort()
        return result
    }
}

extension MutableCollection where Self: RandomAccessCollection {
    public mutating func sort(by areInIncreasingOrder: (Element, Element) throws -> Bool) rethrows {
        let sortedInPlace: Bool? = try withContiguousMutableStorageIfAvailable {
            (buffer: inout UnsafeMutableBufferPointer<Element>) throws -> Bool in
            if let start = buffer.baseAddress { try _sort(start, buffer.count, areInIncreasingOrder) }
            return true
        }
        if sortedInPlace == nil { _overwrite(_allIndices, with: try sorted(by: areInIncreasingOrder)) }
    }
}

extension MutableCollection where Self: RandomAccessCollection, Element: Comparable {
    public mutating func sort() { sort(by: { (a: Element, b: Element) -> Bool in a < b }) }
}

extension Array {
    public mutating func sort(by areInIncreasingOrder: (Element, Element) throws -> Bool) rethrows {
        try _sortElements(by: areInIncreasingOrder)
    }

    mutating func _sortElements(by isLess: (Element, Element) throws -> Bool) rethrows {
        if count < 2 { return }
        _makeUnique()
        try _sort(_elements, count, isLess)
    }
}

extension Array where Element: Comparable {
    public mutating func sort() { _sortElements(by: { (a: Element, b: Element) -> Bool in a < b }) }
}

private func _sort<T>(_ start: UnsafeMutablePointer<T>, _ count: Int, _ isLess: (T, T) throws -> Bool) rethrows {
    // Below this, merging does not repay allocating its buffer.
    if count <= 24 { return try _insertionSort(start, count, sorted: 1, isLess) }

    let isDescending = try isLess(start[1], start[0])
    var run = 2
    while run < count, try isLess(start[run], start[run &- 1]) == isDescending { run &+= 1 }
    if isDescending { _reverseElements(start, run) }
    // Sorting again after appending a few elements is common.
    if count &- run <= 4 { return try _insertionSort(start, count, sorted: run, isLess) }

    let scratch = UnsafeMutablePointer<T>.allocate(capacity: count)
    defer { scratch.deallocate() }
    try _mergeSort(start, count, scratch, isLess)
}

@inline(never)
private func _insertionSort<T>(
    _ start: UnsafeMutablePointer<T>, _ count: Int, sorted: Int, _ isLess: (T, T) throws -> Bool
) rethrows {
    var next = sorted
    while next < count {
        var hole = next
        let element: T = Builtin.take(start + hole)
        defer { Builtin.initialize(start + hole, element) }
        while hole > 0, try isLess(element, start[hole &- 1]) {
            _moveElements(start + hole, start + (hole &- 1), 1)
            hole &-= 1
        }
        next &+= 1
    }
}

/// Sorts four quarters, merges them in pairs into `scratch`, and merges those halves back.
private func _mergeSort<T>(
    _ start: UnsafeMutablePointer<T>, _ count: Int, _ scratch: UnsafeMutablePointer<T>, _ isLess: (T, T) throws -> Bool
) rethrows {
    if count < 12 { return try _insertionSort(start, count, sorted: 1, isLess) }

    let half = count &>> 1
    let second = half &>> 1
    let fourth = half &+ (count &- half) &>> 1
    try _mergeSort(start, second, scratch, isLess)
    try _mergeSort(start + second, half &- second, scratch, isLess)
    try _mergeSort(start + half, fourth &- half, scratch, isLess)
    try _mergeSort(start + fourth, count &- fourth, scratch, isLess)

    try _mergeHalves(start, half, into: scratch, isLess)
    try _mergeHalves(start + half, count &- half, into: scratch + half, isLess)
    var isMerged = false
    defer {
        if !isMerged { _moveElements(start, scratch, count) }
    }
    try _mergeHalves(scratch, count, into: start, isLess)
    isMerged = true
}

/// Merges the first `count / 2` elements with the rest. It works from both ends at once, so neither half can run
/// out early and the two chains of comparisons overlap.
@inline(never)
private func _mergeHalves<T>(
    _ source: UnsafeMutablePointer<T>, _ count: Int, into destination: UnsafeMutablePointer<T>,
    _ isLess: (T, T) throws -> Bool
) rethrows {
    let half = count &>> 1
    guard try isLess(source[half], source[half &- 1]) else { return _moveElements(destination, source, count) }

    var left = 0
    var right = half
    var lastLeft = half &- 1
    var lastRight = count &- 1
    for step in 0..<half {
        let takesRight = try isLess(source[right], source[left])
        _moveElements(destination + step, source + (takesRight ? right : left), 1)
        let rightSteps: Int = Builtin.convert(takesRight)
        right &+= rightSteps
        left &+= 1 &- rightSteps

        let takesLeft = try isLess(source[lastRight], source[lastLeft])
        _moveElements(destination + (count &- 1 &- step), source + (takesLeft ? lastLeft : lastRight), 1)
        let leftSteps: Int = Builtin.convert(takesLeft)
        lastLeft &-= leftSteps
        lastRight &-= 1 &- leftSteps
    }
    if count & 1 == 1 {
        let takesLeft = left <= lastLeft
        _moveElements(destination + half, source + (takesLeft ? left : right), 1)
        if takesLeft { left &+= 1 }
    }
    // The two ends miss each other only if the predicate is not a strict order, as with NaN. They may then have
    // taken an element twice, so the halves are left unmerged.
    if left != lastLeft &+ 1 { _moveElements(destination, source, count) }
}
