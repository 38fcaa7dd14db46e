// Modular arithmetic through 128-bit products.
let modulus: UInt64 = 0xFFFF_FFFF_FFFF_FFC5
var viaWide: UInt64 = 3, viaFullWidth: UInt64 = 3
for factor in UInt64(2)..<5_000_000 {
    viaWide = UInt64(UInt128(viaWide) * UInt128(factor) % UInt128(modulus))
    viaFullWidth = modulus.dividingFullWidth(viaFullWidth.multipliedFullWidth(by: factor)).remainder
}
print(viaWide, viaFullWidth)
