// Checks opaque types in properties, subscripts, structural positions and as associated types.
protocol Shape { associatedtype Unit: Numeric; var size: Unit { get }; func scaled() -> Self }
struct Sq: Shape { var size: Int; func scaled() -> Sq { Sq(size: size * 2) } }
struct Wrap<S: Shape>: Shape { var s: S; var size: S.Unit { s.size + 1 }; func scaled() -> Self { Wrap(s: s.scaled()) } }
func make() -> some Shape { Sq(size: 2) }
func wrap(_ s: some Shape) -> some Shape { Wrap(s: s) }
func pair() -> (some Equatable, some Collection) { (1, "ab") }
func maybe(_ b: Bool) -> (some Hashable)? { b ? "x" : nil }
func list() -> [some Numeric] { [1.5] }
func count(_ n: Int) -> some Sequence<Int> { if n > 0 { return Array(0..<n) } else { return [Int]() } }
struct Holder { var shape: some Shape { Sq(size: 5) }; let fixed: some Equatable = 3; subscript(i: Int) -> some Comparable { i * 2 }; static let z: some Numeric = 0.5 }
protocol Factory { associatedtype Made: Shape; func build() -> Made }
struct F: Factory { func build() -> some Shape { wrap(make()) } }
var s = make(); s = s.scaled()
print(s.size, wrap(s).scaled().size, type(of: wrap(s)), pair().0 == pair().0, pair().1.count, maybe(true)! == maybe(true)!, list()[0] * list()[0])
print(count(3).reduce(0, +), Holder().shape.size, Holder()[1] < Holder()[2], Holder().fixed == Holder().fixed, Holder.z, F.Made.self, s is Sq)
let top: some Collection<Int> = [1, 2]
print(top.first! + 1, [make(), make()].map(\.size), (make() as any Shape).size)
