// Just enough JSON to hand a package to the build tool.

func quoted(_ text: String) -> String {
    var result = "\""
    for scalar in text.unicodeScalars {
        if scalar.value < 0x20 || scalar == "\"" || scalar == "\\" {
            result += (scalar.value < 0x10 ? "\\u000" : "\\u00") + String(scalar.value, radix: 16)
        } else {
            result.unicodeScalars.append(scalar)
        }
    }
    return result + "\""
}

func quoted(_ texts: [String]) -> String { list(texts.map { (text: String) -> String in quoted(text) }) }

func list(_ items: [String]) -> String { "[" + items.joined(separator: ",") + "]" }

/// Members without a value are left out.
func object(_ members: [(String, String?)]) -> String {
    var items: [String] = []
    for case let (key, value?) in members { items.append(quoted(key) + ":" + value) }
    return "{" + items.joined(separator: ",") + "}"
}

func quoted(ifAny text: String?) -> String? { text.map { (text: String) -> String in quoted(text) } }
