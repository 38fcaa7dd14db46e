// pass: exclusivity
// check-not: begin_access
final class Counter {
    var total = 0
    var step = 1
}
func add(_ amount: Counter, to total: inout Int) { total += amount.step }

let counter = Counter()
add(counter, to: &counter.total)
counter.step = counter.total
