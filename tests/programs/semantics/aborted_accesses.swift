// An in-place access that ends in an error skips `didSet` and what follows `yield`; setters still run.
struct Stop: Error {}
protocol Counted { var simple: Int { get set } }
struct Value: Counted {
    var simple = 0 { didSet { print("simple", simple) } }
    var full = 0 { didSet { print("full", oldValue, full) } }
    var yielded: Int {
        get { simple }
        _modify {
            defer { print("deferred") }
            yield &simple
            print("resumed")
        }
    }
}
class Object: Counted { var simple = 0 { didSet { print("object", simple) } } }
func change(_ number: inout Int, fails: Bool) throws {
    number += 1
    if fails { throw Stop() }
}
func generic<T: Counted>(_ counted: inout T, fails: Bool) { try? change(&counted.simple, fails: fails) }
for fails in [true, false] {
    print("fails:", fails)
    var value = Value()
    var object = Object()
    var boxed: any Counted = value
    try? change(&value.simple, fails: fails)
    try? change(&value.full, fails: fails)
    try? change(&value.yielded, fails: fails)
    try? change(&object.simple, fails: fails)
    try? change(&boxed.simple, fails: fails)
    generic(&value, fails: fails)
    generic(&object, fails: fails)
    print(value.simple, object.simple, boxed.simple)
}
