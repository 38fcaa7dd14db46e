struct Inner { var flag = true }
struct Plain { var inner = Inner() }
struct Hidden {}
struct Described: CustomStringConvertible {
    var hidden = Hidden()
    var description: String { "described" }
}

print(Plain() as Any, Described() as Any)

// check: reflected Plain
// check: reflected Inner
// check-not: reflected Described
// check-not: dynamic Hidden
// check-not: cast_hook
