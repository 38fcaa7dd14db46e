// Types that mean nothing where they stand.
protocol Shelf {
    associatedtype Item
    typealias Items = [Item]
    var top: Item { get set }
    func matches(_ other: Self) -> Bool
    func boxed() -> Box<Item>
}
struct Box<T> {}
extension Box where T: Sequence { typealias Inner = T.Element }
typealias ElementOf<T: Sequence> = T.Element
struct Counted<let count: Int> {}

var items: Shelf.Items = [] // error: a protocol has no Item of its own
func inner(_: Box<Int>.Inner) {} // error: Int has no Element
func element(_: ElementOf<Int>) {} // error: Int has no Element
func sized<let size: Int>(_: [size]) {} // error: an integer is no type
func named() {
    _ = Shelf.Item.self // error: a protocol has no Item of its own
    _ = Box<Int>.Inner.self // error: Int has no Element
    _ = Counted<String>() // error: the argument must be an integer
    _ = [String & Int].self // error: neither is a protocol
}
func hidden(_ shelf: inout any Shelf) {
    _ = shelf.matches(shelf) // error: the argument may have another type
    shelf.top = 1 // error: the type of top is not known
    _ = shelf.boxed() // error: no existential stands for a Box of it
    stack(shelf, on: []) // error: the array's type is not known
}
func stack<S: Shelf>(_: S, on _: [S]) {}

class Base {
    var twin: Self? // error: a subclass would store another type
    var alias: Self { get { self } set {} } // error: it can be set
    func adopt(_: Self) {} // error: a Self cannot be taken in
    lazy weak var parent: Base? = nil // error: both lazy and weak
    static deinit {} // error: only objects are destroyed
}

func bare<each T>(_: T) {} // error: a pack needs 'each'
func unexpanded<each T>(_: each T) {} // error: 'each' needs 'repeat'
func spilled<each T>(_: repeat each T) -> repeat each T { fatalError() } // error: it needs a tuple
func changed<each T>(_: inout repeat each T) {} // error: a pack cannot be inout
func walked<each T, each U>(_ first: repeat each T, second: repeat each U) {
    repeat print(each first, each second) // error: the lengths may differ
    _ = (0, repeat each first, "last").2 // error: its position is not fixed
    let _: [repeat each T] = [] // error: an array has one element type
    _ = { (_: each T) in } // error: 'each' needs 'repeat'
    let (_, _) = (0, repeat each first) // error: its length is not fixed
    _ = Array<repeat each T>() // error: an array has one element type
    0 = (repeat each first) // error: a literal is no tuple
    _ = T.self // error: a pack needs 'each'
}
func crossed<each T>(_ values: repeat each T) {
    for outer in repeat each values {
        for inner in repeat each values { print(outer, inner) } // error: not supported
    }
}
func paired<each T, each U>(_: repeat each T, with: repeat each U) where (repeat (each T, each U)): Any {}
func unpaired() { paired(1, 2, with: 3) } // error: the lengths differ

func delayed(_: inout @autoclosure () -> Int) {} // error: an autoclosure cannot be inout
func delayed(with _: @autoclosure (Int) -> Int) {} // error: an autoclosure has no parameters

struct Sure {
    init(risky: Int) throws {}
    init() { try? self.init(risky: 0) } // error: this initializer cannot fail
}
func locals(text: String) {
    lazy var empty: Int // error: it has no initial value
    _ = { [weak text] in text } // error: a string is not an object
    @Int var wrapped: Int // error: Int is no property wrapper
    print(.missing.self) // error: Any has no such member
    func located(_: Bool = #line) {} // error: a line is no Bool
    func isolated(_: Int = #isolation) {} // error: an actor is no Int
    _ = (located(), isolated())
    _ = Swift.self // error: a module is not a value
}
struct Unique: ~Copyable {}
func child() async {
    async let unique = Unique() // error: a task's result is copied
}

@globalActor protocol Place {} // error: a protocol is no actor
@dynamicCallable struct Script {
    func dynamicallyCall() {}
    func dynamicallyCall(withArguments _: inout [Int]) {}
    func dynamicallyCall(withKeywordArguments _: [Int: Int]) {}
}
func run(script: Script) { script(label: 1) } // error: a label is no Int

class Store { func keep<T>(_: T) {} }
class HashedStore: Store {
    override func keep<T: Hashable>(_: T) {} // error: a caller of Store may pass any type
}

class Handle: ~Copyable {} // error: a class is always copyable
func unhashable() {
    _ = Set([(), 1]) // error: the elements are not Hashable
    _ = [() -> Int: Int].self // error: the key is not Hashable
}
struct Plain {}
let plain = Plain() { _ = plain } // error: it takes no closure
