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

@_primitive(f16)
public struct Float16: _PrimitiveFloat {
    public typealias IntegerLiteralType = Int64
    public typealias FloatLiteralType = Float16
    public typealias Magnitude = Float16
    public typealias Stride = Float16
    public typealias Exponent = Int
    public typealias RawExponent = UInt
    public typealias RawSignificand = UInt16

    @_transparent public static var significandBitCount: Int { 10 }
    @_transparent public static var pi: Float16 { Float16(bitPattern: 0x4248) }

    /// Prints the Double nearest to the decimal with the fewest places that identifies this value.
    public func _format(into buffer: UnsafeMutablePointer<UInt8>) -> Int {
        let exact = Double(self)
        var scale: Double = 1
        while isFinite {
            let nearest: Double = (exact * scale).rounded(.toNearestOrEven)
            if Float16(nearest / scale) == self { return (nearest / scale)._format(into: buffer) }
            // At a power of two there is more room on the side away from zero.
            let farther: Double = (exact * scale).rounded(.awayFromZero)
            if Float16(farther / scale) == self { return (farther / scale)._format(into: buffer) }
            scale *= 10
        }
        return exact._format(into: buffer)
    }

    public static func _parse(_ bytes: UnsafePointer<UInt8>, _ count: Int, into result: inout Float16) -> Bool {
        var wide: Double = 0
        let isNumber = Double._parse(bytes, count, into: &wide)
        result = Float16(wide)
        return isNumber
    }
}

/// The implicit conversion between `Double` and `CGFloat`.
@_transparent func _convertFloat<Source, Target>(_ value: Source) -> Target { Builtin.convert(value) }
