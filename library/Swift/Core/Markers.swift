// Protocols with no requirements, and the types that the language itself names.

@_marker public protocol Copyable {}
@_marker public protocol Escapable {}
@_marker public protocol BitwiseCopyable {}
@_marker public protocol SendableMetatype {}
@_marker public protocol Sendable {}

public typealias Void = ()
public typealias AnyClass = AnyObject.Type

/// The type with no values: a function that returns it never returns.
public enum Never: Error, Hashable, Comparable, Identifiable {
    public typealias ID = Never

    public var id: Never { self }
    public static func == (lhs: Never, rhs: Never) -> Bool { true }
    public static func < (lhs: Never, rhs: Never) -> Bool { false }
    public func hash(into hasher: inout Hasher) {}
}

@_builtin public func type<T, Metatype>(of value: T) -> Metatype

@_builtin public func withoutActuallyEscaping<ClosureType, ResultType>(
    _ closure: ClosureType, do body: (ClosureType) throws -> ResultType
) rethrows -> ResultType

@_builtin public func withoutActuallyEscaping<ClosureType, ResultType>(
    _ closure: ClosureType, do body: (ClosureType) async throws -> ResultType
) async rethrows -> ResultType

/// What the closure that `withoutActuallyEscaping` lends holds, so that a copy that outlives the call shows.
final class _Loan {}

@_transparent func _beginLoan() -> _Loan { _Loan() }
@_transparent func _keepLoan(_ loan: _Loan) { Builtin.keepAlive(loan) }

@_transparent func _endLoan(_ loan: inout _Loan) {
    if !Builtin.isUnique(&loan) { fatalError("closure argument was escaped in withoutActuallyEscaping block") }
}

/// The position of an enum value's case, on which synthesized conformances are built.
@_transparent public func _caseIndex<T>(_ value: T) -> Int { Builtin.caseIndex(value) }
