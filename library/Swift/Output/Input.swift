// What a program is given: its arguments and its standard input.

public enum CommandLine {
    public static var argc: Int32 { Int32(truncatingIfNeeded: _argumentCount()) }
    public static var unsafeArgv: UnsafeMutablePointer<UnsafeMutablePointer<Int8>?> { _arguments() }
    public static var arguments: [String] = _argumentStrings()
}

private func _argumentStrings() -> [String] {
    var strings: [String] = []
    var slot = _arguments()
    while let argument = slot.pointee {
        strings.append(String(cString: UnsafePointer<CChar>(argument)))
        slot += 1
    }
    return strings
}

@_silgen_name("getline")
private func _getLine(
    _ line: UnsafeMutablePointer<UnsafeMutablePointer<UInt8>?>, _ capacity: UnsafeMutablePointer<Int>,
    _ file: OpaquePointer
) -> Int

/// The next line of standard input, or `nil` at its end. Bytes that are not UTF-8 become U+FFFD.
public func readLine(strippingNewline: Bool = true) -> String? {
    var line: UnsafeMutablePointer<UInt8>? = nil
    var capacity = 0
    var count = _readLine(into: &line, capacity: &capacity)
    guard let bytes = line else { return nil }
    defer { bytes.deallocate() }
    if count <= 0 { return nil }
    if strippingNewline, bytes[count &- 1] == 0x0A {
        count &-= 1
        if count > 0, bytes[count &- 1] == 0x0D { count &-= 1 }
    }
    return String(_repairing: UnsafePointer<UInt8>(bytes), count: count)
}

private func _readLine(into line: inout UnsafeMutablePointer<UInt8>?, capacity: inout Int) -> Int {
    _getLine(Builtin.address(&line), Builtin.address(&capacity), _standardStream(0))
}
