// C's types, as they are on 64-bit Linux.

public typealias CBool = Bool
public typealias CChar = Int8
public typealias CChar8 = UInt8
public typealias CChar16 = UInt16
public typealias CChar32 = Unicode.Scalar
public typealias CWideChar = Unicode.Scalar
public typealias CSignedChar = Int8
public typealias CShort = Int16
public typealias CInt = Int32
public typealias CLong = Int
public typealias CLongLong = Int64
public typealias CUnsignedChar = UInt8
public typealias CUnsignedShort = UInt16
public typealias CUnsignedInt = UInt32
public typealias CUnsignedLong = UInt
public typealias CUnsignedLongLong = UInt64
public typealias CFloat = Float
public typealias CDouble = Double

/// A value that can be an argument of a C format string.
public protocol CVarArg {
    var _formatArgument: _FormatArgument { get }
}

/// A `CVarArg` after C's argument promotions.
public enum _FormatArgument {
    case integer(Int64)
    case real(Double)
    case text(String)
}

extension _PrimitiveInteger {
    public var _formatArgument: _FormatArgument { .integer(Builtin.convert(self)) }
}

extension _PrimitiveFloat {
    public var _formatArgument: _FormatArgument { .real(Builtin.convert(self)) }
}

extension _Address {
    public var _formatArgument: _FormatArgument { .integer(Builtin.convert(self)) }
}

extension Bool: CVarArg {
    public var _formatArgument: _FormatArgument { .integer(self ? 1 : 0) }
}
