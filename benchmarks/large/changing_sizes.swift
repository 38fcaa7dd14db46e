// args: 3000000
// Fills the heap with objects of one size after another, freeing the first kind in random order.
final class Narrow {
    var value = 0
    var next: Narrow?
}

final class Wide {
    var values = (0, 0, 0, 0, 0, 0)
    var next: Wide?
}

func narrow(_ count: Int) -> Int {
    var all: [Narrow] = []
    for value in 0..<count {
        all.append(Narrow())
        all[value].value = value
    }
    all.shuffle()
    return all.reduce(0) { $0 + $1.value }
}

func wide(_ count: Int) -> Int {
    var all: [Wide] = []
    for value in 0..<count {
        all.append(Wide())
        all[value].values.5 = value
    }
    return all.reduce(0) { $0 + $1.values.5 }
}

func rows(_ count: Int) -> Int {
    (0..<count / 100).map { [Int](repeating: $0, count: 700) }.reduce(0) { $0 + $1[3] }
}

let count = Int(CommandLine.arguments[1])!
print(narrow(count), narrow(count), wide(count), rows(count))
