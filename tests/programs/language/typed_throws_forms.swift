// Checks typed throws in protocols, initializers, accessors, closures and generic forwarding.
enum E: Error { case a, b(Int) }
protocol Loader { associatedtype Failure: Error; func load() throws(Failure) -> Int }
struct Safe: Loader { func load() -> Int { 1 } }
struct Risky: Loader { func load() throws(E) -> Int { throw .b(2) } }
struct Loose: Loader { func load() throws -> Int { throw E.a } }
func twice<L: Loader>(_ l: L) throws(L.Failure) -> Int { try l.load() * 2 }
print(twice(Safe()), Safe.Failure.self, Risky.Failure.self, Loose.Failure.self)
do { _ = try twice(Risky()) } catch { print(type(of: error), error) }
struct T { let v: Int; init(_ v: Int) throws(E) { guard v > 0 else { throw .a }; self.v = v }
    var half: Int { get throws(E) { if v % 2 == 1 { throw .b(v) }; return v / 2 } }
    subscript(i: Int) -> Int { get throws { if i > 0 { throw E.a }; return v } } }
protocol HasValue { var value: Int { get throws } }
struct V: HasValue { var value: Int { get throws { throw E.a } } }
do { print(try T(2).half, try T(3).half) } catch .b(let n) { print("odd", n) } catch { print(error) }
print((try? T(1)[1]) as Any, (try? (V() as HasValue).value) as Any)
func mapped<X, Y, F: Error>(_ xs: [X], _ f: (X) throws(F) -> Y) throws(F) -> [Y] { var r: [Y] = []; for x in xs { r.append(try f(x)) }; return r }
print(mapped([1]) { $0 + 1 })
do { _ = try mapped([0], T.init) } catch { print(type(of: error)) }
func all(_ xs: [Int]) throws(E) -> [T] { try xs.map { (x) throws(E) in try T(x) } }
print((try? all([1]))?.count as Any)
func exhaustive() -> String { do { _ = try T(0); return "ok" } catch { switch error { case .a: return "a"; case .b: return "b" } } }
func never() throws(Never) -> Int { 3 }
print(exhaustive(), never())
let stored: () throws(E) -> Void = { () throws(E) in throw .a }
do { try stored() } catch { print(error == .a) }
extension E: Equatable {}
