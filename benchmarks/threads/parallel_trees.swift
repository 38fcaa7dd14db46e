// Builds and walks trees in a parallel loop, reading a table that all threads share.
import Dispatch
import Synchronization

final class Node {
    let left: Node?, right: Node?, label: String
    init(depth: Int, labels: [String]) {
        label = labels[depth]
        left = depth == 0 ? nil : Node(depth: depth - 1, labels: labels)
        right = depth == 0 ? nil : Node(depth: depth - 1, labels: labels)
    }
    var weight: Int { label.utf8.count + (left?.weight ?? 0) + (right?.weight ?? 0) }
}
let labels = (0...12).map { "level \($0)" }, total = Atomic(0)
DispatchQueue.concurrentPerform(iterations: 2000) { total.add(Node(depth: 9 + $0 % 4, labels: labels).weight, ordering: .relaxed) }
print(total.load(ordering: .relaxed))
