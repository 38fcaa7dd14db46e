// Sets of indices, and paths of them.

public struct IndexSet: SetAlgebra, BidirectionalCollection, Hashable, CustomStringConvertible, Sendable {
    public typealias Element = Int
    public typealias ArrayLiteralElement = Int
    public typealias RangeView = RangeSet<Int>.Ranges

    /// An integer in one of the set's runs, or the end of the last.
    public struct Index: Comparable, Sendable {
        let run: Int
        let value: Int

        public static func < (lhs: Index, rhs: Index) -> Bool { lhs.value < rhs.value }
    }

    var runs = RangeSet<Int>()

    init(runs: RangeSet<Int>) { self.runs = runs }
    public init() {}
    public init(integer: Int) { insert(integer) }
    public init<R: RangeExpression>(integersIn range: R) where R.Bound == Int { insert(integersIn: range) }

    public var rangeView: RangeView { runs.ranges }
    public var isEmpty: Bool { runs.isEmpty }
    public var count: Int { rangeView.reduce(0) { $0 + $1.count } }
    public var description: String { "\(count) indexes" }

    public var startIndex: Index { Index(run: 0, value: rangeView.first?.lowerBound ?? 0) }
    public var endIndex: Index { Index(run: Swift.max(rangeView.count - 1, 0), value: rangeView.last?.upperBound ?? 0) }
    public subscript(position: Index) -> Int { position.value }

    public func index(after i: Index) -> Index {
        let leavesRun = i.value + 1 == rangeView[i.run].upperBound && i.run + 1 < rangeView.count
        return leavesRun
            ? Index(run: i.run + 1, value: rangeView[i.run + 1].lowerBound) : Index(run: i.run, value: i.value + 1)
    }

    public func index(before i: Index) -> Index {
        if i.value > rangeView[i.run].lowerBound { return Index(run: i.run, value: i.value - 1) }
        return Index(run: i.run - 1, value: rangeView[i.run - 1].upperBound - 1)
    }

    public func contains(_ integer: Int) -> Bool { runs.contains(integer) }
    public func contains<R: RangeExpression>(integersIn range: R) -> Bool where R.Bound == Int {
        isSuperset(of: IndexSet(integersIn: range))
    }
    public func integerGreaterThan(_ integer: Int) -> Int? {
        intersection(IndexSet(integersIn: (integer + 1)...)).first
    }
    public func integerLessThan(_ integer: Int) -> Int? { intersection(IndexSet(integersIn: ..<integer)).last }

    public func integerGreaterThanOrEqualTo(_ integer: Int) -> Int? {
        contains(integer) ? integer : integerGreaterThan(integer)
    }
    public func integerLessThanOrEqualTo(_ integer: Int) -> Int? {
        contains(integer) ? integer : integerLessThan(integer)
    }
    public func contains(integersIn other: IndexSet) -> Bool { isSuperset(of: other) }
    public func count<R: RangeExpression>(in range: R) -> Int where R.Bound == Int {
        intersection(IndexSet(integersIn: range)).count
    }
    public func intersects<R: RangeExpression>(integersIn range: R) -> Bool where R.Bound == Int {
        count(in: range) > 0
    }
    public func rangeView<R: RangeExpression>(of range: R) -> RangeView where R.Bound == Int {
        intersection(IndexSet(integersIn: range)).rangeView
    }
    public func filteredIndexSet(includeInteger: (Int) throws -> Bool) rethrows -> IndexSet {
        IndexSet(try filter(includeInteger))
    }

    /// Shifting down removes the integers that are run over.
    public mutating func shift(startingAt integer: Int, by delta: Int) {
        let moved = rangeView(of: integer...)
        remove(integersIn: Swift.max(0, integer + Swift.min(delta, 0))...)
        for run in moved where run.upperBound + delta > 0 {
            insert(integersIn: Swift.max(0, run.lowerBound + delta)..<run.upperBound + delta)
        }
    }

    public mutating func insert<R: RangeExpression>(integersIn range: R) where R.Bound == Int {
        runs.insert(contentsOf: range.relative(to: 0..<Int.max))
    }

    public mutating func remove<R: RangeExpression>(integersIn range: R) where R.Bound == Int {
        runs.remove(contentsOf: range.relative(to: 0..<Int.max))
    }

    @discardableResult
    public mutating func insert(_ integer: Int) -> (inserted: Bool, memberAfterInsert: Int) {
        defer { insert(integersIn: integer...integer) }
        return (!contains(integer), integer)
    }

    @discardableResult
    public mutating func remove(_ integer: Int) -> Int? {
        defer { remove(integersIn: integer...integer) }
        return contains(integer) ? integer : nil
    }

    @discardableResult public mutating func update(with integer: Int) -> Int? {
        insert(integer).inserted ? nil : integer
    }
    public mutating func removeAll() { runs = RangeSet<Int>() }

    public func union(_ other: IndexSet) -> IndexSet { IndexSet(runs: runs.union(other.runs)) }
    public func intersection(_ other: IndexSet) -> IndexSet { IndexSet(runs: runs.intersection(other.runs)) }
    public func symmetricDifference(_ other: IndexSet) -> IndexSet {
        IndexSet(runs: runs.symmetricDifference(other.runs))
    }
    public mutating func formUnion(_ other: IndexSet) { self = union(other) }
    public mutating func formIntersection(_ other: IndexSet) { self = intersection(other) }
    public mutating func formSymmetricDifference(_ other: IndexSet) { self = symmetricDifference(other) }
}

public struct IndexPath: RandomAccessCollection, MutableCollection, ExpressibleByArrayLiteral, Hashable, Comparable,
    Sendable
{
    public typealias Element = Int
    public typealias Index = Int

    private var steps: [Int]

    public init() { steps = [] }
    public init(index: Int) { steps = [index] }
    public init(arrayLiteral indexes: Int...) { steps = indexes }
    public init<S: Sequence>(indexes: S) where S.Element == Int { steps = [Int](indexes) }

    public var startIndex: Int { 0 }
    public var endIndex: Int { steps.count }

    public subscript(position: Int) -> Int {
        get { steps[position] }
        set { steps[position] = newValue }
    }

    public mutating func append(_ index: Int) { steps.append(index) }
    public mutating func append(_ other: IndexPath) { steps += other.steps }
    public mutating func append(_ other: [Int]) { steps += other }
    public func appending(_ other: [Int]) -> IndexPath { IndexPath(indexes: steps + other) }
    public func compare(_ other: IndexPath) -> ComparisonResult { order(of: self, other) }
    public func appending(_ index: Int) -> IndexPath { IndexPath(indexes: steps + [index]) }
    public func appending(_ other: IndexPath) -> IndexPath { IndexPath(indexes: steps + other.steps) }
    public func dropLast() -> IndexPath { IndexPath(indexes: steps.dropLast()) }

    public static func + (lhs: IndexPath, rhs: IndexPath) -> IndexPath { lhs.appending(rhs) }
    public static func += (lhs: inout IndexPath, rhs: IndexPath) { lhs.append(rhs) }
    public static func < (lhs: IndexPath, rhs: IndexPath) -> Bool { lhs.steps.lexicographicallyPrecedes(rhs.steps) }
}

extension IndexPath: CustomStringConvertible, Codable {
    private struct Record: Codable { let indexes: [Int] }

    public var description: String { steps.description }
    public func encode(to encoder: any Encoder) throws { try Record(indexes: steps).encode(to: encoder) }
    public init(from decoder: any Decoder) throws { steps = try Record(from: decoder).indexes }
}

extension IndexSet: Codable {
    private struct Record: Codable {
        struct Run: Codable { let location, length: Int }

        let indexes: [Run]
    }

    public func encode(to encoder: any Encoder) throws {
        try Record(indexes: rangeView.map { .init(location: $0.lowerBound, length: $0.count) }).encode(to: encoder)
    }

    public init(from decoder: any Decoder) throws {
        for run in try Record(from: decoder).indexes {
            insert(integersIn: run.location..<Swift.max(run.location, run.location &+ run.length))
        }
    }
}
