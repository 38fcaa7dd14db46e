// The keys that lead to a value. Few are ever read, so a path shares its start and names indices late.

indirect enum CodingPath {
    case root
    case key(CodingPath, any CodingKey)
    case index(CodingPath, Int)

    var keys: [any CodingKey] {
        switch self {
        case .root: return []
        case .key(let parent, let key): return parent.keys + [key]
        case .index(let parent, let index): return parent.keys + [_CodingKey(intValue: index)]
        }
    }
}

/// Its name shows in the description of an error.
struct _CodingKey: CodingKey {
    let stringValue: String
    let intValue: Int?

    init(stringValue: String) { (self.stringValue, intValue) = (stringValue, nil) }
    init(intValue: Int) { (stringValue, self.intValue) = ("Index \(intValue)", intValue) }

    static var superKey: _CodingKey { _CodingKey(stringValue: "super") }
}

extension DecodingError {
    static func mismatch(_ type: Any.Type, found: String, at path: CodingPath) -> DecodingError {
        .typeMismatch(
            type,
            .init(codingPath: path.keys, debugDescription: "Expected to decode \(type) but found \(found) instead."))
    }

    static func missing(_ key: any CodingKey, at path: CodingPath) -> DecodingError {
        .keyNotFound(
            key,
            .init(
                codingPath: path.keys, debugDescription: "No value associated with key \(key) (\"\(key.stringValue)\")."
            ))
    }

    static func pastEnd(_ wanted: Any.Type, at path: CodingPath) -> DecodingError {
        .valueNotFound(wanted, .init(codingPath: path.keys, debugDescription: "Unkeyed container is at end."))
    }
}

/// `sourceURLText` becomes `source_url_text`.
@inline(never) func snakeCased(_ name: String) -> String {
    let letters = [Character](name)
    var result = ""
    for (index, letter) in letters.enumerated() {
        if index > 0 && letter.isUppercase {
            let endsAcronym = index > 1 && index + 1 < letters.count && letters[index + 1].isLowercase
            if !letters[index - 1].isUppercase || endsAcronym { result += "_" }
        }
        result += letter.lowercased()
    }
    return result
}

/// `source_url` becomes `sourceUrl`. Underscores at either end stay.
@inline(never) func camelCased(_ name: String) -> String {
    let words = name.split(separator: "_")
    guard words.count > 1, let first = words.first, let last = words.last else { return name }
    var result = String(name[..<first.startIndex]) + first.lowercased()
    for word in words.dropFirst() { result += word.prefix(1).uppercased() + word.dropFirst().lowercased() }
    return result + name[last.endIndex...]
}
