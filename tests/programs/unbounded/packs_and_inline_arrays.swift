// flags: --no-specialize
// Shared code passes its own parameters on in packs and as the elements of inline arrays.
func zipped<each A, each B>(_ a: repeat each A, with b: repeat each B) -> (repeat (each A, each B)) {
    (repeat (each a, each b))
}
func count<each T>(_ x: repeat each T) -> Int {
    var n = 0
    for _ in repeat each x { n += 1 }
    return n
}
struct Many<each T> {
    var items: (repeat each T)
    func show() {
        repeat print(each items, terminator: ";")
        print()
    }
}
func outer<X: CustomStringConvertible>(_ x: X) {
    print(zipped(x, 1, with: "a", [x]), count(), count(x, x))
    Many(items: (x, [x], true)).show()
}
func inline<T>(_ x: T) -> [T] {
    var a = InlineArray<3, T>(repeating: x)
    let b = a
    a[1] = b[2]
    return a.indices.map { a[$0] } + [b[0]]
}
outer(1.5)
outer("s")
print(inline("a string that lives on the heap \(1)"), inline(Int8(1)))
