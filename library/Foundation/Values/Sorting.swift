// Orders as values.

public enum SortOrder: Hashable, Codable, Sendable {
    case forward, reverse
}

public protocol SortComparator<Compared> {
    associatedtype Compared

    var order: SortOrder { get set }
    func compare(_ lhs: Compared, _ rhs: Compared) -> ComparisonResult
}

public struct KeyPathComparator<Compared>: SortComparator {
    public var order: SortOrder
    private let compareForward: (Compared, Compared) -> ComparisonResult

    public init<Value: Comparable>(_ keyPath: KeyPath<Compared, Value>, order: SortOrder = .forward) {
        self.order = order
        compareForward = { Foundation.order(of: $0[keyPath: keyPath], $1[keyPath: keyPath]) }
    }

    /// `nil` comes first.
    public init<Value: Comparable>(_ keyPath: KeyPath<Compared, Value?>, order: SortOrder = .forward) {
        self.order = order
        compareForward = { left, right in
            let (a, b) = (left[keyPath: keyPath], right[keyPath: keyPath])
            guard let a, let b else { return Foundation.order(of: a == nil ? 0 : 1, b == nil ? 0 : 1) }
            return Foundation.order(of: a, b)
        }
    }

    public init<Inner: SortComparator>(
        _ keyPath: KeyPath<Compared, Inner.Compared>, comparator: Inner, order: SortOrder = .forward
    ) {
        self.order = order
        compareForward = { comparator.compare($0[keyPath: keyPath], $1[keyPath: keyPath]) }
    }

    public func compare(_ lhs: Compared, _ rhs: Compared) -> ComparisonResult {
        order == .forward ? compareForward(lhs, rhs) : compareForward(rhs, lhs)
    }
}

public typealias SortDescriptor = KeyPathComparator

public struct ComparableComparator<Compared: Comparable>: SortComparator, Hashable, Sendable {
    public var order: SortOrder

    public init(order: SortOrder = .forward) { self.order = order }

    public func compare(_ lhs: Compared, _ rhs: Compared) -> ComparisonResult {
        order == .forward ? Foundation.order(of: lhs, rhs) : Foundation.order(of: rhs, lhs)
    }
}

extension Sequence {
    public func sorted<Comparator: SortComparator>(using comparator: Comparator) -> [Element]
    where Comparator.Compared == Element {
        sorted(using: [comparator])
    }

    /// Each comparator breaks the ties of those before it.
    public func sorted<Comparator: SortComparator>(using comparators: [Comparator]) -> [Element]
    where Comparator.Compared == Element {
        sorted { left, right in
            comparators.lazy.map { $0.compare(left, right) }.first { $0 != .orderedSame } == .orderedAscending
        }
    }
}

extension Array {
    public mutating func sort<Comparator: SortComparator>(using comparator: Comparator)
    where Comparator.Compared == Element {
        self = sorted(using: comparator)
    }

    public mutating func sort<Comparator: SortComparator>(using comparators: [Comparator])
    where Comparator.Compared == Element {
        self = sorted(using: comparators)
    }
}
