// Non-escaping functions and `inout` values in local functions, aliases and recursion.
func collect(_ depth: Int) -> [Int] {
    let branches = [1, 2]
    func visit(_ level: Int, into found: inout [Int]) {
        guard level < depth else { return }
        branches.forEach { branch in
            found.append(level * 10 + branch)
            visit(level + 1, into: &found)
        }
    }
    var found: [Int] = []
    visit(0, into: &found)
    return found
}
print(collect(2))
func apply(_ transform: (Int) -> Int, to values: [Int]) -> [Int?] {
    func twice(_ value: Int) -> Int { transform(transform(value)) }
    let once: [Int?] = values.map(transform)
    return once + values.map(twice) + [{ transform(0) }()]
}
print(apply({ $0 + 1 }, to: [1]))
func choose(_ first: () -> Int, _ second: () -> Int, _ flag: Bool) -> Int {
    let alias = first
    func run(_ job: () -> Int) -> Int { job() }
    return alias() + run(flag ? alias : second)
}
print(choose({ 1 }, { 2 }, false))
