// One thread allocates messages and another frees them, through a bounded buffer.
import Foundation

final class Message {
    let text: String, numbers: [Int]
    init(_ serial: Int) { (text, numbers) = ("message with the number \(serial)", [serial, serial + 1]) }
}
final class Channel: @unchecked Sendable {
    private let condition = NSCondition()
    private var batches: [[Message]] = []
    func exchange<T>(when isReady: ([[Message]]) -> Bool, _ body: (inout [[Message]]) -> T) -> T {
        condition.lock()
        defer { condition.signal(); condition.unlock() }
        while !isReady(batches) { condition.wait() }
        return body(&batches)
    }
}
let channel = Channel(), rounds = 10_000
Thread.detachNewThread {
    for round in 0..<rounds {
        let batch = (0..<200).map { Message(round * 200 + $0) }
        channel.exchange(when: { $0.count < 16 }) { $0.append(batch) }
    }
}
var total = 0
for _ in 0..<rounds {
    for message in channel.exchange(when: { !$0.isEmpty }, { $0.removeFirst() }) {
        total += (message.numbers + [message.text.utf8.count]).reduce(0, +)
    }
}
print(total)
