// args: 30
// Filters, groups, sorts and folds records with chained closures.

struct Random {
    var state: UInt64
    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return Int(state >> 33) % bound
    }
}

enum Region: String, CaseIterable { case north, south, east, west }
struct Sale { let id: Int, customer: String, region: Region, amounts: [Int]; var total: Int { amounts.reduce(0, +) } }
func run(_ rounds: Int) {
    var random = Random(state: 2)
    let sales = (0..<20000).map { id in
        Sale(
            id: id, customer: "customer number \(random.next(below: 1500))",
            region: Region.allCases[random.next(below: 4)],
            amounts: (0...random.next(below: 5)).map { _ in random.next(below: 500) })
    }
    var checksum = 0
    for round in 0..<rounds {
        let large = sales.filter { $0.total > 300 + round }
        let byCustomer = Dictionary(grouping: large, by: \.customer).mapValues { $0.map(\.total).reduce(0, +) }
        let ranked = byCustomer.sorted { $0.value != $1.value ? $0.value > $1.value : $0.key < $1.key }
        checksum += ranked.prefix(10).enumerated().map { $0.offset * $0.element.value }.reduce(0, +)
        checksum += large.sorted { $0.total < $1.total }[large.count / 2].id
        checksum += sales.lazy.filter { $0.region == .east }.flatMap(\.amounts).filter { $0 % 7 == round % 7 }.count
        checksum +=
            zip(sales, sales.dropFirst()).filter { $0.region == $1.region }.count
            + Set(large.map { $0.region.rawValue }).count
    }
    print(checksum)
}
run(Int(CommandLine.arguments[1])!)
