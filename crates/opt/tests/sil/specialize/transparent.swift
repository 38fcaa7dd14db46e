func both(_ a: Int, _ b: Int?) -> Bool { a > 0 && (b ?? a) < 10 }

@_transparent func countDown(_ n: Int) -> Int { n == 0 ? 0 : countDown(n - 1) }
func ordinary() -> Int { 1 }
func callsBoth(_ n: Int) -> Int { ordinary() + countDown(n) }

_ = both(1, 2)
_ = callsBoth(3)

// function: both(_:_:)
// check-not: call
// check-not: closure
// function: callsBoth(_:)
// check: call @"ordinary()"
// check: call @"countDown(_:)"
