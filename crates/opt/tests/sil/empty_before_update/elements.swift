// pass: fold-values, promote-slots, empty-before-update

// function: dictionary(_:_:)
// check: emptyStorage
// check: .set"
// check: append
// check: .set"
func dictionary(_ table: inout [Int: [Int]], _ key: Int) {
    var list = table[key]!
    list.append(1)
    table[key] = list
}

// function: array(_:_:)
// check: emptyStorage
// check: append
func array(_ rows: inout [[Int]], _ index: Int) {
    var row = rows[index]
    row.append(1)
    rows[index] = row
}

// function: readMeanwhile(_:_:)
// check-not: emptyStorage
func readMeanwhile(_ table: inout [Int: [Int]], _ key: Int) -> Int {
    var list = table[key]!
    list.append(1)
    let before = table[0]!.count
    table[key] = list
    return before
}

// function: notAlwaysStored(_:_:)
// check-not: emptyStorage
func notAlwaysStored(_ table: inout [Int: [Int]], _ key: Int) {
    var list = table[key]!
    list.append(1)
    if list.count < 3 { table[key] = list }
}

// function: oldValueIsUsed(_:_:)
// check-not: emptyStorage
func oldValueIsUsed(_ table: inout [Int: [Int]], _ key: Int) -> [Int]? {
    var list = table[key]!
    list.append(1)
    return table.updateValue(list, forKey: key)
}

struct LoudKey: Hashable {
    func hash(into hasher: inout Hasher) { print("hashed") }
}

// function: hashingIsSeen(_:_:)
// check-not: emptyStorage
func hashingIsSeen(_ table: inout [LoudKey: [Int]], _ key: LoudKey) {
    var list = table[key]!
    list.append(1)
    table[key] = list
}

struct NamedKey: Hashable { var name: String }

// function: keyHoldsText(_:_:)
// check: emptyStorage
// check: append
func keyHoldsText(_ table: inout [NamedKey: [Int]], _ key: NamedKey) {
    var list = table[key]!
    list.append(1)
    table[key] = list
}

var named = [NamedKey(name: "a"): [0]]
keyHoldsText(&named, NamedKey(name: "a"))
var loud = [LoudKey(): [0]]
hashingIsSeen(&loud, LoudKey())
var table = [0: [0]], rows = [[0]]
dictionary(&table, 0)
array(&rows, 0)
notAlwaysStored(&table, readMeanwhile(&table, 0))
_ = oldValueIsUsed(&table, 0)
