// `withoutActuallyEscaping` accepts every use that ends with its body.
import Dispatch

struct Failure: Error {}
final class Box<T>: @unchecked Sendable {
    var value: T
    init(_ value: T) { self.value = value }
}

func allMatch(_ values: [Int], _ test: (Int) -> Bool) -> Bool {
    withoutActuallyEscaping(test) { test in values.lazy.filter { !test($0) }.isEmpty }
}
func stored<T>(_ change: (inout T) throws -> Void, _ value: inout T) rethrows {
    try withoutActuallyEscaping(change) { change in
        let box = Box(change)
        try box.value(&value)
    }
}
func delayed(_ value: @autoclosure () -> Int) -> Int { withoutActuallyEscaping(value) { [$0, $0].map { $0() }.reduce(0, +) } }
func nested(_ outer: (() -> Int) -> Int) -> Int { withoutActuallyEscaping(outer) { $0 { 4 } } }
func both(_ first: @Sendable () -> Void, _ second: @Sendable () -> Void) {
    withoutActuallyEscaping(first) { first in
        withoutActuallyEscaping(second) { second in
            let queue = DispatchQueue(label: "both", attributes: .concurrent)
            queue.async(execute: first)
            queue.async(execute: second)
            queue.sync(flags: .barrier) {}
        }
    }
}
func race(_ work: @Sendable () async throws -> Int) async throws -> Int {
    try await withoutActuallyEscaping(work) { work in
        async let early = work()
        return try await early + withThrowingTaskGroup(of: Int.self) { group in
            group.addTask(operation: work)
            group.addTask { try await work() }
            return try await group.reduce(0, +)
        }
    }
}
@MainActor func onMain(_ work: @MainActor () -> Int) -> Int { withoutActuallyEscaping(work) { $0() } }
func unchecked(_ work: @MainActor () -> Int) -> Int {
    withoutActuallyEscaping(work) { unsafeBitCast($0, to: (() -> Int).self)() }
}
func literal(_ start: Int) -> Int {
    var count = start
    withoutActuallyEscaping({ count += 1 }) { $0(); $0() }
    return count
}

let limit = 3
print(allMatch([1, 2]) { $0 < limit }, delayed(limit), nested { $0() + limit }, literal(1))
var text = "a"
stored({ $0 += "b" }, &text)
do { try stored({ _ in throw Failure() }, &text) } catch { print(text, error) }
var total = 0
for round in 0..<20 {
    let boxes = (Box(0), Box(0))
    both({ boxes.0.value = 1 }, { boxes.1.value = 2 })
    total += try await race { round } + boxes.0.value + boxes.1.value
}
print(total, onMain { 1 }, unchecked { 2 })
