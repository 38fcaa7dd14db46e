// Stopping the program. All of these are inlined, so a trap carries the line of its caller.

/// Traps with a message made at run time.
@_transparent package func _trap(_ message: String) -> Never {
    let text = _immortalBytes(of: message)
    Builtin.trap(text.start, text.count)
}

/// Names the place that the caller gave. Line 0 says that there is none, and folds away.
@_transparent func _trap(_ message: String, _ file: StaticString, _ line: UInt) -> Never {
    if line != 0 { _trap(message, blaming: file, line: line) }
    _trap(message)
}

@inline(never) func _trap(_ message: String, blaming file: StaticString, line: UInt) -> Never {
    let text = _immortalBytes(of: message)
    _trapAt(text.start, text.count, file._text.isEmpty ? nil : file.utf8Start, UInt32(truncatingIfNeeded: line))
}

/// A copy of the UTF-8 of `text` that is never freed.
@inline(never) func _immortalBytes(of text: String) -> (start: UnsafeRawPointer, count: Int) {
    let record = text._withUTF8 { (bytes: UnsafePointer<UInt8>, count: Int) -> UnsafePointer<Int> in
        _intern(UnsafeRawPointer(bytes), count)
    }
    return (UnsafeRawPointer(record + 1), record.pointee)
}

@inline(never) func _failureMessage(_ kind: String, _ detail: String) -> String {
    detail.isEmpty ? kind : kind + ": " + detail
}

@_transparent public func fatalError(
    _ message: @autoclosure () -> String = "", file: StaticString = "", line: UInt = 0
) -> Never {
    _trap(message(), file, line)
}

@_transparent public func precondition(
    _ condition: @autoclosure () -> Bool, _ message: @autoclosure () -> String = "",
    file: StaticString = "", line: UInt = 0
) {
    if Builtin.expect(condition(), true) { return }
    _trap(_failureMessage("Precondition failed", message()), file, line)
}

@_transparent public func preconditionFailure(
    _ message: @autoclosure () -> String = "", file: StaticString = "", line: UInt = 0
) -> Never {
    _trap(message(), file, line)
}

@_transparent public func assert(
    _ condition: @autoclosure () -> Bool, _ message: @autoclosure () -> String = "",
    file: StaticString = "", line: UInt = 0
) {
    guard Builtin.isDebugBuild() else { return }
    if condition() { return }
    _trap(_failureMessage("Assertion failed", message()), file, line)
}

@_transparent public func assertionFailure(
    _ message: @autoclosure () -> String = "", file: StaticString = "", line: UInt = 0
) {
    if Builtin.isDebugBuild() { _trap(message(), file, line) }
}
