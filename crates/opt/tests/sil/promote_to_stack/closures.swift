// pass: promote-to-stack, promote-to-stack
var saved: () -> Int = { 0 }
func call(_ body: @escaping () -> Int) -> Int { body() }
func save(_ body: @escaping () -> Int) { saved = body }

// The box follows once the closure no longer owns it.
// function: local()
// check: alloc_box : borrowed
// check: : borrowed () -> Int
func local() -> Int {
    var count = 0
    return call {
        count += 1
        return count
    }
}

// function: escaping()
// check: alloc_box : @box Int
// check-not: borrowed () -> Int
func escaping() {
    var count = 0
    save {
        count += 1
        return count
    }
}
_ = (local(), escaping())
