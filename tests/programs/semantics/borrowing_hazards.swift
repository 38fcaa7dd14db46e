// An operand keeps the value that it had when it was evaluated, whatever later operands or the callee change.
final class Node {
    var next: Node?
    var items = ["a", "b"]
    let name: String
    init(_ name: String, next: Node? = nil) { self.name = name; self.next = next }
    func detach(from parent: Node) -> String { parent.next = nil; return name }
}
func show(_ list: [String], _ extra: Int) { print(list, extra) }
func show(_ list: [String], after change: () -> Void) { change(); print(list) }
func extend(_ list: inout [String], with other: [String]) { list.removeAll(); list += other + other }

func locals() {
    var list = ["x"]
    show(list, list.removeLast().count)
    list = ["y"]
    show(list) { list = [] }
    list = ["z"]
    extend(&list, with: list)
    list.append(contentsOf: list)
    let before = list
    list[0] = list[1] + "!"
    print(before, list)
    func grow() -> Int { list.append("new"); return list.count - 1 }
    print(list[grow()])
    for item in list { list.append(item) }
    print(list.count)
    (list[0], list[4]) = (list[4], list[0])
    print(list)
}
locals()
func objects() {
    let head = Node("head", next: Node("tail" + String(repeating: "-", count: 20)))
    print(head.next!.detach(from: head))
    show(head.items) { head.items = [] }
    var cursor: Node? = Node("1", next: Node("2", next: Node("3")))
    while let node = cursor { cursor = node.next; print(node.name) }
    var owner = Node("old")
    let kept = owner
    func swapOwner() -> [String] { owner = Node("new"); return ["set"] }
    owner.items = swapOwner()
    print(kept.items, owner.items)
    var chain = Node("a", next: Node("b", next: Node("c")))
    chain = chain.next!
    (chain.next, chain) = (nil, chain.next!)
    print(chain.name)
}
objects()
func counters() -> [() -> Int] {
    var shared = 0
    var made: [() -> Int] = []
    for step in 1...3 {
        var own = step
        func advance() -> Int { shared += 1; own *= 2; return shared * 100 + own }
        made.append(advance)
        made.append { [shared] in shared + advance() }
    }
    return made
}
print(counters().map { $0() })
func generic<T>(_ value: T, times: Int) -> [T] {
    var result: [T] = []
    func add<S: Sequence>(_ values: S, again: Bool = true) where S.Element == T {
        values.forEach { result.append($0) }
        if again && result.count < times { add([value]) }
    }
    add(repeatElement(value, count: 1))
    return result
}
print(generic("g", times: 3))
