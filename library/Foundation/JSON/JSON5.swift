// JSON5, rewritten as JSON.

/// What is wrong with the text stays wrong, for the JSON parser to report.
func strictJSON(fromJSON5 data: Data) -> Data {
    var reader = TextReader(String(decoding: data, as: UTF8.self)[...])
    var output = ""
    while let first = reader.rest.first {
        if reader.skip("//") {
            _ = reader.take { !$0.isNewline }
        } else if reader.skip("/*"), let end = reader.rest.range(of: "*/") {
            reader.rest = reader.rest[end.upperBound...]
        } else if reader.skip("\"") || reader.skip("'") {
            output += "\"" + stringBody(&reader, closing: first)
        } else {
            let word = reader.take { $0.isLetter || $0.isNumber || "_$+-.".contains($0) }
            let isKey = !word.isEmpty && reader.rest.first { !$0.isWhitespace } == ":"
            output +=
                isKey ? "\"\(word)\"" : word.isEmpty ? String(reader.take(atMost: 1) { _ in true }) : strictNumber(word)
        }
    }
    return Data(output.utf8)
}

private func stringBody(_ reader: inout TextReader, closing: Character) -> String {
    var body = ""
    while let character = reader.rest.popFirst() {
        if character == closing { return body + "\"" }
        guard character == "\\", let escaped = reader.rest.popFirst() else {
            body += character == "\"" ? "\\\"" : String(character)
            continue
        }
        if !escaped.isNewline { body += escaped == "'" ? "'" : escaped == "x" ? "\\u00" : "\\\(escaped)" }
    }
    return body
}

private func strictNumber(_ word: Substring) -> String {
    let (sign, digits) = (word.hasPrefix("-") ? "-" : "", word.dropFirst("+-".contains(word.prefix(1)) ? 1 : 0))
    if digits.lowercased().hasPrefix("0x"), let number = UInt128(digits.dropFirst(2), radix: 16) {
        return sign + number.description
    }
    return sign + (digits.hasPrefix(".") ? "0" : "") + digits + (digits.hasSuffix(".") ? "0" : "")
}
