// A value that may be absent.

public enum Optional<Wrapped>: ExpressibleByNilLiteral {
    case none
    case some(Wrapped)

    @_transparent public init(_ value: Wrapped) { self = .some(value) }
    @_transparent public init(nilLiteral: ()) { self = .none }

    @inline(__always) public func map<U>(_ transform: (Wrapped) throws -> U) rethrows -> U? {
        guard let value = self else { return .none }
        return .some(try transform(value))
    }

    @inline(__always) public func flatMap<U>(_ transform: (Wrapped) throws -> U?) rethrows -> U? {
        guard let value = self else { return .none }
        return try transform(value)
    }

    /// The value, leaving `nil` in its place.
    public mutating func take() -> Wrapped? { exchange(&self, with: Optional<Wrapped>.none) }

    @_transparent public var unsafelyUnwrapped: Wrapped {
        if let value = self { return value }
        Builtin.trapIf(Builtin.isDebugBuild(), "unsafelyUnwrapped of nil optional")
        Builtin.unreachable()
    }

    @_transparent var _isNil: Bool {
        switch self {
        case .none: return true
        case .some: return false
        }
    }
}

extension Optional: Sendable where Wrapped: Sendable {}

extension Optional: CustomDebugStringConvertible {
    public var debugDescription: String {
        guard let value = self else { return "nil" }
        return "Optional(" + String(reflecting: value) + ")"
    }
}

extension Optional: Equatable where Wrapped: Equatable {
    @inline(__always) public static func == (lhs: Wrapped?, rhs: Wrapped?) -> Bool {
        guard let left = lhs else { return rhs._isNil }
        guard let right = rhs else { return false }
        return left == right
    }
}

extension Optional: Hashable where Wrapped: Hashable {
    public func hash(into hasher: inout Hasher) {
        hasher._combine(_isNil ? 0 : 1, byteCount: 1)
        if let value = self { value.hash(into: &hasher) }
    }
}

/// The type of the `nil` in `value == nil`, which works whether or not the value is Equatable.
public struct _OptionalNilComparisonType: ExpressibleByNilLiteral {
    @_transparent public init(nilLiteral: ()) {}
}

extension Optional {
    @_transparent public static func ~= (lhs: _OptionalNilComparisonType, rhs: Wrapped?) -> Bool { rhs._isNil }
    @_transparent public static func == (lhs: Wrapped?, rhs: _OptionalNilComparisonType) -> Bool { lhs._isNil }
    @_transparent public static func != (lhs: Wrapped?, rhs: _OptionalNilComparisonType) -> Bool { !lhs._isNil }
    @_transparent public static func == (lhs: _OptionalNilComparisonType, rhs: Wrapped?) -> Bool { rhs._isNil }
    @_transparent public static func != (lhs: _OptionalNilComparisonType, rhs: Wrapped?) -> Bool { !rhs._isNil }
}

@_transparent public func ?? <T>(optional: consuming T?, defaultValue: @autoclosure () throws -> T) rethrows -> T {
    if let value = optional { return value }
    return try defaultValue()
}

@_transparent public func ?? <T>(optional: consuming T?, defaultValue: @autoclosure () throws -> T?) rethrows -> T? {
    if let value = optional { return .some(value) }
    return try defaultValue()
}
