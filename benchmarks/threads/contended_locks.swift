// Four threads update one table, under each kind of lock in turn.
import Foundation
import Synchronization

final class Table: @unchecked Sendable { var counts: [Int: Int] = [:] }
func race(_ update: @escaping @Sendable (Int) -> Void) {
    let done = DispatchSemaphore(value: 0)
    for _ in 0..<4 {
        Thread.detachNewThread {
            for step in 0..<200_000 { update(step % 64) }
            done.signal()
        }
    }
    for _ in 0..<4 { done.wait() }
}
let table = Table(), lock = NSLock(), queue = DispatchQueue(label: "guard"), mutex = Mutex([Int: Int]())
race { key in lock.withLock { table.counts[key, default: 0] += 1 } }
race { key in queue.sync { table.counts[key, default: 0] += 1 } }
race { key in mutex.withLock { $0[key, default: 0] += 1 } }
print(table.counts[0]!, mutex.withLock { $0[0]! })
