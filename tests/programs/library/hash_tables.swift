// Checks dictionaries and sets against a plain array, through growth, removal and copying.
var state: UInt64 = 7
func next(below bound: Int) -> Int {
    state = state &* 6364136223846793005 &+ 1442695040888963407
    return Int(state >> 33) % bound
}
for size in [3, 12, 40, 2000] {
    var model = [Int?](repeating: nil, count: size)
    var table: [String: Int] = [:]
    var snapshot = (model, table)
    var faults = 0
    func name(_ key: Int) -> String { key % 2 == 0 ? "k\(key)" : "a key that needs the heap \(key)" }
    for step in 0..<6000 {
        let key = next(below: size)
        switch next(below: 7) {
        case 0: table[name(key)] = step; model[key] = step
        case 1: table[name(key)] = nil; model[key] = nil
        case 2: table[name(key), default: 0] += 1; model[key] = (model[key] ?? 0) + 1
        case 3: table[name(key)]? += 2; model[key]? += 2
        case 4: if table.updateValue(1, forKey: name(key)) != model[key] { faults += 1 }; model[key] = 1
        case 5: if table.removeValue(forKey: name(key)) != model[key] { faults += 1 }; model[key] = nil
        default: if step % 9 == 0 { snapshot = (model, table) }
        }
    }
    for key in 0..<size where table[name(key)] != model[key] || snapshot.1[name(key)] != snapshot.0[key] { faults += 1 }
    print(size, table.count, table.values.reduce(0, +), table.indices.count, faults)
}

var ages = ["ann": 31, "bob": 25, "cy": 40]
ages.merge(["bob": 1, "di": 2], uniquingKeysWith: +)
ages.merge([("di", 9)]) { old, _ in old }
ages.values[ages.index(forKey: "cy")!] += 1
print(ages.sorted { $0.key < $1.key }, ages.keys.sorted(), ages.keys.contains("di"), ages.filter { $0.value > 40 })
print(ages.mapValues { $0 * 2 }["ann"]!, ages.compactMapValues { $0 < 5 ? "\($0)" : nil }, ages.max { $0.value < $1.value }!, ages == ages.mapValues { $0 })
print(ages.remove(at: ages.firstIndex { $0.value == 2 }!), ages.count, [Int: Int](), ["a": [1: nil as Int?]])
print(Dictionary(grouping: 1...7) { $0 % 3 }.sorted { $0.key < $1.key }, Dictionary(uniqueKeysWithValues: zip("ab", 1...))["b"]!)
print(Dictionary("banana".map { ($0, 1) }, uniquingKeysWith: +)["a"]!, Dictionary(uniqueKeysWithValues: ages.map { ($1, $0) })[31]!)
print(Dictionary(uniqueKeysWithValues: ages.sorted { $0.key < $1.key }.prefix(1).map { ($0.key, $0.value) }))
var optionals: [String: Int?] = ["a": nil]
optionals["b"] = .some(nil); optionals["a"] = nil
print(optionals)

var set: Set = [1, 2, 3, 4]
print(set.insert(2), set.insert(5), set.update(with: 5) as Any, set.remove(1) as Any, set.remove(9) as Any)
print(set.union([9]).sorted(), set.intersection(4...9).sorted(), set.subtracting([2, 3]).sorted(), set.symmetricDifference([5, 6]).sorted())
print(set.isSubset(of: 0...9), set.isStrictSubset(of: set), set.isSuperset(of: [2]), set.isStrictSuperset(of: [2, 2]), set.isDisjoint(with: [7]))
set.formUnion(0..<500); set.subtract(Set(10..<490)); set.formIntersection(Set(5..<1000))
var drained = 0
while let member = set.popFirst() { drained += member }
print(drained, set, Set([Set([1, 2]), Set([2, 1])]).count, Set([[1: 2, 3: 4], [3: 4, 1: 2]]).count, Set("hello").count)
print(Set(["é", "e\u{301}", "K", "\u{212A}", "a long string ending in é", "a long string ending in e\u{301}"]).count)
print(Set<AnyHashable>([1, 1.0, UInt8(1), "1", 1.5]).count, AnyHashable("a"), [AnyHashable(2)], AnyHashable(3).base is Int)

var whole = Hasher(), pieces = Hasher()
whole.combine(0x0807_0605_0403_0201 as UInt64); whole.combine(9 as UInt8)
pieces.combine(1 as UInt8); pieces.combine(0x0504_0302 as UInt32); pieces.combine(0x0908_0706 as UInt32)
print(whole.finalize() == pieces.finalize())
