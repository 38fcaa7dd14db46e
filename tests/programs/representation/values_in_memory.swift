// Values too large for registers keep their bytes while the memory that they came from changes.
struct Big { var a, b, c, d, e, f, g, h, i: Int }
struct Named { var big: Big; var name: String }
struct Failure: Error { var big: Big }

func big(_ n: Int) -> Big { Big(a: n, b: n + 1, c: n + 2, d: n + 3, e: n + 4, f: n + 5, g: n + 6, h: n + 7, i: n + 8) }

final class Holder {
    var value = big(0)
    @inline(never) func replace(whileReading old: Big) -> Int {
        value = big(100)
        return old.i
    }
}

@inline(never) func rotate(_ times: Int) -> (Int, Int, Int) {
    var (x, y, z) = (big(1), big(10), big(100))
    for _ in 0..<times { (x, y, z) = (y, z, x) }
    return (x.i, y.i, z.i)
}

@inline(never) func previous(_ count: Int) -> Int {
    var last = Named(big: big(0), name: "a name that does not fit in place")
    var total = 0
    for n in 1...count {
        let next = Named(big: big(n), name: last.name)
        total += last.big.a * next.big.b
        last = next
    }
    return total
}

@inline(never) func check(_ n: Int) throws(Failure) -> Big {
    if n < 0 { throw Failure(big: big(n)) }
    return big(n)
}

let holder = Holder()
print(holder.replace(whileReading: holder.value), holder.value.i)
print(rotate(1), rotate(2), rotate(3))
print(previous(4))
for n in [1, -20] {
    do { print(try check(n).i) } catch { print("threw", error.big.i) }
}
let captured = Named(big: big(5), name: "captured")
func later(_ value: Named) -> (Int) -> Big { { big(value.big.i + $0) } }
print(later(captured)(1).a)
