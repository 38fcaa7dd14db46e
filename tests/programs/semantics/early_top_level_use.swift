// traps: is used before it is initialized
func total() -> Int { values.reduce(0, +) }
print(total())
let values = [1, 2, 3]
