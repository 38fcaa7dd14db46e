// The runtime on raw threads: memory freed by another thread, long chains on a small stack, many weak references,
// racing lazy globals, types made at run time, and a flag that only a lock publishes.
import Glibc

final class Body { let run: () -> Void; init(_ run: @escaping () -> Void) { self.run = run } }
func together(_ count: Int, stackSize: Int = 1 << 20, _ work: @escaping (Int) -> Void) {
    var attributes = pthread_attr_t()
    pthread_attr_init(&attributes)
    pthread_attr_setstacksize(&attributes, stackSize)
    let threads = (0..<count).map { index in
        var thread = pthread_t()
        pthread_create(&thread, &attributes, { Unmanaged<Body>.fromOpaque($0!).takeRetainedValue().run(); return nil },
                       Unmanaged.passRetained(Body { work(index) }).toOpaque())
        return thread
    }
    for thread in threads { pthread_join(thread, nil) }
}

var mutex = pthread_mutex_t(), changed = pthread_cond_t()
pthread_mutex_init(&mutex, nil)
pthread_cond_init(&changed, nil)
func locked<T>(_ body: () -> T) -> T {
    pthread_mutex_lock(&mutex)
    defer { pthread_mutex_unlock(&mutex) }
    return body()
}

final class Link { let next: Link?, value: Int; init(_ next: Link?, _ value: Int) { self.next = next; self.value = value } }
var mailbox: Link? = nil, received = 0
together(2, stackSize: 128 << 10) { role in
    for _ in 0..<6 {
        var chain = role == 0 ? (0..<20_000).reduce(nil) { Link($0, $1) } : nil
        locked {
            while (mailbox == nil) != (role == 0) { pthread_cond_wait(&changed, &mutex) }
            swap(&mailbox, &chain)
            pthread_cond_broadcast(&changed)
        }
        if let chain { received += chain.value }
    }
}
print(received)

final class Watcher { weak var link: Link?; init(_ link: Link) { self.link = link } }
var target: Link? = Link(nil, 7), sightings = 0
together(4) { _ in
    for _ in 0..<100 {
        let watchers = (0..<40).map { _ in Watcher(target!) }
        let seen = watchers.count { $0.link?.value == 7 }
        locked { sightings += seen }
    }
}
let last = Watcher(target!)
target = nil
print(sightings, last.link == nil)

enum Lazy {
    nonisolated(unsafe) static var runs = 0
    static let inner: [Int] = { runs += 1; usleep(2000); return Array(1...100) }()
    static let outer: String = "the sum of them all is \(inner.reduce(0, +))"
}
var answers: Set<String> = []
together(4) { index in
    let answer = index % 2 == 0 ? Lazy.outer : "\(Lazy.inner.count)"
    locked { _ = answers.insert(answer) }
}
print(Lazy.runs, answers.sorted())

protocol Measured { var size: Int { get } }
extension Int: Measured { var size: Int { 1 } }
final class Pair<T> { let both: (T, T); init(_ half: T) { both = (half, half) } }
extension Pair: Measured where T: Measured { var size: Int { both.0.size + 1 } }
func nest<T>(_ value: T, _ depth: Int) -> (Int, Int) {
    depth == 0 ? ((value as? any Measured)?.size ?? -1, "\(T.self)".count) : nest(Pair(value), depth - 1)
}
var sizes = [Int](repeating: 0, count: 4)
together(4) { index in
    let sum = (0..<40).map { index < 3 ? nest(0, $0) : nest("", $0) }.reduce(0) { $0 + $1.0 + $1.1 }
    locked { sizes[index] = sum }
}
print(sizes)

var isRaised = false
together(2) { role in
    if role == 0 { usleep(1000); locked { isRaised = true } } else { while !locked({ isRaised }) {} }
}
together(4) { _ in
    for _ in 0..<3 { print("no", "line", "is", "torn", [1, 2, 3]) }
}
