// Every kind of value that an Atomic holds, and a Mutex with errors and contention.
import Dispatch
import Synchronization

enum Phase: UInt8, AtomicRepresentable { case idle, busy, done }
struct Point: AtomicRepresentable {
    var x: Int32, y: Int32
    typealias AtomicRepresentation = UInt64.AtomicRepresentation
    static func encodeAtomicRepresentation(_ value: consuming Point) -> AtomicRepresentation {
        UInt64.encodeAtomicRepresentation(unsafeBitCast(value, to: UInt64.self))
    }
    static func decodeAtomicRepresentation(_ storage: consuming AtomicRepresentation) -> Point {
        unsafeBitCast(UInt64.decodeAtomicRepresentation(storage), to: Point.self)
    }
}
final class Noisy: Sendable {
    let name: String
    init(_ name: String) { self.name = name }
    deinit { print("deinit", name) }
}
struct Refusal: Error {}
struct Token: ~Copyable { var uses = 0 }

func values() {
    let byte = Atomic<Int8>(120)
    print(byte.wrappingAdd(10, ordering: .relaxed), byte.wrappingSubtract(3, ordering: .relaxed), byte.subtract(100, ordering: .acquiring))
    print(byte.bitwiseXor(-1, ordering: .relaxed), byte.bitwiseAnd(0x3C, ordering: .relaxed), byte.bitwiseOr(3, ordering: .releasing))
    print(byte.min(-5, ordering: .relaxed), byte.max(-9, ordering: .relaxed), byte.compareExchange(expected: -5, desired: 1, ordering: .relaxed))
    let flag = Atomic(false)
    print(flag.logicalOr(true, ordering: .relaxed), flag.logicalXor(true, ordering: .relaxed), flag.logicalAnd(true, ordering: .relaxed))
    let phase = Atomic(Phase.idle)
    print(phase.compareExchange(expected: .busy, desired: .done, successOrdering: .acquiringAndReleasing, failureOrdering: .acquiring).exchanged)
    print(phase.exchange(.busy, ordering: .relaxed), phase.load(ordering: .sequentiallyConsistent))
    let real = Atomic(1.5), point = Atomic(Point(x: 1, y: -2)), pair = Atomic(WordPair(first: 1, second: 2))
    real.store(-0.25, ordering: .sequentiallyConsistent)
    print(real.load(ordering: .relaxed), point.load(ordering: .relaxed), pair.exchange(WordPair(first: 3, second: 4), ordering: .relaxed).second)
    let cell = UnsafeMutablePointer<Int>.allocate(capacity: 1), pointer = Atomic<UnsafeMutablePointer<Int>?>(nil)
    print(pointer.compareExchange(expected: nil, desired: cell, ordering: .relaxed).exchanged, pointer.load(ordering: .relaxed) == cell)
    cell.deallocate()
    atomicMemoryFence(ordering: .sequentiallyConsistent)
    print(AtomicUpdateOrdering.acquiringAndReleasing, AtomicLoadOrdering.relaxed)
}

func references() {
    let lazy = AtomicLazyReference<Noisy>()
    print(lazy.load() == nil)
    print(lazy.storeIfNil(Noisy("first")).name)
    let winner = lazy.storeIfNil(Noisy("second")).name
    print(winner, lazy.load()!.name)
}

func mutexes() {
    let held = Mutex(Noisy("held")), token = Mutex(Token())
    do { try held.withLock { _ throws(Refusal) in throw Refusal() } } catch { print(error) }
    token.withLock { $0.uses += 1 }
    print(token.withLockIfAvailable { $0.uses } as Any, held.withLock { $0.name })
}

func contention() {
    let words = Mutex<[String: Int]>([:]), greatest = Atomic(0), pair = Atomic(WordPair(first: 0, second: 0))
    DispatchQueue.concurrentPerform(iterations: 40_000) { index in
        words.withLock { $0["a key that is too long to be inline \(index % 4)", default: 0] += 1 }
        greatest.max(index, ordering: .relaxed)
        var seen = pair.load(ordering: .relaxed), isDone = false
        while !isDone {
            (isDone, seen) = pair.weakCompareExchange(expected: seen, desired: WordPair(first: seen.first + 1, second: seen.second + 2), ordering: .relaxed)
        }
    }
    print(words.withLock { $0.values.sorted() }, greatest.load(ordering: .relaxed), pair.load(ordering: .relaxed).second)
}

values()
references()
mutexes()
contention()
