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
public typealias CFloat16 = Float16
public typealias CFloat = Float
public typealias CDouble = Double
