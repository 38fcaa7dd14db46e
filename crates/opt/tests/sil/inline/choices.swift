// pass: optimize-functions
func tiny(_ x: Int) -> Int { x &+ 1 }
@inline(never) func never(_ x: Int) -> Int { x &+ 2 }
func recursive(_ x: Int) -> Int { x < 2 ? x : recursive(x - 1) + recursive(x - 2) }
func medium(_ x: Int) -> Int { (x * x + 3 * x + 7) / (x * 5 + 1) + (x * 11 - 4) % (x + 9) }

// function: loop()
// check: call @"never
// check: call @"recursive
// check-not: call @"tiny
// check-not: call @"medium
@inline(never) func loop() -> Int {
    var sum = 0
    for x in 0..<10 { sum += tiny(x) + never(x) + recursive(x) + medium(x) }
    return sum
}

// function: once(_:)
// check: call @"medium
// check-not: call @"tiny
@inline(never) func once(_ x: Int) -> Int { medium(tiny(x)) }

_ = once(loop())
