// args: 12000
// Tokenizes templates by character and renders them with escaping.

struct Random {
    var state: UInt64
    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return Int(state >> 33) % bound
    }
}

enum Piece { case text(String), field(String, filters: [String]), loop(String, [Piece]) }
enum Value { case text(String), number(Int), rows([[String: Value]]) }
struct TemplateError: Error { let message: String }
struct Scanner {
    let source: String
    var index: String.Index
    mutating func read(until marker: Character) -> Substring {
        let start = index
        while index < source.endIndex, source[index] != marker { index = source.index(after: index) }
        defer { if index < source.endIndex { index = source.index(after: index) } }
        return source[start..<index]
    }
    mutating func pieces() -> [Piece] {
        var result: [Piece] = []
        while index < source.endIndex {
            result.append(.text(String(read(until: "{"))))
            let tag = read(until: "}")
            if tag == "end" || tag.isEmpty { break }
            let parts = tag.split(separator: "|").map(String.init)
            result.append(
                tag.hasPrefix("#")
                    ? .loop(String(tag.dropFirst()), pieces()) : .field(parts[0], filters: Array(parts[1...])))
        }
        return result
    }
}
func escape(_ text: String) -> String {
    var result = ""
    for c in text {
        switch c {
        case "<": result += "&lt;"
        case "&": result += "&amp;"
        case "\"": result += "&quot;"
        default: result.append(c)
        }
    }
    return result
}
func render(_ pieces: [Piece], _ values: [String: Value]) throws -> String {
    try pieces.map { piece -> String in
        switch piece {
        case .text(let text): return text
        case let .loop(name, body):
            guard case .rows(let rows)? = values[name] else { throw TemplateError(message: name) }
            return try rows.map { try render(body, $0) }.joined()
        case let .field(name, filters):
            switch values[name] {
            case .number(let n): return "\(n)"
            case .text(let text):
                return filters.reduce(text) {
                    $1 == "upper" ? $0.uppercased() : $1 == "short" ? String($0.prefix(12)) + "…" : escape($0)
                }
            default: throw TemplateError(message: name)
            }
        }
    }.joined()
}
func run(_ pages: Int) {
    var random = Random(state: 8), total = 0
    let source =
        "<html><h1>{title|upper|escape}</h1><table>{#items}<tr><td>{name|escape}</td><td>{name|short}</td><td>{price}</td></tr>{end}</table><p>Merci, à bientôt</p></html>"
    let names = ["Fish & chips with extra salt", "Crème brûlée", "A \"large\" <b>coffee</b>", "Tea"]
    for page in 0..<pages {
        var scanner = Scanner(source: source, index: source.startIndex)
        let rows = (0..<10).map { _ -> [String: Value] in
            ["name": .text(names[random.next(below: 4)]), "price": .number(random.next(below: 5000))]
        }
        total += (try? render(scanner.pieces(), ["title": .text("Order <\(page)>"), "items": .rows(rows)]))?.count ?? 0
    }
    print(total)
}
run(Int(CommandLine.arguments[1])!)
