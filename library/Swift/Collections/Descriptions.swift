// The bracketed forms in which collections print.

extension Sequence {
    /// `[1, 2, 3]`
    func _describeElements() -> String {
        var text = "["
        var separator = ""
        for element in self {
            text += separator
            text += String(reflecting: element)
            separator = ", "
        }
        text += "]"
        return text
    }
}

/// `["a": 1, "b": 2]`
func _describePairs<Pairs: Collection, Key, Value>(_ pairs: Pairs) -> String
where Pairs.Element == (key: Key, value: Value) {
    if pairs.isEmpty { return "[:]" }
    var text = "["
    var separator = ""
    for pair in pairs {
        text += separator
        text += String(reflecting: pair.key)
        text += ": "
        text += String(reflecting: pair.value)
        separator = ", "
    }
    text += "]"
    return text
}
