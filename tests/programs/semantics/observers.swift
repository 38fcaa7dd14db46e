// Which writes run observers, and what the observers see.
final class Tracked {
    let name: String
    init(_ name: String) { self.name = name }
    deinit { print("deinit", name) }
}

func weakLocals() {
    weak var observed: Tracked? = nil { didSet { print("didSet", observed?.name as Any) } }
    var owner: Tracked? = Tracked("local")
    observed = owner
    owner = nil
    print(observed == nil)
    let kept = Tracked("kept")
    var other: Tracked? = Tracked("other")
    weak var inferred = other { willSet { print("willSet", newValue?.name as Any) } }
    unowned var borrowed = other! { didSet { print(borrowed.name) } }
    other = nil
    print(inferred == nil)
    inferred = kept
    borrowed = kept
    observed = Tracked("brief")
    var strong = Tracked("first") { didSet { print("replaced") } }
    strong = Tracked("second")
    var unwrapped: Int! = 1 { didSet { print(unwrapped + 1) } }
    unwrapped = 4
    print(unwrapped + 2)
}
weakLocals()

final class Holder {
    weak var weakly: Tracked? { didSet { print("didSet", weakly != nil) } }
    unowned var unowned: Tracked? { didSet { print("didSet", unowned?.name as Any) } }
    lazy var number: Int = 1 { didSet { print(oldValue, number) } }
    lazy var optional: Int? = nil { willSet { print(newValue as Any) } didSet { print(oldValue as Any) } }
    lazy var list = [1] { willSet { print("will be", newValue) } }
    lazy var simple = [1] { didSet { print("is", simple) } }
    var deferred = 0 {
        didSet {
            defer { if deferred == 1 { deferred = 2 } }
            print("deferred", deferred)
        }
    }
}
struct Value {
    lazy var number: Int = 1 { didSet { print(oldValue, number) } }
    var plain = 0 { didSet { print("plain", plain) } }
    init() {
        defer { plain = 2 }
        plain = 1
    }
}
func properties() {
    let holder = Holder()
    holder.weakly = Tracked("weak")
    holder.unowned = Tracked("unowned")
    holder.number = 5
    holder.number += 1
    holder.optional = 3
    holder.list.append(2)
    holder.simple.append(2)
    holder.deferred = 1
    var value = Value()
    value.number = 2
    value.number *= 4
}
properties()

enum Settings {
    static var level = 0 {
        didSet {
            print("level", level)
            if level == 1 { Settings.level = 2 }
            if level == 3 { Self.level = 4 }
            if level == 5 { level = 6 }
            if level == 7 { self.level = 8 }
        }
    }
}
for level in [1, 3, 5, 7] { Settings.level = level }
class Inheritable {
    static var level = 0 {
        didSet {
            print("class level", level)
            if level == 1 { Self.level = 2 } else if level == 2 { level = 3 }
        }
    }
}
Inheritable.level = 1

@propertyWrapper struct Loud {
    var value: Int
    init(wrappedValue: Int, times: Int = 1) { print("init"); value = wrappedValue * times }
    var wrappedValue: Int {
        get { print("get"); return value }
        set { print("set"); value = newValue }
    }
}
struct Wrapped {
    @Loud var ignoring = 1 { didSet { print("did") } }
    @Loud var using = 1 { didSet { print("was", oldValue) } }
    @Loud var naming = 1 { didSet(old) { print("named") } }
}
@propertyWrapper struct Plain<T> { var wrappedValue: T }
func wrappers(_ flag: Bool) {
    var wrapped = Wrapped()
    wrapped.ignoring = 2
    wrapped.ignoring += 1
    wrapped.using = 2
    wrapped.naming = 2
    @Loud var late: Int
    late = 1
    late = 2
    @Loud var branching: Int
    if flag { branching = 1 } else { branching = 2 }
    print(late, branching)
    @Plain var text: String
    text = "a"
    text += "b"
    print(text)
    @Plain var optional: Int?
    print(optional as Any)
    @Loud var maybe: Int
    if flag { maybe = 1 }
    maybe = 2
    @Loud var watched = 1 { didSet { print("watched") } }
    watched = 2
}
wrappers(true)

func layeredLocals() {
    var order = 1 { willSet { print("will", order, newValue) } didSet { print("did", oldValue, order) } }
    order += 1
    @Plain @Loud var nested: Int
    nested = 1
    nested = 2
    @Loud var direct: Int
    _direct = Loud(wrappedValue: 4)
    direct = 5
    for index in 0..<2 {
        @Loud var inner: Int
        switch index {
        case 0: inner = 7
        default: inner = 8
        }
        print(inner)
    }
    let single = { (@Loud value: Int) in value }
    print(single(4))
    print([1].map { (@Loud value: Int) in
        let sum = value + _value.value
        return sum
    })
}
layeredLocals()
