// Many small pieces of work on a serial queue and on the global one.
import Dispatch
import Synchronization

final class Tally: @unchecked Sendable { var sum = 0; let shared = Atomic(0) }
let tally = Tally(), serial = DispatchQueue(label: "serial"), group = DispatchGroup()
for _ in 0..<100 {
    for index in 0..<10_000 { serial.async { tally.sum += index } }
    for index in 0..<5000 { DispatchQueue.global().async(group: group) { tally.shared.add(index, ordering: .relaxed) } }
    group.wait()
    serial.sync {}
}
print(tally.sum, tally.shared.load(ordering: .relaxed))
