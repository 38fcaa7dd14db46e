// `String(format:)`: C's conversions, and `%@` for strings.

extension String: CVarArg {
    /// Only `%@` can take a string, and it never asks for this word.
    public var _variadicWord: UInt64 { 0 }

    public init(format: String, _ arguments: any CVarArg...) { self.init(format: format, arguments: arguments) }

    public init(format: String, arguments: [any CVarArg]) {
        var reader = FormatReader(format: [UInt8](format.utf8), arguments: arguments)
        reader.run()
        self.init(decoding: reader.output, as: UTF8.self)
    }

    // Numbers are written in the same way in every locale.
    public init(format: String, locale: Locale?, _ arguments: any CVarArg...) {
        self.init(format: format, arguments: arguments)
    }
    public init(format: String, locale: Locale?, arguments: [any CVarArg]) {
        self.init(format: format, arguments: arguments)
    }
    public static func localizedStringWithFormat(_ format: String, _ arguments: any CVarArg...) -> String {
        String(format: format, arguments: arguments)
    }

    public func appendingFormat(_ format: String, _ arguments: any CVarArg...) -> String {
        self + String(format: format, arguments: arguments)
    }
}

/// Cuts a format into directives, and has the C library convert each one.
private struct FormatReader {
    let format: [UInt8]
    let arguments: [any CVarArg]
    var output: [UInt8] = []
    var position = 0
    var argumentIndex = 0

    mutating func run() {
        while position < format.count {
            let byte = format[position]
            position += 1
            if byte == UInt8(ascii: "%") { convertDirective() } else { output.append(byte) }
        }
    }

    mutating func convertDirective() {
        var directive: [UInt8] = [UInt8(ascii: "%")]
        var operands: [any CVarArg] = []
        while position < format.count {
            let byte = format[position]
            position += 1
            directive.append(byte)
            switch Unicode.Scalar(byte) {
            case "$":
                // `%2$d` names its argument.
                argumentIndex = (Int(String(decoding: directive[1..<directive.count - 1], as: UTF8.self)) ?? 0) - 1
                directive.removeLast(directive.count - 1)
            case "*":
                operands.append(nextArgument())
            case "0"..."9", "-", "+", " ", "#", "'", ".", "h", "l", "q", "z", "t", "j":
                continue
            case "@":
                return output.append(contentsOf: String(describing: nextArgument()).utf8)
            case "d", "i", "u", "x", "X", "o", "c", "s", "p", "f", "F", "e", "E", "g", "G", "a", "A":
                operands.append(nextArgument())
                return convertInC(directive, operands)
            default:
                return output.append(byte)
            }
        }
    }

    mutating func nextArgument() -> any CVarArg {
        guard argumentIndex >= 0, argumentIndex < arguments.count else { return 0 as Int }
        argumentIndex += 1
        return arguments[argumentIndex - 1]
    }

    mutating func convertInC(_ directive: [UInt8], _ operands: [any CVarArg]) {
        let text = String(decoding: directive, as: UTF8.self)
        var capacity = 64
        while true {
            let buffer = UnsafeMutablePointer<CChar>.allocate(capacity: capacity)
            defer { buffer.deallocate() }
            let count = Int(
                withVaList(operands) { (list: CVaListPointer) -> Int32 in vsnprintf(buffer, capacity, text, list) })
            if count < capacity {
                return output.append(
                    contentsOf: UnsafeRawBufferPointer(start: UnsafeRawPointer(buffer), count: max(count, 0)))
            }
            capacity = count + 1
        }
    }
}
