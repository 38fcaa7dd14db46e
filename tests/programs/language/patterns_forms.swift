// Checks patterns with casts, nested optionals, tuples, ranges and catch clauses.
enum Net: Error { case code(Int, retry: Bool), offline }
struct Other: Error, Equatable { var n: Int; static let fatal = Other(n: 9) }
func ~= (a: Other, e: any Error) -> Bool { (e as? Other) == a }
func run(_ e: any Error) -> String {
    do { throw e } catch Net.code(500..., retry: true), Net.offline { return "retry" } catch Net.code(let c, _) where c < 0 { return "neg" }
    catch let Net.code(c, r) { return "\(c)\(r)" } catch Other.fatal { return "fatal" } catch is Other { return "other" } catch { return "?" }
}
print([Net.code(503, retry: true), Net.offline, Net.code(-1, retry: false), Net.code(4, retry: false), Other(n: 9), Other(n: 1)].map(run))
enum Tree<T> { case leaf; indirect case node(Tree, T, Tree) }
func shape(_ t: Tree<Int>?) -> String { switch t { case nil: "nil"; case .leaf: "leaf"; case .node(.leaf, 0...9, .leaf)?: "small"; case Tree.node(_, let v, _)?: "n\(v)" } }
print(shape(nil), shape(.leaf), shape(.node(.leaf, 3, .leaf)), shape(.node(.leaf, 30, .leaf)))
let deep: Int?? = .some(nil)
switch deep { case let x??: print(x); case .some(nil): print("inner"); case .none: print("outer") }
let any: Any = (1, ["a"])
if case let (n as Int, l as [String]) = any as! (Int, [String]) as (Any, Any) { print(n, l) }
class A {}; class B: A { let v = 2 }
for case let b as B in [A(), B()] { print(b.v) }
switch B() as A { case let b as B where b.v > 5: print("big"); case is B: print("B"); default: print("A") }
switch type(of: B() as A) { case is B.Type: print("B.Type"); default: print("A.Type") }
let flag: Bool? = false
switch flag { case true: print("t"); case false: print("f"); case nil: print("n") }
switch ("a", 3) { case ("a"..."c", let n) where n % 2 == 1, (_, let n) where n > 9: print(n); default: break }
enum Pair { case of(a: Int, b: Int) }
if case let .of(a: a, b: b) = Pair.of(a: 1, b: 2), case .of(let both) = Pair.of(a: 3, b: 4) { print(a, b, both.b) }
let opt: Character? = "x"
switch opt { case "x": print("x"); case let c?: print(c); case nil: break }
switch 3.5 { case ..<0: print("neg"); case 0..<(.pi): print("small"); case .infinity: print("inf"); default: print("big") }
switch Int.max { case .min: print("min"); case .max: print("max"); default: break }
switch [1, 2] { case []: print("empty"); case [1, 2]: print("pair"); default: break }
guard case var (q, r)? = Optional((7, 2)) else { fatalError() }
q += r; r = 0; print(q, r)
let (_, (m, _)): (Int, (Double, String)) = (1, (2, ""))
print(m)
