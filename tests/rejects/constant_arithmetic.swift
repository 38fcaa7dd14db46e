// Checks that arithmetic on constants that would always trap is refused, and that its neighbours are not.
func sum() -> UInt8 { 200 + 50 + 6 } // error: 256 does not fit
func beyond() -> Int { Int.max + 1 } // error: nothing is greater than max
func below() -> UInt { 1 - 2 } // error: there are no negative values
func ratio(_ n: Int) -> Int { n / 0 } // error: the divisor is zero
func fine(_ n: Int) -> [Int] { [Int.max - 1 + 1, Int.max &+ 1, Int.min / 2, 0 / n, -9 * 3] }
func infinite() -> Double { 1 / 0 }
