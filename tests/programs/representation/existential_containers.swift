// Containers hold small values in place and share the boxes of large ones until a copy changes.
protocol Named { var name: String { get } }
protocol Counter: Named { var count: Int { get set } }
protocol Observer: AnyObject { func notify() -> String }

struct Small: Counter { var count = 0; var name: String { "small" } }
struct Text: Counter { var count = 0; var name = "a name that does not fit in place" }
struct Large: Counter, Error { var count = 0, a = 1, b = 2, c = 3; var name = "large" }
struct Aligned: Counter { var wide: Int128 = 1; var count = 0; var name: String { "aligned" } }
class Base: Counter, Observer {
    var count = 0
    var name: String { "base" }
    func notify() -> String { name + " notified" }
    deinit { print("deinit", name) }
}
final class Derived: Base { override var name: String { "derived" } }
struct Watch { weak var observer: (any Observer)? }

func run() {
    let object: Base = Derived()
    let originals: [any Counter] = [Small(), Text(), Large(), Aligned(), object]
    var copies = originals
    for index in copies.indices { copies[index].count += index + 1 }
    for (original, copy) in zip(originals, copies) {
        let named: any Named = copy
        let any: Any = named
        print(named.name, original.count, copy.count, type(of: named), type(of: any), any is Base, any is Large, any is any Observer)
    }
    let error: any Error = Large(count: 7)
    print((error as? Large)?.count as Any, (error as? any Named)?.name as Any, error is Small)
    let wrapped: Any = Optional(Small(count: 9)) as Any
    print((wrapped as? Small)?.count as Any)
}
run()

func watch() {
    var watch: Watch? = Watch()
    print(watch?.observer == nil, watch == nil)
    var object: Base? = Base()
    watch?.observer = object
    print(watch?.observer?.notify() as Any)
    object = nil
    print(watch?.observer?.notify() as Any, watch == nil)
}
watch()
