// A Double under another name. The compiler converts between the two where one is expected.

@_primitive(f64)
public struct CGFloat: _PrimitiveFloat, Codable {
    public typealias IntegerLiteralType = Int64
    public typealias FloatLiteralType = CGFloat
    public typealias Magnitude = CGFloat
    public typealias Stride = CGFloat
    public typealias Exponent = Int
    public typealias RawExponent = UInt
    public typealias RawSignificand = UInt64
    public typealias NativeType = Double

    @_transparent public var native: Double { Builtin.bitCast(self) }
    @_transparent public static var significandBitCount: Int { 52 }
    @_transparent public static var pi: CGFloat { CGFloat(Double.pi) }

    public func _format(into buffer: UnsafeMutablePointer<UInt8>) -> Int { native._format(into: buffer) }

    public static func _parse(_ bytes: UnsafePointer<UInt8>, _ count: Int, into result: inout CGFloat) -> Bool {
        var value = 0.0
        defer { result = CGFloat(value) }
        return Double._parse(bytes, count, into: &value)
    }

    public func encode(to encoder: any Encoder) throws { try native.encode(to: encoder) }
    public init(from decoder: any Decoder) throws { self.init(try Double(from: decoder)) }
}

@_disfavoredOverload public func sin(_ x: CGFloat) -> CGFloat { CGFloat(sin(x.native)) }
@_disfavoredOverload public func cos(_ x: CGFloat) -> CGFloat { CGFloat(cos(x.native)) }
@_disfavoredOverload public func tan(_ x: CGFloat) -> CGFloat { CGFloat(tan(x.native)) }
@_disfavoredOverload public func asin(_ x: CGFloat) -> CGFloat { CGFloat(asin(x.native)) }
@_disfavoredOverload public func acos(_ x: CGFloat) -> CGFloat { CGFloat(acos(x.native)) }
@_disfavoredOverload public func atan(_ x: CGFloat) -> CGFloat { CGFloat(atan(x.native)) }
@_disfavoredOverload public func sinh(_ x: CGFloat) -> CGFloat { CGFloat(sinh(x.native)) }
@_disfavoredOverload public func cosh(_ x: CGFloat) -> CGFloat { CGFloat(cosh(x.native)) }
@_disfavoredOverload public func tanh(_ x: CGFloat) -> CGFloat { CGFloat(tanh(x.native)) }
@_disfavoredOverload public func exp(_ x: CGFloat) -> CGFloat { CGFloat(exp(x.native)) }
@_disfavoredOverload public func log(_ x: CGFloat) -> CGFloat { CGFloat(log(x.native)) }
@_disfavoredOverload public func log2(_ x: CGFloat) -> CGFloat { CGFloat(log2(x.native)) }
@_disfavoredOverload public func log10(_ x: CGFloat) -> CGFloat { CGFloat(log10(x.native)) }
@_disfavoredOverload public func atan2(_ x: CGFloat, _ y: CGFloat) -> CGFloat { CGFloat(atan2(x.native, y.native)) }
@_disfavoredOverload public func pow(_ x: CGFloat, _ y: CGFloat) -> CGFloat { CGFloat(pow(x.native, y.native)) }
@_disfavoredOverload public func hypot(_ x: CGFloat, _ y: CGFloat) -> CGFloat { CGFloat(hypot(x.native, y.native)) }
