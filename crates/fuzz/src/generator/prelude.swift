@inline(never) func note(_ tag: Int, _ value: Int) { print(tag, value) }
@inline(never) func input(_ value: Int) -> Int { value &+ Int(CommandLine.argc) &- 1 }
func mix(_ a: Int, _ b: Int) -> Int { (a &* 31 &+ b) % 1_000_003 }
func wrap(_ index: Int, _ count: Int) -> Int { (index & 0xff) % count }
func same<T>(_ value: T) -> T { value }
func through<T>(_ pointer: UnsafeMutablePointer<T>, _ type: T.Type, _ body: (UnsafeMutablePointer<T>) -> Void) { body(pointer) }
var fuel = 200
func spend() -> Bool { fuel -= 1; return fuel > 0 }
var deaths = 0
enum Trouble: Error { case plain, coded(Int), carrying(any Value) }
protocol Value { func digest(_ depth: Int) -> Int }
extension Int: Value { func digest(_ depth: Int) -> Int { self } }
extension UInt8: Value { func digest(_ depth: Int) -> Int { Int(self) } }
extension Double: Value { func digest(_ depth: Int) -> Int { isNaN ? 0 : Int(truncatingIfNeeded: bitPattern) } }
extension Bool: Value { func digest(_ depth: Int) -> Int { self ? 3 : 2 } }
extension String: Value { func digest(_ depth: Int) -> Int { utf8.reduce(5) { mix($0, Int($1)) } } }
extension Optional: Value where Wrapped: Value { func digest(_ depth: Int) -> Int { self?.digest(depth) ?? -1 } }
extension Array: Value where Element: Value { func digest(_ depth: Int) -> Int { reduce(7) { mix($0, $1.digest(depth)) } } }
func inspect(_ value: Any, _ depth: Int) -> Int { (value as? any Value)?.digest(depth) ?? -2 }
protocol Holder<Held> { associatedtype Held; var value: Held { get set } }
extension Holder { mutating func exchange(_ new: Held) -> Held { defer { value = new }; return value } }
struct Box<Held>: Holder { var mark: UInt8 = 1; var value: Held }
extension Box: Value where Held: Value { func digest(_ depth: Int) -> Int { value.digest(depth) } }
final class Ref<Held>: Holder { var value: Held; init(value: Held) { self.value = value } }
struct Shared<Held>: Holder {
private var storage: Ref<Held>
init(value: Held) { storage = Ref(value: value) }
var value: Held {
_read { yield storage.value }
_modify { if !isKnownUniquelyReferenced(&storage) { storage = Ref(value: storage.value) }; yield &storage.value }
}
}
indirect enum Chain<Held>: Holder {
case end(Held), link(Held, Chain)
init(value: Held) { self = .end(value) }
var value: Held {
get { switch self { case .end(let held), .link(let held, _): held } }
set { if case .link(_, let rest) = self { self = .link(newValue, rest) } else { self = .link(newValue, self) } }
}
}
@propertyWrapper struct Counted<Held> { var changes = 0; var wrappedValue: Held { didSet { changes += 1 } }; var projectedValue: Int { changes } }
struct Token<Held>: ~Copyable { let id: Int; var value: Held; consuming func redeem() -> Held { value }; deinit { note(-2, id) } }
func pawn<T>(_ id: Int, _ value: T, _ redeems: Bool) -> T? { let token = Token(id: id, value: value); if redeems { return token.redeem() }; note(-4, id); return nil }
func opened<T: Value>(_ value: T) -> Int { Box(value: [value, value]).digest(2) }
struct Postponed<Held> { let make: (Int) -> Held; lazy var value = make(1); init(_ make: @escaping (Int) -> Held) { self.make = make } }
class Fragile<Held> {
let value: Held
init(_ value: Held, _ stage: Int) throws { if stage == 0 { throw Trouble.plain }; self.value = value; if stage == 1 { throw Trouble.plain } }
}
final class Brittle<Held>: Fragile<Held> {
let spare: Held
override init(_ value: Held, _ stage: Int) throws { spare = value; if stage == 2 { throw Trouble.plain }; try super.init(value, stage); if stage == 3 { throw Trouble.plain } }
}
actor Vault<Held> { var value: Held; init(_ value: Held) { self.value = value }; func exchange(_ new: Held) -> Held { let old = value; value = new; return old } }
