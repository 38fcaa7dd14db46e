// The C library's mathematics. Each function has its C names, `sin` and `sinf`, and `sin` also takes a Float.

public var M_E: Double { 2.718281828459045 }
public var M_LOG2E: Double { 1.4426950408889634 }
public var M_LOG10E: Double { 0.4342944819032518 }
public var M_LN2: Double { 0.6931471805599453 }
public var M_LN10: Double { 2.302585092994046 }
public var M_PI: Double { Double.pi }
public var M_PI_2: Double { Double.pi / 2 }
public var M_PI_4: Double { Double.pi / 4 }
public var M_1_PI: Double { 0.3183098861837907 }
public var M_2_PI: Double { 0.6366197723675814 }
public var M_2_SQRTPI: Double { 1.1283791670955126 }
public var M_SQRT2: Double { 1.4142135623730951 }
public var M_SQRT1_2: Double { 0.7071067811865476 }

// MARK: Operations of every floating-point type

@_transparent public func sqrt<T: FloatingPoint>(_ x: T) -> T { x.squareRoot() }
@_transparent public func fabs<T: FloatingPoint>(_ x: T) -> T { x.magnitude }
@_transparent public func floor<T: FloatingPoint>(_ x: T) -> T { x.rounded(.down) }
@_transparent public func ceil<T: FloatingPoint>(_ x: T) -> T { x.rounded(.up) }
@_transparent public func trunc<T: FloatingPoint>(_ x: T) -> T { x.rounded(.towardZero) }
@_transparent public func round<T: FloatingPoint>(_ x: T) -> T { x.rounded(.toNearestOrAwayFromZero) }
@_transparent public func fmod<T: FloatingPoint>(_ x: T, _ y: T) -> T { x.truncatingRemainder(dividingBy: y) }
@_transparent public func remainder<T: FloatingPoint>(_ x: T, _ y: T) -> T { x.remainder(dividingBy: y) }
@_transparent public func fmin<T: FloatingPoint>(_ x: T, _ y: T) -> T { T.minimum(x, y) }
@_transparent public func fmax<T: FloatingPoint>(_ x: T, _ y: T) -> T { T.maximum(x, y) }
@_transparent public func copysign<T: FloatingPoint>(_ x: T, _ y: T) -> T { T(signOf: y, magnitudeOf: x) }
@_transparent public func fma<T: FloatingPoint>(_ x: T, _ y: T, _ z: T) -> T { z.addingProduct(x, y) }

@_transparent public func sqrt(_ x: Double) -> Double { Builtin.squareRoot(x) }
@_transparent public func fabs(_ x: Double) -> Double { Builtin.absolute(x) }
@_transparent public func floor(_ x: Double) -> Double { x.rounded(.down) }
@_transparent public func ceil(_ x: Double) -> Double { x.rounded(.up) }
@_transparent public func trunc(_ x: Double) -> Double { x.rounded(.towardZero) }
@_transparent public func round(_ x: Double) -> Double { x.rounded() }
@_transparent public func fmod(_ x: Double, _ y: Double) -> Double { x.truncatingRemainder(dividingBy: y) }
@_transparent public func remainder(_ x: Double, _ y: Double) -> Double { x.remainder(dividingBy: y) }
@_transparent public func fmin(_ x: Double, _ y: Double) -> Double { Double.minimum(x, y) }
@_transparent public func fmax(_ x: Double, _ y: Double) -> Double { Double.maximum(x, y) }
@_transparent public func copysign(_ x: Double, _ y: Double) -> Double { Double(signOf: y, magnitudeOf: x) }
@_transparent public func fma(_ x: Double, _ y: Double, _ z: Double) -> Double { z.addingProduct(x, y) }

@_transparent public func sqrtf(_ x: Float) -> Float { sqrt(x) }
@_transparent public func fabsf(_ x: Float) -> Float { fabs(x) }
@_transparent public func floorf(_ x: Float) -> Float { floor(x) }
@_transparent public func ceilf(_ x: Float) -> Float { ceil(x) }
@_transparent public func truncf(_ x: Float) -> Float { trunc(x) }
@_transparent public func roundf(_ x: Float) -> Float { round(x) }
@_transparent public func fmodf(_ x: Float, _ y: Float) -> Float { fmod(x, y) }
@_transparent public func remainderf(_ x: Float, _ y: Float) -> Float { remainder(x, y) }
@_transparent public func fminf(_ x: Float, _ y: Float) -> Float { fmin(x, y) }
@_transparent public func fmaxf(_ x: Float, _ y: Float) -> Float { fmax(x, y) }
@_transparent public func copysignf(_ x: Float, _ y: Float) -> Float { copysign(x, y) }
@_transparent public func fmaf(_ x: Float, _ y: Float, _ z: Float) -> Float { fma(x, y, z) }

public func scalbn<T: BinaryFloatingPoint>(_ x: T, _ n: Int) -> T {
    T(sign: .plus, exponent: T.Exponent(n), significand: x)
}
public func ldexp(_ x: Double, _ n: Int32) -> Double { scalbn(x, Int(n)) }
public func ilogb(_ x: Double) -> Int32 { x.isNaN ? Int32.min : Int32(clamping: x.exponent) }
public func lround(_ x: Double) -> Int { Int(x.rounded()) }
public func llround(_ x: Double) -> Int64 { Int64(x.rounded()) }
public func lrint(_ x: Double) -> Int { Int(rint(x)) }

/// The whole part and the fraction, each with the sign of `x`.
public func modf<T: FloatingPoint>(_ x: T) -> (T, T) {
    let whole = trunc(x)
    return (whole, T(signOf: x, magnitudeOf: x.isInfinite ? T.zero : x - whole))
}

/// A fraction of magnitude in `0.5..<1`, and the power of two that scales it to `x`.
public func frexp<T: BinaryFloatingPoint>(_ x: T) -> (T, Int) {
    if x.isZero || !x.isFinite { return (x, 0) }
    return (T(sign: x.sign, exponent: -1, significand: x.significand), Int(x.exponent) + 1)
}

@_silgen_name("frexp") public func frexp(_ x: Double, _ exponent: UnsafeMutablePointer<Int32>) -> Double
@_silgen_name("modf") public func modf(_ x: Double, _ whole: UnsafeMutablePointer<Double>) -> Double

// MARK: Functions that the C library computes

@_silgen_name("sin") public func sin(_ x: Double) -> Double
@_silgen_name("cos") public func cos(_ x: Double) -> Double
@_silgen_name("tan") public func tan(_ x: Double) -> Double
@_silgen_name("asin") public func asin(_ x: Double) -> Double
@_silgen_name("acos") public func acos(_ x: Double) -> Double
@_silgen_name("atan") public func atan(_ x: Double) -> Double
@_silgen_name("sinh") public func sinh(_ x: Double) -> Double
@_silgen_name("cosh") public func cosh(_ x: Double) -> Double
@_silgen_name("tanh") public func tanh(_ x: Double) -> Double
@_silgen_name("asinh") public func asinh(_ x: Double) -> Double
@_silgen_name("acosh") public func acosh(_ x: Double) -> Double
@_silgen_name("atanh") public func atanh(_ x: Double) -> Double
@_silgen_name("exp") public func exp(_ x: Double) -> Double
@_silgen_name("exp2") public func exp2(_ x: Double) -> Double
@_silgen_name("expm1") public func expm1(_ x: Double) -> Double
@_silgen_name("log") public func log(_ x: Double) -> Double
@_silgen_name("log2") public func log2(_ x: Double) -> Double
@_silgen_name("log10") public func log10(_ x: Double) -> Double
@_silgen_name("log1p") public func log1p(_ x: Double) -> Double
@_silgen_name("logb") public func logb(_ x: Double) -> Double
@_silgen_name("cbrt") public func cbrt(_ x: Double) -> Double
@_silgen_name("erf") public func erf(_ x: Double) -> Double
@_silgen_name("erfc") public func erfc(_ x: Double) -> Double
@_silgen_name("tgamma") public func tgamma(_ x: Double) -> Double
@_silgen_name("lgamma") public func lgamma(_ x: Double) -> Double
@_silgen_name("rint") public func rint(_ x: Double) -> Double
@_silgen_name("nearbyint") public func nearbyint(_ x: Double) -> Double
@_silgen_name("pow") public func pow(_ x: Double, _ y: Double) -> Double
@_silgen_name("atan2") public func atan2(_ x: Double, _ y: Double) -> Double
@_silgen_name("hypot") public func hypot(_ x: Double, _ y: Double) -> Double
@_silgen_name("fdim") public func fdim(_ x: Double, _ y: Double) -> Double
@_silgen_name("nextafter") public func nextafter(_ x: Double, _ y: Double) -> Double

@_silgen_name("sinf") public func sinf(_ x: Float) -> Float
@_silgen_name("cosf") public func cosf(_ x: Float) -> Float
@_silgen_name("tanf") public func tanf(_ x: Float) -> Float
@_silgen_name("asinf") public func asinf(_ x: Float) -> Float
@_silgen_name("acosf") public func acosf(_ x: Float) -> Float
@_silgen_name("atanf") public func atanf(_ x: Float) -> Float
@_silgen_name("sinhf") public func sinhf(_ x: Float) -> Float
@_silgen_name("coshf") public func coshf(_ x: Float) -> Float
@_silgen_name("tanhf") public func tanhf(_ x: Float) -> Float
@_silgen_name("asinhf") public func asinhf(_ x: Float) -> Float
@_silgen_name("acoshf") public func acoshf(_ x: Float) -> Float
@_silgen_name("atanhf") public func atanhf(_ x: Float) -> Float
@_silgen_name("expf") public func expf(_ x: Float) -> Float
@_silgen_name("exp2f") public func exp2f(_ x: Float) -> Float
@_silgen_name("expm1f") public func expm1f(_ x: Float) -> Float
@_silgen_name("logf") public func logf(_ x: Float) -> Float
@_silgen_name("log2f") public func log2f(_ x: Float) -> Float
@_silgen_name("log10f") public func log10f(_ x: Float) -> Float
@_silgen_name("log1pf") public func log1pf(_ x: Float) -> Float
@_silgen_name("logbf") public func logbf(_ x: Float) -> Float
@_silgen_name("cbrtf") public func cbrtf(_ x: Float) -> Float
@_silgen_name("erff") public func erff(_ x: Float) -> Float
@_silgen_name("erfcf") public func erfcf(_ x: Float) -> Float
@_silgen_name("tgammaf") public func tgammaf(_ x: Float) -> Float
@_silgen_name("lgammaf") public func lgammaf(_ x: Float) -> Float
@_silgen_name("rintf") public func rintf(_ x: Float) -> Float
@_silgen_name("nearbyintf") public func nearbyintf(_ x: Float) -> Float
@_silgen_name("powf") public func powf(_ x: Float, _ y: Float) -> Float
@_silgen_name("atan2f") public func atan2f(_ x: Float, _ y: Float) -> Float
@_silgen_name("hypotf") public func hypotf(_ x: Float, _ y: Float) -> Float
@_silgen_name("fdimf") public func fdimf(_ x: Float, _ y: Float) -> Float
@_silgen_name("nextafterf") public func nextafterf(_ x: Float, _ y: Float) -> Float

// A literal argument makes a Double.
@_disfavoredOverload @_transparent public func sin(_ x: Float) -> Float { sinf(x) }
@_disfavoredOverload @_transparent public func cos(_ x: Float) -> Float { cosf(x) }
@_disfavoredOverload @_transparent public func tan(_ x: Float) -> Float { tanf(x) }
@_disfavoredOverload @_transparent public func asin(_ x: Float) -> Float { asinf(x) }
@_disfavoredOverload @_transparent public func acos(_ x: Float) -> Float { acosf(x) }
@_disfavoredOverload @_transparent public func atan(_ x: Float) -> Float { atanf(x) }
@_disfavoredOverload @_transparent public func sinh(_ x: Float) -> Float { sinhf(x) }
@_disfavoredOverload @_transparent public func cosh(_ x: Float) -> Float { coshf(x) }
@_disfavoredOverload @_transparent public func tanh(_ x: Float) -> Float { tanhf(x) }
@_disfavoredOverload @_transparent public func asinh(_ x: Float) -> Float { asinhf(x) }
@_disfavoredOverload @_transparent public func acosh(_ x: Float) -> Float { acoshf(x) }
@_disfavoredOverload @_transparent public func atanh(_ x: Float) -> Float { atanhf(x) }
@_disfavoredOverload @_transparent public func exp(_ x: Float) -> Float { expf(x) }
@_disfavoredOverload @_transparent public func exp2(_ x: Float) -> Float { exp2f(x) }
@_disfavoredOverload @_transparent public func expm1(_ x: Float) -> Float { expm1f(x) }
@_disfavoredOverload @_transparent public func log(_ x: Float) -> Float { logf(x) }
@_disfavoredOverload @_transparent public func log2(_ x: Float) -> Float { log2f(x) }
@_disfavoredOverload @_transparent public func log10(_ x: Float) -> Float { log10f(x) }
@_disfavoredOverload @_transparent public func log1p(_ x: Float) -> Float { log1pf(x) }
@_disfavoredOverload @_transparent public func logb(_ x: Float) -> Float { logbf(x) }
@_disfavoredOverload @_transparent public func cbrt(_ x: Float) -> Float { cbrtf(x) }
@_disfavoredOverload @_transparent public func erf(_ x: Float) -> Float { erff(x) }
@_disfavoredOverload @_transparent public func erfc(_ x: Float) -> Float { erfcf(x) }
@_disfavoredOverload @_transparent public func tgamma(_ x: Float) -> Float { tgammaf(x) }
@_disfavoredOverload @_transparent public func lgamma(_ x: Float) -> Float { lgammaf(x) }
@_disfavoredOverload @_transparent public func rint(_ x: Float) -> Float { rintf(x) }
@_disfavoredOverload @_transparent public func nearbyint(_ x: Float) -> Float { nearbyintf(x) }
@_disfavoredOverload @_transparent public func pow(_ x: Float, _ y: Float) -> Float { powf(x, y) }
@_disfavoredOverload @_transparent public func atan2(_ x: Float, _ y: Float) -> Float { atan2f(x, y) }
@_disfavoredOverload @_transparent public func hypot(_ x: Float, _ y: Float) -> Float { hypotf(x, y) }
@_disfavoredOverload @_transparent public func fdim(_ x: Float, _ y: Float) -> Float { fdimf(x, y) }
@_disfavoredOverload @_transparent public func nextafter(_ x: Float, _ y: Float) -> Float { nextafterf(x, y) }
