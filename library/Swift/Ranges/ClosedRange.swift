// Intervals that include their upper bound.

public struct ClosedRange<Bound: Comparable> {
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

    public var isEmpty: Bool { false }

    public func contains(_ element: Bound) -> Bool { lowerBound <= element && element <= upperBound }

    @_disfavoredOverload
    public func contains(_ other: ClosedRange<Bound>) -> Bool {
        lowerBound <= other.lowerBound && other.upperBound <= upperBound
    }

    public func overlaps(_ other: ClosedRange<Bound>) -> Bool {
        lowerBound <= other.upperBound && other.lowerBound <= upperBound
    }

    public func overlaps(_ other: Range<Bound>) -> Bool { other.overlaps(self) }

    public func clamped(to limits: ClosedRange<Bound>) -> ClosedRange<Bound> {
        ClosedRange<Bound>(
            _unchecked: _clamp(lowerBound, limits.lowerBound, limits.upperBound),
            _clamp(upperBound, limits.lowerBound, limits.upperBound))
    }
}

public typealias CountableClosedRange<Bound: Strideable> = ClosedRange<Bound> where Bound.Stride: SignedInteger

extension ClosedRange: RangeExpression {
    public func relative<C: Collection>(to collection: C) -> Range<Bound> where C.Index == Bound {
        Range<Bound>(_unchecked: lowerBound, collection.index(after: upperBound))
    }
}

extension ClosedRange: Sequence where Bound: Strideable, Bound.Stride: SignedInteger {
    public typealias Element = Bound

    public struct Iterator: IteratorProtocol, Sequence {
        public typealias Element = Bound

        var _current: Bound
        let _last: Bound
        /// Whether `_current` is due even if it equals the end.
        var _isPending: Bool

        /// For a machine integer the end is one past `_last`, wrapping, so `_isPending` is false after the first
        /// element and the loop is a plain counted one. For other types the end is `_last` itself.
        @_transparent
        public mutating func next() -> Bound? {
            let element = _current
            let end = _last._successor(notPast: _last)
            guard Builtin.or(element != end, _isPending) else { return nil }
            _isPending = Builtin.and(end == _last, element < _last)
            _current = element._successor(notPast: _last)
            return element
        }
    }

    @_transparent
    public func makeIterator() -> Iterator { Iterator(_current: lowerBound, _last: upperBound, _isPending: true) }

    public var underestimatedCount: Int { count }

    public func _customContainsEquatableElement(_ element: Bound) -> Bool? {
        lowerBound <= element && element <= upperBound
    }
}

extension ClosedRange: Collection, BidirectionalCollection, RandomAccessCollection
where Bound: Strideable, Bound.Stride: SignedInteger {
    public typealias Indices = DefaultIndices<ClosedRange<Bound>>
    public typealias SubSequence = Slice<ClosedRange<Bound>>

    public enum Index: Comparable {
        case pastEnd
        case inRange(Bound)

        public static func == (a: Index, b: Index) -> Bool {
            guard case .inRange(let left) = a else {
                if case .pastEnd = b { return true }
                return false
            }
            guard case .inRange(let right) = b else { return false }
            return left == right
        }

        public static func < (a: Index, b: Index) -> Bool {
            guard case .inRange(let left) = a else { return false }
            guard case .inRange(let right) = b else { return true }
            return left < right
        }
    }

    public init(_ other: Range<Bound>) {
        Builtin.trapIf(other.isEmpty, "Can't form an empty closed range")
        self.init(_unchecked: other.lowerBound, other.upperBound.advanced(by: -1))
    }

    public var startIndex: Index { Index.inRange(lowerBound) }
    public var endIndex: Index { Index.pastEnd }
    public var count: Int { Int(lowerBound.distance(to: upperBound)) + 1 }

    public subscript(position: Index) -> Bound {
        if case .inRange(let element) = position { return element }
        Builtin.trapIf(true, "Index out of range")
        Builtin.unreachable()
    }

    public func index(after i: Index) -> Index {
        let element = self[i]
        return element == upperBound ? Index.pastEnd : Index.inRange(element._successor(notPast: upperBound))
    }

    public func index(before i: Index) -> Index {
        guard case .inRange(let element) = i else { return Index.inRange(upperBound) }
        Builtin.trapIf(element <= lowerBound, "Incrementing past start index")
        return Index.inRange(element.advanced(by: -1))
    }

    public func index(_ i: Index, offsetBy distance: Int) -> Index {
        let offset = _offset(of: i) + distance
        Builtin.trapIf(offset < 0, "Advancing past start index")
        Builtin.trapIf(offset > count, "Advancing past end index")
        return offset == count ? Index.pastEnd : Index.inRange(lowerBound.advanced(by: Bound.Stride(offset)))
    }

    public func distance(from start: Index, to end: Index) -> Int { _offset(of: end) - _offset(of: start) }

    func _offset(of position: Index) -> Int {
        guard case .inRange(let element) = position else { return count }
        return Int(lowerBound.distance(to: element))
    }

    @_disfavoredOverload
    public func contains(_ other: Range<Bound>) -> Bool { other.isEmpty || contains(ClosedRange<Bound>(other)) }
}

extension ClosedRange.Index: Hashable where Bound: Strideable, Bound.Stride: SignedInteger, Bound: Hashable {
    public func hash(into hasher: inout Hasher) {
        if case .inRange(let element) = self { hasher.combine(element) }
    }
}

extension ClosedRange: Equatable {
    public static func == (a: ClosedRange<Bound>, b: ClosedRange<Bound>) -> Bool {
        a.lowerBound == b.lowerBound && a.upperBound == b.upperBound
    }
}

extension ClosedRange: Hashable where Bound: Hashable {
    public func hash(into hasher: inout Hasher) {
        hasher.combine(lowerBound)
        hasher.combine(upperBound)
    }
}

extension ClosedRange: CustomStringConvertible, CustomDebugStringConvertible {
    public var description: String { "\(lowerBound)...\(upperBound)" }

    public var debugDescription: String {
        "ClosedRange(\(String(reflecting: lowerBound))...\(String(reflecting: upperBound)))"
    }
}

extension ClosedRange: Sendable where Bound: Sendable {}
