// Checks members of existentials that mention Self or associated types, and compositions with classes.
protocol Animal { associatedtype Food: CustomStringConvertible; init(); var food: Food { get }; func clone() -> Self; var twins: [Self] { get }; var maybe: Self? { get }; static func make() -> Self; func with(_ f: (Self) -> Void) }
extension Animal { func clone() -> Self { self }; var twins: [Self] { [self, self] }; var maybe: Self? { self }; static func make() -> Self { Self() }; func with(_ f: (Self) -> Void) { f(self) } }
struct Cow: Animal { var food: String { "hay" } }
final class Hen: Animal { var food: Int { 3 }; init() {} }
let farm: [any Animal] = [Cow(), Hen()]
for a in farm { print(a.food.description, type(of: a.clone()), a.twins.count, a.maybe != nil, type(of: type(of: a).make()), type(of: type(of: a).init())) }
farm[0].with { print(type(of: $0)) }
let getter = farm[0].clone
print(type(of: getter()), farm.map(\.food.description))
class Base { var n = 1; func hi() -> String { "base" } }
protocol P: Base { func p() -> Int }
protocol Q { var q: Int { get set } }
final class D: Base, P, Q { var q = 0; func p() -> Int { n + q }; override func hi() -> String { "d" } }
var x: any P & Q = D(); x.q = 2; x.n = 5
let y: Base & Q = D(); let b: Base = x
print(x.p(), x.hi(), y.hi(), b === x, (b as? P)?.p() as Any, x is AnyObject)
let seqs: [any Sequence<Int>] = [[1], 2...3, Set([4])]
for s in seqs { for v in s { print(v, terminator: " ") }; print(s.map { $0 * 2 }, Array(s), s.contains(4)) }
let cols: [any RandomAccessCollection] = [[1, 2], 0..<5]
print(cols.map { $0.count }, cols.map { $0.first as Any }, cols.map(\.isEmpty))
let hs: [any Hashable] = [1, "a"]
print(Set(hs.map { AnyHashable($0) }).count, hs.map { $0.hashValue == $0.hashValue })
let errs: [any Error] = [CancellationErr()]; struct CancellationErr: Error {}
func name<E: Error>(_ e: E) -> String { "\(E.self)" }
func num(_ n: some BinaryInteger) -> Int { n.bitWidth }
print(name(errs[0]), ([1 as Int8, 2 as UInt32] as [any BinaryInteger]).map { num($0) }, ([1.5, 2] as [any Numeric]).count)
var iter: any IteratorProtocol<Int> = [1, 2].makeIterator()
while let v = iter.next() { print(v) }
