// pass: exclusivity
var direct = 0
var throughClosure = 0
var throughDeinit = 0
var throughTable = 0

final class Noisy {
    deinit { throughDeinit = 1 }
}
class Base {
    func run() {}
}
final class Derived: Base {
    override func run() { throughTable = 1 }
}

// The inner access is only checked.
// function: read(_:)
// check: begin_access read #direct
// check: end_access
// check: store
func read(_ value: inout Int) { value = direct }
func call(_ value: inout Int, _ body: () -> Void) { body() }
func release(_ value: inout Int) { _ = Noisy() }
func dispatch(_ value: inout Int, _ object: Base) { object.run() }

// function: main
// check: begin_access modify #direct
// check: call @"read(_:)"
// check: end_access
read(&direct)
// check: begin_access modify #throughClosure
// check: call @"call(_:_:)"
// check: end_access
let body = { throughClosure = 1 }
call(&throughClosure, body)
// check: begin_access modify #throughDeinit
// check: call @"release(_:)"
// check: end_access
release(&throughDeinit)
// check: begin_access modify #throughTable
// check: call @"dispatch(_:_:)"
// check: end_access
dispatch(&throughTable, Derived())
