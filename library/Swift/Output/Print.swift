// Writing to standard output and to text streams.

@inline(never) public func print(_ items: Any..., separator: String = " ", terminator: String = "\n") {
    let isLocked = _lockOutput()
    defer { if isLocked { _unlockOutput() } }
    var index = 0
    while index < items.count {
        if index > 0 { _writeToOutput(separator) }
        _writeToOutput(_description(of: items[index]))
        index &+= 1
    }
    _writeToOutput(terminator)
}

/// Printing one string needs no array, no existential and none of the code that describes any value.
@inline(never) public func print(_ text: String, terminator: String = "\n") {
    let isLocked = _lockOutput()
    defer { if isLocked { _unlockOutput() } }
    _writeToOutput(text)
    _writeToOutput(terminator)
}

@inline(never) public func debugPrint(_ items: Any..., separator: String = " ", terminator: String = "\n") {
    let isLocked = _lockOutput()
    defer { if isLocked { _unlockOutput() } }
    var output = _StandardOutput()
    _print(items, separator, terminator, isDebug: true, to: &output)
}

public func print<Target: TextOutputStream>(
    _ items: Any..., separator: String = " ", terminator: String = "\n", to output: inout Target
) {
    _print(items, separator, terminator, isDebug: false, to: &output)
}

public func debugPrint<Target: TextOutputStream>(
    _ items: Any..., separator: String = " ", terminator: String = "\n", to output: inout Target
) {
    _print(items, separator, terminator, isDebug: true, to: &output)
}

/// A stream sees one write before each item, which is empty before the first, as it does with swiftc.
private func _print<Target: TextOutputStream>(
    _ items: [Any], _ separator: String, _ terminator: String, isDebug: Bool, to output: inout Target
) {
    var prefix = ""
    for item in items {
        output.write(prefix)
        output.write(isDebug ? String(reflecting: item) : _description(of: item))
        prefix = separator
    }
    output.write(terminator)
}

struct _StandardOutput: TextOutputStream {
    mutating func write(_ string: String) { _writeToOutput(string) }
}

@inline(never) func _writeToOutput(_ text: String) {
    text._withUTF8 { (bytes: UnsafePointer<UInt8>, count: Int) -> Void in _writeOutput(UnsafeRawPointer(bytes), count) }
}
