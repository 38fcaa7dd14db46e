// `String(format:)`: C's conversions, and `%@` for strings.

extension String: CVarArg {
    /// Only `%@` can take a string, and it never asks for this word.
    public var _variadicWord: UInt64 { 0 }

    public init(format: String, _ arguments: any CVarArg...) { self.init(format: format, arguments: arguments) }

    public init(format: String, arguments: [any CVarArg]) { self = FormatReader.text(format, arguments) }
    public init(format: String, locale: Locale?, _ arguments: any CVarArg...) {
        self.init(format: format, locale: locale, arguments: arguments)
    }
    public init(format: String, locale: Locale?, arguments: [any CVarArg]) {
        self = FormatReader.text(format, arguments, localize: locale?.localized(number:))
    }
    public static func localizedStringWithFormat(_ format: String, _ arguments: any CVarArg...) -> String {
        String(format: format, locale: .current, arguments: arguments)
    }

    public func appendingFormat(_ format: String, _ arguments: any CVarArg...) -> String {
        self + String(format: format, arguments: arguments)
    }
}

extension Locale {
    /// Gives what C wrote this locale's separators.
    fileprivate func localized(number: String) -> String {
        var reader = TextReader(number[...])
        let (sign, whole) = (reader.take { !$0.isNumber }, reader.digits(atMost: .max))
        let layout = NumberLayout(groupSizes: [isPOSIX ? 0 : 3], groupingSeparator: conventions.groupingSeparator)
        return sign + layout.grouped(whole)
            + reader.rest.replacingOccurrences(of: ".", with: conventions.decimalSeparator)
    }
}

/// Cuts a format into directives, and has the C library convert each one.
private struct FormatReader {
    let format: [UInt8]
    let arguments: [any CVarArg]
    let localize: ((String) -> String)?
    var output: [UInt8] = []
    var position = 0
    var argumentIndex = 0

    static func text(_ format: String, _ arguments: [any CVarArg], localize: ((String) -> String)? = nil) -> String {
        var reader = FormatReader(format: [UInt8](format.utf8), arguments: arguments, localize: localize)
        reader.run()
        return String(decoding: reader.output, as: UTF8.self)
    }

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
                let start = output.count
                convertInC(directive, operands)
                guard let localize, "diuf".utf8.contains(byte) else { return }
                return output.replaceSubrange(
                    start..., with: localize(String(decoding: output[start...], as: UTF8.self)).utf8)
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
