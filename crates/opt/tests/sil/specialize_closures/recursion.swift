// level: O
final class Tree {
    var value = 1
    var children: [Tree] = []

    // function: Tree.visit(_:) with*
    // check: call @"Tree.visit(_:) with
    // check-not: call value
    func visit(_ body: (Int) -> Void) {
        body(value)
        for child in children { child.visit(body) }
    }
}

// Each level wraps the closure in another, so the copies have to stop.
// function: descend*
// check: call value
func descend(_ depth: Int, _ body: (Int) -> Int) -> Int {
    depth == 0 ? body(0) : descend(depth - 1) { body($0) + depth }
}

let tree = Tree()
tree.children = [Tree(), Tree()]
var sum = 0
tree.visit { sum += $0 }
tree.value = descend(sum) { $0 }
