// level: Onone
protocol Basket { var items: Int { get set } }
struct Plain: Basket { var items = 0 }
class Shared: Basket { var items = 0 }
struct Computed: Basket {
    var half = 0
    var items: Int { get { half * 2 } set { half = newValue / 2 } }
}

func add(_ basket: inout any Basket) { basket.items += 2 }

var basket: any Basket = Plain()
add(&basket)
basket = Shared()
add(&basket)
basket = Computed()
add(&basket)

// check-not: begin_call
// check-not: yield
// check-not: alloc_box
// function: add(_:)
// check: alloc_stack
// check: call witness_table
// check: call value
