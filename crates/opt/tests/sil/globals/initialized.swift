// pass: initialize-globals
enum State {
    static var plain = 0
    static var noisy = announce()
}
func announce() -> Int { 3 }

// function: main
// check: initialize_global #State.plain
// check-not: #State.noisy

// function: twice(_:)
// check-not: initialize_global #State.plain
// check: initialize_global #State.noisy
// check: bb2
// check: initialize_global #State.noisy
func twice(_ flag: Bool) -> Int {
    if flag { return State.noisy + State.plain }
    return State.noisy
}
_ = twice(true)
