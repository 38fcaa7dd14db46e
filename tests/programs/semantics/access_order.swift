// The order in which accessors run and values die.
struct Resource: ~Copyable {
    var name: String
    deinit { print("~", name) }
}
enum Load: ~Copyable {
    case one(Resource)
    case two(Resource, Resource)
    case three(Resource, Resource, Resource)
    case counted(Int, Resource)
}
func unload(_ load: consuming Load) {
    switch consume load {
    case .two(let first, _): print("two", first.name)
    case .three(_, let middle, _): print("three", middle.name)
    case .counted(let count, _): print("counted", count)
    default: print("default")
    }
    print("after")
}
unload(.two(Resource(name: "a"), Resource(name: "b")))
unload(.one(Resource(name: "c")))
unload(.three(Resource(name: "d"), Resource(name: "e"), Resource(name: "f")))
unload(.counted(1, Resource(name: "g")))
func test(_ load: consuming Load) {
    if case .two(let first, _) = consume load { print("if", first.name) }
    print("after")
}
test(.two(Resource(name: "h"), Resource(name: "i")))

struct Counter {
    var total = 0
    mutating func callAsFunction(_ value: inout Int) { value += 1 }
    mutating func add(_ first: inout Int, _ second: inout Int) { first += second }
}
class Computed {
    var first: Int { get { print("get first"); return 0 } set { print("set first") } }
    var second: Int { get { print("get second"); return 0 } set { print("set second") } }
    var counter: Counter { get { print("get counter"); return Counter() } set { print("set counter") } }
}
func writeBacks() {
    let object = Computed()
    object.counter.add(&object.first, &object.second)
    object.counter(&object.first)
    var counter = Counter() { didSet { print("didSet counter") } }
    counter(&object.first)
}
writeBacks()

struct Initialized {
    var stored: Int
    var other: Int
    var computed: Int {
        @storageRestrictions(initializes: stored) init { print("init"); stored = newValue }
        get { stored }
        set { print("set"); stored = newValue }
    }
    init(maybe flag: Bool) {
        other = 0
        if flag { computed = 1 }
        computed = 2
        computed = 3
    }
    init(looping count: Int) {
        for other in 0..<count { self.other = other; computed = other }
        other = 0
        computed = 4
    }
}
_ = Initialized(maybe: true)
_ = Initialized(looping: 2)

func noted(_ name: String) -> Int { print(name); return 1 }
enum Pairs {
    static var (first, second) = (noted("first"), noted("second"))
    static let (third, _) = (noted("third"), noted("unnamed"))
}
_ = Pairs.second
_ = Pairs.third
print("end")

struct Defaulted {
    var raw: Int
    var scaled: Int = Int(3) {
        @storageRestrictions(initializes: raw) init { raw = newValue * 2 }
        get { raw }
    }
}
print(Defaulted().scaled)
