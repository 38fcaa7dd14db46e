// Conversions, comparisons and shifts between every pair of a spread of integer types.
func samples<T: FixedWidthInteger>(_: T.Type) -> [T] { [T.min, T.min + 1, 0, 1, T.max / 2, T.max] }

func convert<A: FixedWidthInteger, B: FixedWidthInteger>(_: A.Type, _: B.Type) {
    var line = "\(A.self) to \(B.self):"
    for a in samples(A.self) {
        line += " \(B(truncatingIfNeeded: a))/\(B(clamping: a))/\(B(exactly: a) == nil ? "no" : "\(B(a))")/"
        var order = 0
        for b in samples(B.self) { order = order * 3 + (a < b ? 0 : a == b ? 1 : 2) }
        line += String(order)
    }
    print(line)
}

func convertToAll<A: FixedWidthInteger>(_ type: A.Type) {
    convert(type, Int8.self)
    convert(type, UInt8.self)
    convert(type, Int.self)
    convert(type, UInt64.self)
    convert(type, Int128.self)
}

convertToAll(Int8.self)
convertToAll(UInt16.self)
convertToAll(Int64.self)
convertToAll(UInt.self)
convertToAll(UInt128.self)

let amounts = [Int.min, -9, -8, -1, 0, 1, 7, 8, 300]
print(amounts.map { Int8(-100) << $0 }, amounts.map { Int8(-100) >> $0 })
print(amounts.map { UInt8(200) << $0 }, amounts.map { UInt8(200) >> $0 })
print(amounts.map { Int8(-100) &<< $0 }, amounts.map { UInt8(200) &>> $0 })
print(1 << UInt64.max, -1 >> UInt128.max, UInt32(1) << Int8(31))
print(Int8(-128).distance(to: 127), UInt64.max.distance(to: .max - 5), Int8(-100).advanced(by: 200), UInt8(9).advanced(by: -9))

for value in [-2147483648.9, -0.9, 255.9, 2147483647.9] { print(Int32(value), Int(value), Int(exactly: value) as Any) }
let (slightlyNegative, tooGreat) = (-0.9, 256.0)
print(UInt8(slightlyNegative), UInt64(1.8e19), Int(-9223372036854775808.0), Int128(1e30), UInt8(exactly: tooGreat) as Any, Int8(exactly: -128.0) as Any)
print(Double(exactly: Int.max) as Any, Float(exactly: 16_777_216) as Any, Float(exactly: 0.1) as Any, Double(UInt128.max))
