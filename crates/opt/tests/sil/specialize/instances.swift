func larger<T: Comparable>(_ a: T, _ b: T) -> T { a < b ? b : a }
func neverCalled<T>(_ value: T) -> T { value }
func three<T: ExpressibleByIntegerLiteral>() -> T { 3 }

final class Node {}
func twice<T>(_ value: T) -> (T, T) { (value, value) }

_ = larger(1, 2)
_ = larger(1.5, three())
_ = twice(1)
_ = twice(Node())

// check-not: neverCalled
// function: specialized larger<Int>(_:_:)
// check: builtin less<Int>
// check-not: call
// function: specialized larger<Double>(_:_:)
// check: builtin less<Double>
// function: specialized twice<Int>(_:)
// check-not: copy
// function: specialized twice<Node>(_:)
// check: copy
