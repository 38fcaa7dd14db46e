// flags: -swift-version 4.2
// What packages with an old tools version still write.

func check(_ condition: @autoclosure () throws -> Bool, _ message: @autoclosure () -> String) {
    print((try? condition()) == true ? "holds" : message())
}
func require(_ condition: @autoclosure () -> Bool, _ message: @autoclosure () -> String) {
    check(condition, message)
}
require("abc".characters.count == 3, "not three")
require("abc".characters.first == "b", "not b")

let tail: RandomAccessSlice<Range<Int>> = Slice(base: 0..<5, bounds: 3..<5)
print(Array(tail))
