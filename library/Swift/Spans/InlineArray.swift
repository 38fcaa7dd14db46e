// An array whose length is part of its type and whose elements are stored in place.

public struct InlineArray<let count: Int, Element> {
    public typealias Index = Int

    var _storage: _FixedArray<count, Element>

    public init(initializingWith fill: (inout OutputSpan<Element>) throws -> Void) rethrows {
        let buffer = UnsafeMutableBufferPointer<Element>.allocate(capacity: _FixedArray<count, Element>.length)
        var output = OutputSpan<Element>(buffer: buffer, initializedCount: 0)
        defer { buffer.deallocate() }
        do {
            try fill(&output)
        } catch {
            output.removeAll()
            throw error
        }
        Builtin.trapIf(!output.isFull, "InlineArray is not fully initialized")
        _storage = Builtin.take(buffer.baseAddress.unsafelyUnwrapped)
    }

    public init(_ element: (Int) throws -> Element) rethrows {
        try self.init(initializingWith: { output in
            for index in 0..<output.capacity { output.append(try element(index)) }
        })
    }

    public init(first: Element, next: (Element) throws -> Element) rethrows {
        try self.init(initializingWith: { output in
            for index in 0..<output.capacity { output.append(index == 0 ? first : try next(output[index - 1])) }
        })
    }

    public init(repeating value: Element) { self.init { (_: Int) -> Element in value } }

    /// The compiler makes an array literal into a call of this.
    public init(_elements elements: [Element]) { self.init { (index: Int) -> Element in elements[index] } }

    @_transparent var _length: Int { _FixedArray<count, Element>.length }
    @_transparent public var count: Int { _length }
    @_transparent public var isEmpty: Bool { _length == 0 }
    @_transparent public var startIndex: Int { 0 }
    @_transparent public var endIndex: Int { _length }
    @_transparent public var indices: Range<Int> { Range<Int>(_unchecked: 0, _length) }
    @_transparent public func index(after i: Int) -> Int { i &+ 1 }
    @_transparent public func index(before i: Int) -> Int { i &- 1 }

    @inline(__always) public subscript(i: Int) -> Element {
        get {
            _checkIndex(i, below: _length)
            return self[unchecked: i]
        }
        _modify {
            _checkIndex(i, below: _length)
            yield &self[unchecked: i]
        }
    }

    @inline(__always) public subscript(unchecked i: Int) -> Element {
        get { Builtin.element(_storage, i) }
        _modify {
            let elements: UnsafeMutablePointer<Element> = Builtin.convert(Builtin.address(&self))
            yield &elements[i]
        }
    }

    public mutating func swapAt(_ i: Int, _ j: Int) {
        let saved = self[i]
        self[i] = self[j]
        self[j] = saved
    }

    /// A value has no lasting address, so the span shows a copy.
    public var span: Span<Element> { indices.map { self[unchecked: $0] }.span }
}

/// `count` elements, one stride apart. The one property only tells the compiler what the value owns.
@_fixedArray struct _FixedArray<let count: Int, Element> {
    private var first: Element

    @_transparent static var length: Int { count }
}
