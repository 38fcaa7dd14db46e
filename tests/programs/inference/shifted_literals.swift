// Beside a generic integer, a shifted literal stays an Int.
func compare<T: BinaryInteger>(_ x: T, _ n: Int) {
    print(x < 1 << n, x <= (1 << n) - 1, 1 << n > x, x == 1 << n, x != 256 >> n, x < (1 << n))
    print(x & (1 << n) != 0, x | 1 << n, x + (1 << 2) > 1 << n, max(x, 1 << n))
}
func same<T: FixedWidthInteger>(_ x: T, _ n: T) { print(x < 1 << n, x < 1 &<< n, x > 1 << (T.bitWidth - 1), x < T(1) << n) }
compare(UInt8(200), 8); compare(Int8(5), 7); compare(UInt64.max - 4, 62); same(UInt8(200), 8); same(Int8(3), 7)
let n = CommandLine.arguments.count + 7, b: UInt8 = 200
print(b < 1 << n, b == 1 << n)
