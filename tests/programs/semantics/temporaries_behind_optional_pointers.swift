// A string or an array that is passed for an optional pointer lives until the call returns.
import Glibc

@inline(never) func show(_ text: UnsafePointer<CChar>?) { print(text.map { String(cString: $0) } ?? "nothing") }
@inline(never) func sum(_ numbers: UnsafePointer<Int>?) { print(numbers.map { $0[0] + $0[1] } ?? 0) }
@inline(never) func name(_ exists: Bool) -> String? { exists ? "an optional string" : nil }
@inline(never) func pair(_ first: Int) -> [Int]? { [first, first + 1] }

show("a literal")
show(name(true))
show(name(false))
sum([1, 2].map { $0 * 2 })
sum(pair(5))
fflush(nil)
_ = write(1, "written\n", 8)
