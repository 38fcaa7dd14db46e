// The floating-point types. Their operations are those of `_PrimitiveFloat`.

public typealias Float32 = Float
public typealias Float64 = Double

@_primitive(f64)
public struct Double: _PrimitiveFloat {
    public typealias IntegerLiteralType = Int64
    public typealias FloatLiteralType = Double
    public typealias Magnitude = Double
    public typealias Stride = Double
    public typealias Exponent = Int
    public typealias RawExponent = UInt
    public typealias RawSignificand = UInt64

    @_transparent public static var significandBitCount: Int { 52 }
    @_transparent public static var pi: Double { Double(bitPattern: 0x4009_21FB_5444_2D18) }

    public func _format(into buffer: UnsafeMutablePointer<UInt8>) -> Int {
        _formatDouble(self, UnsafeMutableRawPointer(buffer))
    }

    public static func _parse(_ bytes: UnsafePointer<UInt8>, _ count: Int, into result: inout Double) -> Bool {
        _parseDouble(UnsafeRawPointer(bytes), count, Builtin.address(&result))
    }
}

@_primitive(f32)
public struct Float: _PrimitiveFloat {
    public typealias IntegerLiteralType = Int64
    public typealias FloatLiteralType = Float
    public typealias Magnitude = Float
    public typealias Stride = Float
    public typealias Exponent = Int
    public typealias RawExponent = UInt
    public typealias RawSignificand = UInt32

    @_transparent public static var significandBitCount: Int { 23 }
    /// Rounded toward zero, so that it stays in the second quadrant.
    @_transparent public static var pi: Float { Float(bitPattern: 0x4049_0FDA) }

    public func _format(into buffer: UnsafeMutablePointer<UInt8>) -> Int {
        _formatFloat(self, UnsafeMutableRawPointer(buffer))
    }

    public static func _parse(_ bytes: UnsafePointer<UInt8>, _ count: Int, into result: inout Float) -> Bool {
        _parseFloat(UnsafeRawPointer(bytes), count, Builtin.address(&result))
    }
}
