// The limits of C's integer types, and their arithmetic.

public var INT_MIN: Int32 { Int32.min }
public var INT_MAX: Int32 { Int32.max }
public var LONG_MIN: Int { Int.min }
public var LONG_MAX: Int { Int.max }
public var INT8_MIN: Int32 { Int32(Int8.min) }
public var INT8_MAX: Int32 { Int32(Int8.max) }
public var INT16_MIN: Int32 { Int32(Int16.min) }
public var INT16_MAX: Int32 { Int32(Int16.max) }
public var INT32_MIN: Int32 { Int32.min }
public var INT32_MAX: Int32 { Int32.max }
public var INT64_MIN: Int64 { Int64.min }
public var INT64_MAX: Int64 { Int64.max }
public var UINT8_MAX: Int32 { Int32(UInt8.max) }
public var UINT16_MAX: Int32 { Int32(UInt16.max) }
public var UINT32_MAX: UInt32 { UInt32.max }
public var UINT64_MAX: UInt64 { UInt64.max }

public struct div_t {
    public var quot: Int32
    public var rem: Int32
}

public func div(_ dividend: Int32, _ divisor: Int32) -> div_t {
    div_t(quot: dividend / divisor, rem: dividend % divisor)
}
public func labs(_ x: Int) -> Int { Int(truncatingIfNeeded: x.magnitude) }
