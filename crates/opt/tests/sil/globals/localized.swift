// pass: exclusivity, localize-globals
final class Node {}
var shared = 0
func touch() { shared += 1 }

// function: main
// check-not: #counter
// check: global_address #shared
var counter = 0
while counter < 10 { counter += 1 }
touch()

// What a variable owns goes back to the global, and is not destroyed.
// check: call @"Node.init()"
// check: load_take
// check: global_address #node
// check: return
// check-not: destroy
let node = Node()
