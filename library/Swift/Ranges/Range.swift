// Half-open intervals.

public struct Range<Bound: Comparable> {
    public let lowerBound: Bound
    public let upperBound: Bound

    @_transparent
    package init(_unchecked lower: Bound, _ upper: Bound) {
        lowerBound = lower
        upperBound = upper
    }

    public init(uncheckedBounds bounds: (lower: Bound, upper: Bound)) {
        lowerBound = bounds.lower
        upperBound = bounds.upper
    }

    public var isEmpty: Bool { lowerBound == upperBound }

    public func contains(_ element: Bound) -> Bool { lowerBound <= element && element < upperBound }

    @_disfavoredOverload
    public func contains(_ other: Range<Bound>) -> Bool {
        other.isEmpty || (lowerBound <= other.lowerBound && other.upperBound <= upperBound)
    }

    @_disfavoredOverload
    public func contains(_ other: ClosedRange<Bound>) -> Bool {
        lowerBound <= other.lowerBound && other.upperBound < upperBound
    }

    public func overlaps(_ other: Range<Bound>) -> Bool {
        !isEmpty && !other.isEmpty && lowerBound < other.upperBound && other.lowerBound < upperBound
    }

    public func overlaps(_ other: ClosedRange<Bound>) -> Bool {
        !isEmpty && lowerBound <= other.upperBound && other.lowerBound < upperBound
    }

    public func clamped(to limits: Range<Bound>) -> Range<Bound> {
        Range<Bound>(
            _unchecked: _clamp(lowerBound, limits.lowerBound, limits.upperBound),
            _clamp(upperBound, limits.lowerBound, limits.upperBound))
    }
}

func _clamp<T: Comparable>(_ value: T, _ least: T, _ greatest: T) -> T {
    value < least ? least : greatest < value ? greatest : value
}

public typealias CountableRange<Bound: Strideable> = Range<Bound> where Bound.Stride: SignedInteger

extension Range: RangeExpression {
    public func relative<C: Collection>(to collection: C) -> Range<Bound> where C.Index == Bound { self }
}

extension Range: Sequence where Bound: Strideable, Bound.Stride: SignedInteger {
    public typealias Element = Bound
    public typealias Iterator = IndexingIterator<Range<Bound>>

    @_transparent
    public func makeIterator() -> IndexingIterator<Range<Bound>> {
        IndexingIterator<Range<Bound>>(_elements: self, _position: lowerBound)
    }

    public var underestimatedCount: Int { count }

    public func _customContainsEquatableElement(_ element: Bound) -> Bool? {
        lowerBound <= element && element < upperBound
    }
}

extension Range: Collection, BidirectionalCollection, RandomAccessCollection
where Bound: Strideable, Bound.Stride: SignedInteger {
    public typealias Index = Bound
    public typealias Indices = Range<Bound>
    public typealias SubSequence = Range<Bound>

    public init(_ other: ClosedRange<Bound>) {
        self.init(_unchecked: other.lowerBound, other.upperBound.advanced(by: 1))
    }

    @_transparent public var startIndex: Bound { lowerBound }
    @_transparent public var endIndex: Bound { upperBound }
    public var indices: Range<Bound> { self }

    public subscript(position: Bound) -> Bound {
        Builtin.trapIf(position < lowerBound || position >= upperBound, "Index out of range")
        return position
    }

    public subscript(bounds: Range<Bound>) -> Range<Bound> { bounds }

    public func index(after i: Bound) -> Bound {
        Builtin.trapIf(i < lowerBound || i >= upperBound, "Index out of bounds")
        return i._successor(notPast: upperBound)
    }

    public func index(before i: Bound) -> Bound {
        Builtin.trapIf(i <= lowerBound || i > upperBound, "Index out of bounds")
        return i.advanced(by: -1)
    }

    public func index(_ i: Bound, offsetBy distance: Int) -> Bound {
        let result = i.advanced(by: Bound.Stride(distance))
        Builtin.trapIf(result < lowerBound || result > upperBound, "Index out of bounds")
        return result
    }

    public func distance(from start: Bound, to end: Bound) -> Int { Int(start.distance(to: end)) }

    @_transparent
    public func _next(_ position: inout Bound) -> Bound? {
        let element = position
        guard element < upperBound else { return nil }
        position = element._successor(notPast: upperBound)
        return element
    }
}

extension Range: Equatable {
    public static func == (a: Range<Bound>, b: Range<Bound>) -> Bool {
        a.lowerBound == b.lowerBound && a.upperBound == b.upperBound
    }
}

extension Range: Hashable where Bound: Hashable {
    public func hash(into hasher: inout Hasher) {
        hasher.combine(lowerBound)
        hasher.combine(upperBound)
    }
}

extension Range: CustomStringConvertible, CustomDebugStringConvertible {
    public var description: String { "\(lowerBound)..<\(upperBound)" }
    public var debugDescription: String {
        "Range(\(String(reflecting: lowerBound))..<\(String(reflecting: upperBound)))"
    }
}

extension Range: Sendable where Bound: Sendable {}
