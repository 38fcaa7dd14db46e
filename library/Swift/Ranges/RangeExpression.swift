// The range operators, and ranges that lack a bound.

public protocol RangeExpression<Bound> {
    associatedtype Bound: Comparable

    func relative<C: Collection>(to collection: C) -> Range<Bound> where C.Index == Bound
    func contains(_ element: Bound) -> Bool
}

extension RangeExpression {
    public static func ~= (pattern: Self, value: Bound) -> Bool { pattern.contains(value) }
}

extension Comparable {
    @_transparent
    public static func ..< (minimum: Self, maximum: Self) -> Range<Self> {
        Builtin.trapIf(!(minimum <= maximum), "Range requires lowerBound <= upperBound")
        return Range<Self>(_unchecked: minimum, maximum)
    }

    @_transparent
    public static func ... (minimum: Self, maximum: Self) -> ClosedRange<Self> {
        Builtin.trapIf(!(minimum <= maximum), "Range requires lowerBound <= upperBound")
        return ClosedRange<Self>(_unchecked: minimum, maximum)
    }

    public static prefix func ..< (maximum: Self) -> PartialRangeUpTo<Self> { PartialRangeUpTo<Self>(maximum) }
    public static prefix func ... (maximum: Self) -> PartialRangeThrough<Self> { PartialRangeThrough<Self>(maximum) }
    public static postfix func ... (minimum: Self) -> PartialRangeFrom<Self> { PartialRangeFrom<Self>(minimum) }
}

public struct PartialRangeUpTo<Bound: Comparable>: RangeExpression {
    public let upperBound: Bound

    public init(_ upperBound: Bound) { self.upperBound = upperBound }

    public func relative<C: Collection>(to collection: C) -> Range<Bound> where C.Index == Bound {
        collection.startIndex..<upperBound
    }

    public func contains(_ value: Bound) -> Bool { value < upperBound }
}

public struct PartialRangeThrough<Bound: Comparable>: RangeExpression {
    public let upperBound: Bound

    public init(_ upperBound: Bound) { self.upperBound = upperBound }

    public func relative<C: Collection>(to collection: C) -> Range<Bound> where C.Index == Bound {
        collection.startIndex..<collection.index(after: upperBound)
    }

    public func contains(_ value: Bound) -> Bool { value <= upperBound }
}

public struct PartialRangeFrom<Bound: Comparable>: RangeExpression {
    public let lowerBound: Bound

    public init(_ lowerBound: Bound) { self.lowerBound = lowerBound }

    public func relative<C: Collection>(to collection: C) -> Range<Bound> where C.Index == Bound {
        lowerBound..<collection.endIndex
    }

    public func contains(_ element: Bound) -> Bool { lowerBound <= element }
}

public typealias CountablePartialRangeFrom<Bound: Strideable> = PartialRangeFrom<Bound>
where Bound.Stride: SignedInteger

extension PartialRangeFrom: Sequence where Bound: Strideable, Bound.Stride: SignedInteger {
    public typealias Element = Bound

    public struct Iterator: IteratorProtocol {
        public typealias Element = Bound

        var _current: Bound

        public mutating func next() -> Bound? {
            let element = _current
            _current = element.advanced(by: 1)
            return element
        }
    }

    public func makeIterator() -> Iterator { Iterator(_current: lowerBound) }
}

/// Lets `...` stand alone in a subscript, where it names this operator function.
public enum UnboundedRange_ {
    public static postfix func ... (_: UnboundedRange_) {}
}

public typealias UnboundedRange = (UnboundedRange_) -> Void
