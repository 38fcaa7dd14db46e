// A pointer and a count as a collection. Indices are checked in debug builds only.

public protocol _BufferPointer: RandomAccessCollection, CustomDebugStringConvertible
where Index == Int, Indices == Range<Int> {
    associatedtype _Start: _Pointer

    var baseAddress: _Start? { get }
}

extension _BufferPointer {
    @_transparent public var startIndex: Int { 0 }
    @_transparent public var indices: Range<Int> { Range<Int>(_unchecked: 0, endIndex) }
    @_transparent public var isEmpty: Bool { endIndex == 0 }

    @_transparent public func index(after i: Int) -> Int { i &+ 1 }
    @_transparent public func index(before i: Int) -> Int { i &- 1 }
    @_transparent public func formIndex(after i: inout Int) { i &+= 1 }
    @_transparent public func formIndex(before i: inout Int) { i &-= 1 }
    @_transparent public func index(_ i: Int, offsetBy n: Int) -> Int { i &+ n }
    @_transparent public func distance(from start: Int, to end: Int) -> Int { end &- start }

    public func deallocate() { baseAddress?.deallocate() }

    public var debugDescription: String {
        let name = _typeName(Self.self, qualified: false).prefix { (character: Character) -> Bool in character != "<" }
        let start: String = baseAddress?.debugDescription ?? "nil"
        return "\(name)(start: \(start), count: \(endIndex))"
    }

    /// The address of the element at `index`.
    @_transparent func _address(at index: Int) -> _Start {
        if Builtin.isDebugBuild() { Builtin.trapIf(index < 0 || index >= endIndex, "Index out of range") }
        let start: _Start = Builtin.bitCast(baseAddress)
        return start + index
    }

    /// The address at which the elements in `bounds` start.
    @inline(__always) func _start(of bounds: Range<Int>) -> _Start? {
        if Builtin.isDebugBuild() {
            Builtin.trapIf(bounds.lowerBound < 0 || bounds.upperBound > endIndex, "Index out of range")
        }
        guard let start = baseAddress else { return nil }
        return start + bounds.lowerBound
    }

    @_transparent func _checkCount() {
        guard Builtin.isDebugBuild() else { return }
        Builtin.trapIf(endIndex < 0, "UnsafeBufferPointer with negative count")
        Builtin.trapIf(endIndex > 0 && baseAddress._isNil, "UnsafeBufferPointer has a nil start and nonzero count")
    }

    /// The same bytes as whole values of `T`.
    @inline(__always) func _rebound<T>(to type: T.Type) -> UnsafeMutableBufferPointer<T> {
        let count = endIndex &* Builtin.stride(Element.self) / Builtin.stride(T.self)
        return UnsafeMutableBufferPointer<T>(start: UnsafeMutablePointer<T>(_casting: baseAddress), count: count)
    }

    @inline(__always) public func withContiguousStorageIfAvailable<R>(
        _ body: (UnsafeBufferPointer<Element>) throws -> R
    ) rethrows -> R? {
        .some(
            try body(
                UnsafeBufferPointer<Element>(start: UnsafePointer<Element>(_casting: baseAddress), count: endIndex)))
    }
}

public struct UnsafeBufferPointer<Element>: _BufferPointer {
    public typealias Index = Int
    public typealias Indices = Range<Int>
    public typealias SubSequence = Slice<UnsafeBufferPointer<Element>>
    public typealias _Start = UnsafePointer<Element>

    public let baseAddress: UnsafePointer<Element>?
    public let count: Int

    @_transparent public init(start: UnsafePointer<Element>?, count: Int) {
        self.baseAddress = start
        self.count = count
        _checkCount()
    }

    @_transparent public init(_ other: UnsafeMutableBufferPointer<Element>) {
        self.init(start: Builtin.bitCast(other.baseAddress), count: other.count)
    }

    public init(rebasing slice: Slice<UnsafeBufferPointer<Element>>) { self = slice.base.extracting(slice._bounds) }

    public init(rebasing slice: Slice<UnsafeMutableBufferPointer<Element>>) {
        self.init(slice.base.extracting(slice._bounds))
    }

    @_transparent public var endIndex: Int { count }

    @_transparent public subscript(i: Int) -> Element {
        unsafeAddress { _address(at: i) }
    }

    public func extracting(_ bounds: Range<Int>) -> UnsafeBufferPointer<Element> {
        UnsafeBufferPointer<Element>(start: _start(of: bounds), count: bounds.upperBound &- bounds.lowerBound)
    }

    public func extracting<R: RangeExpression>(_ bounds: R) -> UnsafeBufferPointer<Element> where R.Bound == Int {
        extracting(bounds.relative(to: self))
    }

    public func withMemoryRebound<T, Result>(
        to type: T.Type, _ body: (UnsafeBufferPointer<T>) throws -> Result
    ) rethrows -> Result {
        try body(UnsafeBufferPointer<T>(_rebound(to: T.self)))
    }

    public struct Iterator: IteratorProtocol {
        let _buffer: UnsafeBufferPointer<Element>
        var _position: Int

        @_transparent public mutating func next() -> Element? {
            let position = _position
            if position >= _buffer.count { return .none }
            _position = position &+ 1
            return .some(_buffer[position])
        }
    }

    @_transparent public func makeIterator() -> Iterator { Iterator(_buffer: self, _position: 0) }
}

public struct UnsafeMutableBufferPointer<Element>: _BufferPointer, MutableCollection {
    public typealias Index = Int
    public typealias Indices = Range<Int>
    public typealias SubSequence = Slice<UnsafeMutableBufferPointer<Element>>
    public typealias Iterator = UnsafeBufferPointer<Element>.Iterator
    public typealias _Start = UnsafeMutablePointer<Element>

    public let baseAddress: UnsafeMutablePointer<Element>?
    public let count: Int

    @_transparent public init(start: UnsafeMutablePointer<Element>?, count: Int) {
        self.baseAddress = start
        self.count = count
        _checkCount()
    }

    @_transparent public init(mutating other: UnsafeBufferPointer<Element>) {
        self.init(start: Builtin.bitCast(other.baseAddress), count: other.count)
    }

    public init(rebasing slice: Slice<UnsafeMutableBufferPointer<Element>>) {
        self = slice.base.extracting(slice._bounds)
    }

    public static func allocate(capacity count: Int) -> UnsafeMutableBufferPointer<Element> {
        UnsafeMutableBufferPointer<Element>(
            start: UnsafeMutablePointer<Element>.allocate(capacity: count), count: count)
    }

    @_transparent public var endIndex: Int { count }
    @_transparent public func makeIterator() -> Iterator { UnsafeBufferPointer<Element>(self).makeIterator() }

    @_transparent public subscript(i: Int) -> Element {
        unsafeAddress { UnsafePointer<Element>(_address(at: i)) }
        nonmutating unsafeMutableAddress { _address(at: i) }
    }

    public subscript(bounds: Range<Int>) -> Slice<UnsafeMutableBufferPointer<Element>> {
        get { Slice<UnsafeMutableBufferPointer<Element>>(base: self, bounds: bounds) }
        nonmutating set {
            let source = UnsafeBufferPointer<Element>(rebasing: newValue)
            guard let start = _start(of: bounds), let sourceStart = source.baseAddress else { return }
            Builtin.trapIf(source.count != bounds.count, "Cannot replace a slice with one of another size")
            start.update(from: sourceStart, count: source.count)
        }
    }

    @inline(__always) public func swapAt(_ i: Int, _ j: Int) {
        let first = _address(at: i)
        let second = _address(at: j)
        if i == j { return }
        let saved = first.move()
        first.initialize(to: second.move())
        second.initialize(to: saved)
    }

    public func extracting(_ bounds: Range<Int>) -> UnsafeMutableBufferPointer<Element> {
        UnsafeMutableBufferPointer<Element>(start: _start(of: bounds), count: bounds.upperBound &- bounds.lowerBound)
    }

    public func extracting<R: RangeExpression>(_ bounds: R) -> UnsafeMutableBufferPointer<Element>
    where R.Bound == Int {
        extracting(bounds.relative(to: self))
    }

    public func withMemoryRebound<T, Result>(
        to type: T.Type, _ body: (UnsafeMutableBufferPointer<T>) throws -> Result
    ) rethrows -> Result {
        try body(_rebound(to: T.self))
    }

    @inline(__always) public mutating func withContiguousMutableStorageIfAvailable<R>(
        _ body: (inout UnsafeMutableBufferPointer<Element>) throws -> R
    ) rethrows -> R? {
        var copy = self
        return .some(try body(&copy))
    }
}

// MARK: Initializing and updating the elements

extension UnsafeMutableBufferPointer {
    public func initialize(repeating value: Element) { baseAddress?.initialize(repeating: value, count: count) }
    public func update(repeating value: Element) { baseAddress?.update(repeating: value, count: count) }

    @_transparent public func initializeElement(at index: Int, to value: consuming Element) {
        _address(at: index).initialize(to: value)
    }

    @_transparent public func moveElement(from index: Int) -> Element { _address(at: index).move() }
    @_transparent public func deinitializeElement(at index: Int) { Builtin.destroy(_address(at: index), Element.self) }

    @discardableResult
    public func deinitialize() -> UnsafeMutableRawBufferPointer {
        baseAddress?.deinitialize(count: count)
        return UnsafeMutableRawBufferPointer(self)
    }

    public func initialize<S: Sequence>(from source: S) -> (unwritten: S.Iterator, index: Int)
    where S.Element == Element {
        _fill(from: source, isInitialized: false)
    }

    public func update<S: Sequence>(from source: S) -> (unwritten: S.Iterator, index: Int) where S.Element == Element {
        _fill(from: source, isInitialized: true)
    }

    public func initialize<C: Collection>(fromContentsOf source: C) -> Int where C.Element == Element {
        _checkRoom(for: source.count)
        return _fill(from: source, isInitialized: false).index
    }

    public func update<C: Collection>(fromContentsOf source: C) -> Int where C.Element == Element {
        _checkRoom(for: source.count)
        return _fill(from: source, isInitialized: true).index
    }

    public func moveInitialize(fromContentsOf source: UnsafeMutableBufferPointer<Element>) -> Int {
        _checkRoom(for: source.count)
        if let start = source.baseAddress { baseAddress?.moveInitialize(from: start, count: source.count) }
        return source.count
    }

    public func moveUpdate(fromContentsOf source: UnsafeMutableBufferPointer<Element>) -> Int {
        _checkRoom(for: source.count)
        if let start = source.baseAddress { baseAddress?.moveUpdate(from: start, count: source.count) }
        return source.count
    }

    public func moveInitialize(fromContentsOf source: Slice<UnsafeMutableBufferPointer<Element>>) -> Int {
        moveInitialize(fromContentsOf: UnsafeMutableBufferPointer<Element>(rebasing: source))
    }

    public func moveUpdate(fromContentsOf source: Slice<UnsafeMutableBufferPointer<Element>>) -> Int {
        moveUpdate(fromContentsOf: UnsafeMutableBufferPointer<Element>(rebasing: source))
    }

    @_transparent func _checkRoom(for needed: Int) {
        Builtin.trapIf(needed > count, "buffer cannot contain every element from source.")
    }

    @inline(__always) func _fill<S: Sequence>(
        from source: S, isInitialized: Bool
    ) -> (unwritten: S.Iterator, index: Int) where S.Element == Element {
        var iterator = source.makeIterator()
        var index = 0
        while index < count, let element = iterator.next() {
            if isInitialized { deinitializeElement(at: index) }
            initializeElement(at: index, to: element)
            index &+= 1
        }
        return (iterator, index)
    }
}
