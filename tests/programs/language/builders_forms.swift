// Checks builders with switches, loops, availability, optional binding and nested closures.
@resultBuilder enum Html {
    static func buildBlock(_ p: String...) -> String { p.joined() }
    static func buildOptional(_ p: String?) -> String { p ?? "" }
    static func buildEither(first p: String) -> String { p }
    static func buildEither(second p: String) -> String { p }
    static func buildArray(_ p: [String]) -> String { p.joined() }
    static func buildExpression(_ e: String) -> String { e }
    static func buildExpression(_ e: Int) -> String { "#\(e)" }
    static func buildExpression(_ e: Void) -> String { "" }
    static func buildLimitedAvailability(_ p: String) -> String { p }
}
func tag(_ n: String, @Html _ body: () throws -> String) rethrows -> String { "<\(n)>\(try body())</\(n)>" }
func each2<T>(_ xs: [T], @Html row: (T) -> String) -> String { xs.map(row).joined() }
struct Page { @Html var body: () -> String; @Html var footer: String { "f"; 1 } }
enum K { case a, b(Int), c }
func risky() throws -> String { "ok" }
var hits = 0
let name: String? = "n"
print(tag("ul") {
    for k in [K.a, .b(2), .c] where hits >= 0 {
        switch k { case .a: tag("li") { "a" }; case .b(let n) where n > 1: n; n * 2; default: "?" }
    }
    if let name, !name.isEmpty { name } else if hits > 0 { 1 }
    let extra = 2 + 3
    extra
    hits += 1
    if #available(macOS 13, *) { "new" }
    each2([1, 2]) { $0; "," }
})
print(try tag("p") { try risky() }, tag("e") {}, tag("r") { return "plain" }, Page { "x"; "y" }.body(), Page {}.footer)
@resultBuilder struct ArrayOf<E> { static func buildBlock(_ e: E...) -> [E] { e } }
func list<E>(@ArrayOf<E> _ f: () -> [E]) -> [E] { f() }
func kinds(@ArrayOf<K> _ f: () -> [K]) -> Int { f().count }
protocol Step {}; struct S1: Step {}; struct S2: Step {}
@ArrayOf<any Step> func steps() -> [any Step] { S1(); S2() }
@ArrayOf<Double> var weights: [Double] { 1.0; 2.5 }
print(list { 1; 2 }, kinds { K.a; K.b(1) }, steps().count, weights)
