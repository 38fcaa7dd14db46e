// Locks, queues and property wrappers that guard state.
import Foundation
@propertyWrapper struct Locked<Value>: @unchecked Sendable {
    private final class Box { var value: Value; let lock = NSLock(); init(_ v: Value) { value = v } }
    private let box: Box
    init(wrappedValue: Value) { box = Box(wrappedValue) }
    var wrappedValue: Value { get { box.lock.withLock { box.value } } nonmutating _modify { box.lock.lock(); defer { box.lock.unlock() }; yield &box.value } }
}
final class Hits: @unchecked Sendable { @Locked var byKey: [Int: [String]] = [:]; @Locked var total = 0 }
final class Promise<T>: @unchecked Sendable {
    private let queue = DispatchQueue(label: "promise", target: .global(qos: .userInitiated))
    private var result: Result<T, Error>?, callbacks: [(Result<T, Error>) -> Void] = []
    init(_ body: (@escaping (Result<T, Error>) -> Void) -> Void) { body { result in self.queue.async { self.result = result; self.callbacks.forEach { $0(result) }; self.callbacks = [] } } }
    func observe(_ callback: @escaping (Result<T, Error>) -> Void) { queue.async { if let r = self.result { callback(r) } else { self.callbacks.append(callback) } } }
    func then<U>(_ f: @escaping (T) throws -> U) -> Promise<U> { Promise<U> { done in observe { r in done(Result { try f(r.get()) }) } } }
    var value: T { get async throws { try await withUnsafeThrowingContinuation { observe($0.resume(with:)) } } }
}
let hits = Hits(), group = DispatchGroup()
for t in 0..<6 { DispatchQueue.global(qos: t % 2 == 0 ? .default : .background).async(group: group) { [hits] in for i in 0..<2000 { hits.total += 1; hits.byKey[i % 4, default: []].append("thread \(t) item \(i) padded") } } }
await withCheckedContinuation { c in group.notify(queue: .global(), execute: c.resume) }
print(hits.total, hits.byKey.mapValues(\.count).sorted(by: <))
print(try await Promise<Int> { done in DispatchQueue.global().async { done(.success(20)) } }.then { $0 + 1 }.then { "\($0 * 2)" }.value)
var squares = [Int](repeating: 0, count: 1000)
squares.withUnsafeMutableBufferPointer { buffer in let b = buffer; DispatchQueue.concurrentPerform(iterations: b.count) { b[$0] = $0 * $0 } }
print(squares.reduce(0, +), ProcessInfo.processInfo.activeProcessorCount > 0)
