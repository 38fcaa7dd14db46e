func keep(_ job: @escaping () -> Void) {}
func run(_ job: () -> Void) {}

func counter(_ count: inout Int) {
    run { count += 1 }
    keep { [count] in print(count) }
    keep { count += 1 } // error: an inout parameter cannot escape
}
func lend(_ job: () -> Void) -> [() -> Void] {
    run(job)
    run { job() }
    withoutActuallyEscaping(job) { keep($0) }
    keep { job() } // error: the closure would keep the non-escaping parameter
    return [job] // error: so would the array
}
