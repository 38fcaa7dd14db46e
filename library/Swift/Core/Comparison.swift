// Equality and order.

public protocol Equatable {
    static func == (lhs: Self, rhs: Self) -> Bool
}

extension Equatable {
    @_transparent public static func != (lhs: Self, rhs: Self) -> Bool { Builtin.not(lhs == rhs) }
}

@_transparent public func ~= <T: Equatable>(pattern: T, value: T) -> Bool { pattern == value }

public protocol Comparable: Equatable {
    static func < (lhs: Self, rhs: Self) -> Bool
    static func <= (lhs: Self, rhs: Self) -> Bool
    static func >= (lhs: Self, rhs: Self) -> Bool
    static func > (lhs: Self, rhs: Self) -> Bool
}

extension Comparable {
    @_transparent public static func > (lhs: Self, rhs: Self) -> Bool { rhs < lhs }
    @_transparent public static func <= (lhs: Self, rhs: Self) -> Bool { Builtin.not(rhs < lhs) }
    @_transparent public static func >= (lhs: Self, rhs: Self) -> Bool { Builtin.not(lhs < rhs) }
}

/// The first of the two when they are equal.
@inline(__always) public func min<T: Comparable>(_ x: T, _ y: T) -> T { y < x ? y : x }

/// The second of the two when they are equal.
@inline(__always) public func max<T: Comparable>(_ x: T, _ y: T) -> T { y >= x ? y : x }

@inline(__always) public func min<T: Comparable>(_ x: T, _ y: T, _ z: T, _ rest: T...) -> T {
    var least = min(min(x, y), z)
    for value in rest { least = min(least, value) }
    return least
}

@inline(__always) public func max<T: Comparable>(_ x: T, _ y: T, _ z: T, _ rest: T...) -> T {
    var greatest = max(max(x, y), z)
    for value in rest { greatest = max(greatest, value) }
    return greatest
}
