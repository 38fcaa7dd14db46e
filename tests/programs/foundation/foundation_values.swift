// Index sets, comparators, counted sets and broken-down C time.
import Foundation

var indices: IndexSet = [9, 1, 2]
indices.insert(integersIn: 4...6)
indices.remove(5)
print(indices, Array(indices), Array(indices.reversed()), indices.rangeView.count, indices.integerGreaterThan(6) as Any, Array(indices.subtracting([1, 9])))
let path: IndexPath = [1, 2]
print(path.appending(3), path < [1, 3], path.last as Any)

struct Player { let name: String, score: Int }
let players = [Player(name: "b", score: 1), Player(name: "a", score: 1), Player(name: "c", score: 5)]
print(players.sorted(using: [KeyPathComparator(\.score, order: .reverse), KeyPathComparator(\.name)]).map(\.name))

let counted = NSCountedSet(array: ["x", "y", "x"])
counted.remove("y")
print(counted.count, counted.count(for: "x"), 1_234_567.formatted(), (1234.0 / 7).formatted(), DispatchTimeInterval.seconds(1) == .milliseconds(1000))

var (moment, parts) = (time_t(86_400 * 365), tm())
gmtime_r(&moment, &parts)
var text = [CChar](repeating: 0, count: 32)
let length = strftime(&text, 32, "%Y-%m-%d %a", &parts)
print(String(decoding: text.prefix(length).map { UInt8($0) }, as: UTF8.self), timegm(&parts))
