// pass: unroll-recursion
@_silgen_name("visit") func visit()

// function: branching(_:)
// check: call external @visit
// check: call external @visit
// check: call external @visit
func branching(_ depth: Int) {
    if depth == 0 { return visit() }
    branching(depth - 1)
    branching(depth - 1)
}

// function: linear(_:)
// check-not: bb3
func linear(_ depth: Int) {
    if depth == 0 { return visit() }
    linear(depth - 1)
}

branching(3)
linear(3)
