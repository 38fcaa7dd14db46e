// Reading the pieces of dates and zone rules from text.

struct TextReader {
    var rest: Substring

    init(_ text: Substring) { rest = text }

    var isAtEnd: Bool { rest.isEmpty }

    /// Ignores case.
    mutating func skip(_ expected: String) -> Bool {
        guard rest.prefix(expected.count).lowercased() == expected.lowercased() else { return false }
        rest.removeFirst(expected.count)
        return true
    }

    mutating func take(atMost limit: Int = Int.max, while isWanted: (Character) -> Bool) -> Substring {
        let taken = rest.prefix(limit).prefix(while: isWanted)
        rest.removeFirst(taken.count)
        return taken
    }

    mutating func digits(atMost limit: Int = 9) -> Substring { take(atMost: limit) { $0.isASCII && $0.isNumber } }
    mutating func number(atMost limit: Int = 9) -> Int? { Int(digits(atMost: limit)) }

    /// The position of the longest of `names` that comes next.
    mutating func choice(among names: [String]) -> Int? {
        names.indices.sorted { names[$0].count > names[$1].count }.first { skip(names[$0]) }
    }

    /// Seconds, written with an optional sign as hours, and perhaps `:minutes` and `:seconds`.
    mutating func clockTime() -> Int? {
        let isNegative = !skip("+") && skip("-")
        guard var seconds = number().map({ $0 * 3600 }) else { return nil }
        for unit in [60, 1] where skip(":") { seconds += unit * (number() ?? 0) }
        return isNegative ? -seconds : seconds
    }

    /// Seconds ahead of UTC, written `Z`, `+5`, `+0530` or `+05:30`.
    mutating func offset() -> Int? {
        if skip("Z") { return 0 }
        let isNegative = skip("-")
        guard isNegative || skip("+"), let hours = number(atMost: 2) else { return nil }
        _ = skip(":")
        let seconds = hours * 3600 + (number(atMost: 2) ?? 0) * 60
        return isNegative ? -seconds : seconds
    }
}
