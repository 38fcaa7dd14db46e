// Witnesses and overrides whose signatures differ from what they implement.
struct Problem: Error {}
protocol Source {
    init?(size: Int) throws
    static func standard() -> Self
    static func == (a: Self, b: Self) -> Bool
    func next(after: consuming String) throws -> String
    static var title: String { get }
}
extension Source {
    static var title: String { "default for \(Self.self)" }
    init() { self = Self.standard() }
    init(doubled size: Int) throws { self = try Self(size: size * 2)! }
}
struct Fixed: Source {
    var size: Int
    static func standard() -> Fixed { Fixed(size: 1) }
    func next(after: String) -> String { after + "\(size)" }
}
func == (a: Fixed, b: Fixed) -> Bool { a.size == b.size }
class Growing: Source {
    var size: Int
    required init(size: Int) { self.size = size }
    class func standard() -> Self { Self(size: 2) }
    static func == (a: Growing, b: Growing) -> Bool { a === b }
    func next(after: String) throws -> String { throw Problem() }
}
final class Faster: Growing {
    override func next(after: String) -> String { "faster \(size) \(after)" }
}
func use<S: Source>(_: S.Type) throws {
    let source = try S(doubled: 4)
    print(S.title, type(of: source), source == S(), (try? source.next(after: "go")) ?? "threw")
}
try use(Fixed.self)
try use(Growing.self)
try use(Faster.self)

protocol Token { static var end: Self { get }; static func word(_ text: String) -> Self }
enum Lexeme: Token { case end, word(String) }
func tokens<T: Token>() -> [T] { [.word("w"), .end] }
for token in tokens() as [Lexeme] { print(token) }

class Shelter<Resident> {
    func adopt(_ name: String) -> Growing? { nil }
    func greet(_ guest: Faster) -> Any { 0 }
    func count() -> Int? { nil }
    func pair<U>(_ resident: Resident, _ other: U) -> String { "base" }
    init?(open: Bool) { if !open { return nil } }
    convenience init?() { self.init(open: true) }
}
final class Kennel: Shelter<[Int]> {
    override func adopt(_ name: String) -> Faster { Faster(size: name.count) }
    override func greet(_ guest: Growing?) -> Any { guest!.size }
    override func count() -> Int { 3 }
    override func pair<U>(_ resident: [Int], _ other: U) -> String { "\(resident) \(other)" }
    override init(open: Bool) { super.init(open: true)! }
}
let shelter: Shelter<[Int]> = Kennel()!
print(shelter.adopt("four")!.size, shelter.greet(Faster(size: 6)), shelter.count()!, shelter.pair([1], 2.5))
