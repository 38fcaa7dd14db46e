// args: 80000
// Formats, splits and aggregates web server log lines.

struct Random {
    var state: UInt64
    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return Int(state >> 33) % bound
    }
}

struct Entry { let address: String, method: String, path: [Substring], status: Int, bytes: Int }
func parse(_ line: Substring) -> Entry? {
    let fields = line.split(separator: " ")
    guard fields.count == 6, let status = Int(fields[4]), let bytes = Int(fields[5]) else { return nil }
    let path = fields[3].prefix { $0 != "?" }.split(separator: "/")
    return Entry(address: String(fields[0]), method: fields[2].lowercased(), path: path, status: status, bytes: bytes)
}
func run(_ lines: Int) {
    var random = Random(state: 1)
    let sections = ["api", "static", "blog", "shop", "account"], methods = ["GET", "GET", "POST", "PUT"]
    var log = ""
    for i in 0..<lines {
        log +=
            "10.\(random.next(below: 4)).\(random.next(below: 30)).\(random.next(below: 200)) [\(i / 3600):\(i / 60 % 60):\(i % 60)] \(methods[random.next(below: 4)]) "
        log +=
            "/\(sections[random.next(below: 5)])/item-\(random.next(below: 500)).html?session=\(random.next(below: 100000)) \([200, 200, 404, 500][random.next(below: 4)]) \(random.next(below: 9000))\n"
    }
    var traffic: [String: Int] = [:], visitors: [String: Set<String>] = [:], errors = 0
    for entry in log.split(separator: "\n").compactMap(parse) {
        traffic[entry.method + " " + entry.path.joined(separator: "/"), default: 0] += entry.bytes
        visitors[String(entry.path[0]), default: []].insert(entry.address)
        if entry.status >= 400 && entry.path.last!.hasSuffix("7.html") { errors += 1 }
    }
    print(traffic.sorted { ($0.value, $0.key) > ($1.value, $1.key) }.prefix(2), errors)
    print(visitors.map { "\($0.key)=\($0.value.count)" }.sorted())
}
run(Int(CommandLine.arguments[1])!)
