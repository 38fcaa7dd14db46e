// pass: exclusivity
class Base {
    var contested = 0
    var quiet = 0
}
final class Derived: Base {
    override var contested: Int { didSet {} }
    override var quiet: Int { didSet {} }
}
func copy(_ value: inout Int, from object: Base) { value = object.contested }
func clear(_ value: inout Int) { value = 0 }
func use(_ object: Base) {
    copy(&object.contested, from: object)
    clear(&object.quiet)
}
use(Base())
use(Derived())

// function: Base.contested.modify*
// check: begin_access
// check: yield
// check: end_access
// function: *
// check-not: begin_access modify #Base.quiet
