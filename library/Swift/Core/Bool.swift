// Truth values and the logical operators.

@_primitive(bool)
public struct Bool: _ExpressibleByBuiltinBooleanLiteral, ExpressibleByBooleanLiteral, Sendable, BitwiseCopyable {
    public typealias BooleanLiteralType = Bool

    @_transparent public init() { self = false }
    @_transparent public init(_ value: Bool) { self = value }
    @_transparent public init(booleanLiteral value: Bool) { self = value }

    @_transparent public mutating func toggle() { self = Builtin.not(self) }
    @_transparent public static prefix func ! (value: Bool) -> Bool { Builtin.not(value) }

    @_transparent public static func && (lhs: Bool, rhs: @autoclosure () throws -> Bool) rethrows -> Bool {
        if lhs { return try rhs() }
        return false
    }

    @_transparent public static func || (lhs: Bool, rhs: @autoclosure () throws -> Bool) rethrows -> Bool {
        if lhs { return true }
        return try rhs()
    }
}

extension Bool: Hashable {
    @_transparent public static func == (lhs: Bool, rhs: Bool) -> Bool { Builtin.equal(lhs, rhs) }

    public func hash(into hasher: inout Hasher) { hasher._combine(Builtin.convert(self), byteCount: 1) }
}

extension Bool: LosslessStringConvertible {
    public var description: String { self ? "true" : "false" }

    public init?(_ description: String) {
        if description == "true" {
            self = true
        } else if description == "false" {
            self = false
        } else {
            return nil
        }
    }
}

@_transparent public func _fastPath(_ condition: Bool) -> Bool { Builtin.expect(condition, true) }
@_transparent public func _slowPath(_ condition: Bool) -> Bool { Builtin.expect(condition, false) }
