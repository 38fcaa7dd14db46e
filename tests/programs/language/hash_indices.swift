// An index of a set or dictionary outlasts a copy, a changed value, an insertion with room and a removal that finds nothing.
var stock = ["nut": 1, "bolt": 2, "pin": 3]
stock.reserveCapacity(20)
let bolt = stock.index(forKey: "bolt")!
var copy = stock
copy["washer"] = 4
copy["bolt"]? += 10
copy["rivet"]? += 1
copy.removeValue(forKey: "rivet")
copy.values[bolt] *= 2
print(stock[bolt], copy[bolt], copy.keys[bolt], stock.mapValues { -$0 }[bolt])
print(copy.remove(at: bolt), stock.values[bolt], stock.indices.count, stock.indices.contains(bolt))

var small: Set = [1]
small.reserveCapacity(4)
let one = small.startIndex
small.insert(2)
small.insert(3)
print(small[one], Set<Int>().startIndex == Set<Int>().endIndex, MemoryLayout<Set<Int>.Index>.size)
