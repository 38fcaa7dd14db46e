// Two threads count the same objects at once, which each holds under another type. A count that is not atomic
// would free one early or leak it.
import Glibc

final class Body { let run: () -> Void; init(_ run: @escaping () -> Void) { self.run = run } }
@inline(never) func start(_ work: @escaping () -> Void) -> pthread_t {
    var thread = pthread_t()
    pthread_create(&thread, nil, { Unmanaged<Body>.fromOpaque($0!).takeRetainedValue().run(); return nil },
                   Unmanaged.passRetained(Body(work)).toOpaque())
    return thread
}
@inline(never) func churn<T>(_ value: T) {
    var ring = [T?](repeating: nil, count: 8)
    for step in 0..<300_000 { ring[step &* 5 % 8] = step % 3 == 0 ? nil : value }
}

class Base { let name: String; init(_ name: String) { self.name = name } }
final class Derived: Base { deinit { print("gone:", name) } }
protocol Named: AnyObject {}
protocol Wrapper {}
final class Conformer: Named { deinit { print("gone: conformer") } }
final class Wrapped { deinit { print("gone: wrapped") } }
struct Holder: Wrapper { let object: Wrapped }
final class Captured { var calls = 0; deinit { print("gone: captured") } }
final class Private {}
final class Payload { deinit { print("gone: payload") } }
enum Either { case mine(Private), theirs(Payload) }
final class Element { deinit { print("gone: element") } }

@inline(never) func superclass() {
    let object = Derived("derived"), thread = start { churn(object) }
    churn(object as Base)
    pthread_join(thread, nil)
}
@inline(never) func existentials() {
    let object = Conformer(), thread = start { churn(object) }
    churn(object as any Named)
    pthread_join(thread, nil)
}
@inline(never) func container() {
    let wrapped = Wrapped(), thread = start { churn(wrapped) }
    churn(Holder(object: wrapped) as any Wrapper)
    pthread_join(thread, nil)
}
@inline(never) func context() {
    let object = Captured(), thread = start { churn(object) }
    churn { (amount: Int) in object.calls += amount }
    pthread_join(thread, nil)
}
@inline(never) func payloads() {
    let object = Payload(), thread = start { churn(object) }
    churn(Either.theirs(object))
    churn(Either.mine(Private()))
    pthread_join(thread, nil)
}
@inline(never) func labels() {
    let pairs = [(object: Element(), count: 1)], thread = start { churn(pairs) }
    churn(unsafeBitCast(pairs, to: [(Element, Int)].self))
    pthread_join(thread, nil)
}
superclass()
existentials()
container()
context()
payloads()
labels()
