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

/// A position in a stride.
struct _Strider<Element: Strideable> {
    let start: Element
    let end: Element
    let stride: Element.Stride
    let includesEnd: Bool
    /// For `Int` the number of elements, which makes the loop a counted one with no check for overflow.
    let count: UInt
    var current: Element
    var index: UInt = 0
    var didOverflow = false

    @inline(__always)
    init(_ start: Element, _ end: Element, _ stride: Element.Stride, includesEnd: Bool) {
        Builtin.trapIf(stride == 0, "Stride size must not be zero")
        self.start = start
        self.end = end
        self.stride = stride
        self.includesEnd = includesEnd
        current = start
        if Builtin.isSameType(Element.self, Int.self) {
            count = _strideCount(Builtin.bitCast(start), Builtin.bitCast(end), Builtin.bitCast(stride), includesEnd)
        } else {
            count = 0
        }
    }

    @inline(__always)
    mutating func next() -> Element? {
        let element = current
        if Builtin.isSameType(Element.self, Int.self) {
            guard index < count else { return nil }
            index &+= 1
            let following: Int = Builtin.add(Builtin.bitCast(element), Builtin.bitCast(stride))
            current = Builtin.bitCast(following)
        } else {
            guard !didOverflow, (stride > 0 ? element < end : element > end) || (includesEnd && element == end) else {
                return nil
            }
            index &+= 1
            (current, didOverflow) = element._step(Builtin.convert(index), from: start, by: stride)
        }
        return element
    }
}

/// A stride over all 2^64 values counts one too few, which no program lives to see.
@inline(__always)
private func _strideCount(_ start: Int, _ end: Int, _ stride: Int, _ includesEnd: Bool) -> UInt {
    let low = stride > 0 ? start : end
    let high = stride > 0 ? end : start
    guard includesEnd ? low <= high : low < high else { return 0 }
    let span: UInt = Builtin.convert(high &- low &- (includesEnd ? 0 : 1))
    let steps = Builtin.divide(span, stride.magnitude)
    return steps == UInt.max ? steps : steps &+ 1
}

public struct StrideToIterator<Element: Strideable>: IteratorProtocol {
    var _strider: _Strider<Element>

    @inline(__always)
    public mutating func next() -> Element? { _strider.next() }
}

public struct StrideTo<Element: Strideable>: Sequence {
    public typealias Iterator = StrideToIterator<Element>

    let _strider: _Strider<Element>

    public var underestimatedCount: Int { Int(clamping: _strider.count) }

    @inline(__always)
    public func makeIterator() -> StrideToIterator<Element> { StrideToIterator<Element>(_strider: _strider) }
}

@inline(__always)
public func stride<T: Strideable>(from start: T, to end: T, by stride: T.Stride) -> StrideTo<T> {
    StrideTo<T>(_strider: _Strider<T>(start, end, stride, includesEnd: false))
}

public struct StrideThroughIterator<Element: Strideable>: IteratorProtocol {
    var _strider: _Strider<Element>

    @inline(__always)
    public mutating func next() -> Element? { _strider.next() }
}

public struct StrideThrough<Element: Strideable>: Sequence {
    public typealias Iterator = StrideThroughIterator<Element>

    let _strider: _Strider<Element>

    public var underestimatedCount: Int { Int(clamping: _strider.count) }

    @inline(__always)
    public func makeIterator() -> StrideThroughIterator<Element> { StrideThroughIterator<Element>(_strider: _strider) }
}

@inline(__always)
public func stride<T: Strideable>(from start: T, through end: T, by stride: T.Stride) -> StrideThrough<T> {
    StrideThrough<T>(_strider: _Strider<T>(start, end, stride, includesEnd: true))
}
