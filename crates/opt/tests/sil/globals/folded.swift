// pass: fold-globals
let side = 4
let area = side * side
var neverChanged = 7
var changed = 1
enum Limits {
    static let depth = 1
    static let name = "limits"
    static let noisy = announce()
}
func announce() -> Int {
    changed = 2
    return 3
}

// function: constants()
// check: integer 24
// check-not: load
// check-not: initialize_global
func constants() -> Int { area + Limits.depth + neverChanged }

// function: name()
// check: string "limits"
// check-not: global
func name() -> String { Limits.name }

// function: others()
// check: initialize_global #Limits.noisy
// check: global_address #changed
func others() -> Int { Limits.noisy + changed }

_ = (constants(), name(), others())
