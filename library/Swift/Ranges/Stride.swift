// Stepping through the values of a `Strideable` type.

extension Strideable {
    /// The next value. What it gives for `limit` itself is never used, and must not trap.
    public func _successor(notPast limit: Self) -> Self { self < limit ? advanced(by: 1) : self }

    /// The value at position `index` of a stride, where `self` is the one before it.
    public func _step(_ index: Int, from start: Self, by stride: Stride) -> (value: Self, overflow: Bool) {
        (value: advanced(by: stride), overflow: false)
    }
}

extension _PrimitiveInteger {
    @_transparent
    public func _successor(notPast limit: Self) -> Self { Builtin.add(self, Builtin.convert(1 as Int)) }

    @inline(__always)
    public func _step(_ index: Int, from start: Self, by stride: Int) -> (value: Self, overflow: Bool) {
        if Builtin.isSameType(Self.self, Int.self) {
            let sum: (Self, Bool) = Builtin.addWithOverflow(self, Builtin.convert(stride))
            return (value: sum.0, overflow: sum.1)
        }
        let room: Magnitude = Builtin.convert(stride < 0 ? self &- Self.min : Self.max &- self)
        return (value: self &+ Self(truncatingIfNeeded: stride), overflow: stride.magnitude > room)
    }
}

extension FloatingPoint where Stride == Self {
    /// Multiplies rather than adds, so that rounding errors do not pile up.
    public func _step(_ index: Int, from start: Self, by stride: Self) -> (value: Self, overflow: Bool) {
        (value: start.addingProduct(Self(index), stride), overflow: false)
    }
}

public struct StrideToIterator<Element: Strideable>: IteratorProtocol {
    let _sequence: StrideTo<Element>
    var _current: Element
    var _index: Int
    var _didOverflow: Bool

    @inline(__always)
    public mutating func next() -> Element? {
        let element = _current
        if _didOverflow { return nil }
        guard _sequence._stride > 0 ? element < _sequence._end : element > _sequence._end else { return nil }
        _index &+= 1
        let step = element._step(_index, from: _sequence._start, by: _sequence._stride)
        _current = step.value
        _didOverflow = step.overflow
        return element
    }
}

public struct StrideTo<Element: Strideable>: Sequence {
    public typealias Iterator = StrideToIterator<Element>

    let _start: Element
    let _end: Element
    let _stride: Element.Stride

    @inline(__always)
    public func makeIterator() -> StrideToIterator<Element> {
        StrideToIterator<Element>(_sequence: self, _current: _start, _index: 0, _didOverflow: false)
    }
}

public struct StrideThroughIterator<Element: Strideable>: IteratorProtocol {
    let _sequence: StrideThrough<Element>
    var _current: Element
    var _index: Int
    var _didOverflow: Bool

    @inline(__always)
    public mutating func next() -> Element? {
        let element = _current
        if _didOverflow { return nil }
        guard _sequence._stride > 0 ? element <= _sequence._end : element >= _sequence._end else { return nil }
        _index &+= 1
        let step = element._step(_index, from: _sequence._start, by: _sequence._stride)
        _current = step.value
        _didOverflow = step.overflow
        return element
    }
}

public struct StrideThrough<Element: Strideable>: Sequence {
    public typealias Iterator = StrideThroughIterator<Element>

    let _start: Element
    let _end: Element
    let _stride: Element.Stride

    @inline(__always)
    public func makeIterator() -> StrideThroughIterator<Element> {
        StrideThroughIterator<Element>(_sequence: self, _current: _start, _index: 0, _didOverflow: false)
    }
}

@inline(__always)
public func stride<T: Strideable>(from start: T, to end: T, by stride: T.Stride) -> StrideTo<T> {
    Builtin.trapIf(stride == 0, "Stride size must not be zero")
    return StrideTo<T>(_start: start, _end: end, _stride: stride)
}

@inline(__always)
public func stride<T: Strideable>(from start: T, through end: T, by stride: T.Stride) -> StrideThrough<T> {
    Builtin.trapIf(stride == 0, "Stride size must not be zero")
    return StrideThrough<T>(_start: start, _end: end, _stride: stride)
}
