// pass: optimize-functions, own-arguments
final class Loud { deinit { print("gone") } }

// function: appending(_:)
// check: (%0: [Int])
@inline(never) func appending(_ numbers: [Int]) -> [Int] {
    var result = numbers
    result.append(1)
    return result
}

// function: reading(_:)
// check: (%0: borrowed [Int])
@inline(never) func reading(_ numbers: [Int]) -> Int { numbers.count }

// function: observed(_:)
// check: (%0: borrowed Loud)
@inline(never) func observed(_ object: Loud) -> Loud { object }

_ = (reading(appending([])), observed(Loud()))
