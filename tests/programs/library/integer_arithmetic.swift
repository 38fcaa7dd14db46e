// Overflow reports, double-width arithmetic, bit counts and text for integers.
func report<T: FixedWidthInteger>(_ a: T, _ b: T) {
    print(a.addingReportingOverflow(b), a.subtractingReportingOverflow(b), a.multipliedReportingOverflow(by: b))
    print(a.dividedReportingOverflow(by: b), a.remainderReportingOverflow(dividingBy: b), a.isMultiple(of: b))
    let product = a.multipliedFullWidth(by: b)
    print(product, b == 0 ? "" : "\(b.dividingFullWidth(product))")
    print(a.leadingZeroBitCount, a.trailingZeroBitCount, a.nonzeroBitCount, a.byteSwapped, a.magnitude, a.signum(), Array(a.words))
    print(String(a, radix: 2), String(a, radix: 36, uppercase: true), T(String(a, radix: 7), radix: 7) == a)
}
report(Int8.min, -1)
report(UInt8(200), 0)
report(Int32(-70000), 80000)
report(Int.max, Int.min)
report(UInt64.max, UInt64.max - 1)
report(Int128.min + 12345, -98765)
report(UInt128.max, UInt128.max / 3)

for text in ["", "+", "-", "-0", "+7", "127", "128", "-128", "-129", " 1", "1 ", "1_0", "0x1", "١", "007"] {
    print(text.debugDescription, Int8(text) as Any, UInt8(text) as Any, Int(text.dropFirst(), radix: 16) as Any)
}
var power = 1
for _ in 0..<18 {
    power *= 10
    print(power - 1, -power, terminator: " ")
}
print(Int.min, UInt.max)
print(17.quotientAndRemainder(dividingBy: -5), -17 % 5, abs(-3), min(4, 2, 8, 1), max(4, 2, 8), UInt16(1).bigEndian, UInt8(ascii: "a"))
print((1, "b") < (1, "c"), (1, 2, 3) == (1, 2, 3), (2, 0, 0) <= (1, 9, 9), Int8(bitPattern: 200), numericCast(7 as UInt8) as Int)
