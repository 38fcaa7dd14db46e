// The twelve integer types. Their operations are those of `_PrimitiveInteger`.

@_primitive(i64)
public struct Int: _PrimitiveSignedInteger {
    public typealias IntegerLiteralType = Int
    public typealias Magnitude = UInt
    public typealias Stride = Int
    public typealias Words = _IntegerWords

    @_transparent public init(bitPattern: UInt) { self = Builtin.convert(bitPattern) }
}

@_primitive(u64)
public struct UInt: _PrimitiveUnsignedInteger {
    public typealias IntegerLiteralType = UInt
    public typealias Magnitude = UInt
    public typealias Stride = Int
    public typealias Words = _IntegerWords

    @_transparent public init(bitPattern: Int) { self = Builtin.convert(bitPattern) }
}

@_primitive(i8)
public struct Int8: _PrimitiveSignedInteger {
    public typealias IntegerLiteralType = Int8
    public typealias Magnitude = UInt8
    public typealias Stride = Int
    public typealias Words = _IntegerWords

    @_transparent public init(bitPattern: UInt8) { self = Builtin.convert(bitPattern) }
}

@_primitive(u8)
public struct UInt8: _PrimitiveUnsignedInteger {
    public typealias IntegerLiteralType = UInt8
    public typealias Magnitude = UInt8
    public typealias Stride = Int
    public typealias Words = _IntegerWords

    @_transparent public init(bitPattern: Int8) { self = Builtin.convert(bitPattern) }
}

@_primitive(i16)
public struct Int16: _PrimitiveSignedInteger {
    public typealias IntegerLiteralType = Int16
    public typealias Magnitude = UInt16
    public typealias Stride = Int
    public typealias Words = _IntegerWords

    @_transparent public init(bitPattern: UInt16) { self = Builtin.convert(bitPattern) }
}

@_primitive(u16)
public struct UInt16: _PrimitiveUnsignedInteger {
    public typealias IntegerLiteralType = UInt16
    public typealias Magnitude = UInt16
    public typealias Stride = Int
    public typealias Words = _IntegerWords

    @_transparent public init(bitPattern: Int16) { self = Builtin.convert(bitPattern) }
}

@_primitive(i32)
public struct Int32: _PrimitiveSignedInteger {
    public typealias IntegerLiteralType = Int32
    public typealias Magnitude = UInt32
    public typealias Stride = Int
    public typealias Words = _IntegerWords

    @_transparent public init(bitPattern: UInt32) { self = Builtin.convert(bitPattern) }
}

@_primitive(u32)
public struct UInt32: _PrimitiveUnsignedInteger {
    public typealias IntegerLiteralType = UInt32
    public typealias Magnitude = UInt32
    public typealias Stride = Int
    public typealias Words = _IntegerWords

    @_transparent public init(bitPattern: Int32) { self = Builtin.convert(bitPattern) }
}

@_primitive(i64)
public struct Int64: _PrimitiveSignedInteger {
    public typealias IntegerLiteralType = Int64
    public typealias Magnitude = UInt64
    public typealias Stride = Int
    public typealias Words = _IntegerWords

    @_transparent public init(bitPattern: UInt64) { self = Builtin.convert(bitPattern) }
}

@_primitive(u64)
public struct UInt64: _PrimitiveUnsignedInteger {
    public typealias IntegerLiteralType = UInt64
    public typealias Magnitude = UInt64
    public typealias Stride = Int
    public typealias Words = _IntegerWords

    @_transparent public init(bitPattern: Int64) { self = Builtin.convert(bitPattern) }
}

@_primitive(i128)
public struct Int128: _PrimitiveSignedInteger {
    public typealias IntegerLiteralType = Int128
    public typealias Magnitude = UInt128
    public typealias Stride = Int
    public typealias Words = _IntegerWords

    @_transparent public init(bitPattern: UInt128) { self = Builtin.convert(bitPattern) }
}

@_primitive(u128)
public struct UInt128: _PrimitiveUnsignedInteger {
    public typealias IntegerLiteralType = UInt128
    public typealias Magnitude = UInt128
    public typealias Stride = Int
    public typealias Words = _IntegerWords

    @_transparent public init(bitPattern: Int128) { self = Builtin.convert(bitPattern) }
}
