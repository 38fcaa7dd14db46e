// `String(format:)`: C's conversions, and `%@` for strings.

extension String: CVarArg {
    public var _formatArgument: _FormatArgument { .text(self) }

    public init(format: String, _ arguments: any CVarArg...) { self.init(format: format, arguments: arguments) }

    public init(format: String, arguments: [any CVarArg]) {
        var formatter = Formatter(format: [UInt8](format.utf8), arguments: arguments)
        formatter.run()
        self.init(decoding: formatter.output, as: UTF8.self)
    }

    public func appendingFormat(_ format: String, _ arguments: any CVarArg...) -> String {
        self + String(format: format, arguments: arguments)
    }
}

@_silgen_name("strfromd")
private func formatReal(_ buffer: UnsafeMutablePointer<UInt8>, _ size: Int, _ format: UnsafePointer<CChar>, _ value: Double) -> Int32

/// What stands between a `%` and its conversion letter.
private struct Directive {
    var flags: [Unicode.Scalar] = []
    var width = 0
    var precision: Int? = nil
    /// The width in bits of an integer argument.
    var integerWidth = 32

    func has(_ flag: Unicode.Scalar) -> Bool { flags.contains(flag) }

    func sign(isNegative: Bool) -> String {
        if isNegative { return "-" }
        if has("+") { return "+" }
        return has(" ") ? " " : ""
    }
}

private struct Formatter {
    let format: [UInt8]
    let arguments: [any CVarArg]
    var output: [UInt8] = []
    var position = 0
    var argumentIndex = 0

    mutating func run() {
        while position < format.count {
            if take(oneOf: "%") == nil {
                output.append(format[position])
                position += 1
                continue
            }
            let directive = readDirective()
            if position == format.count { return }
            position += 1
            convert(Unicode.Scalar(format[position - 1]), directive)
        }
    }

    mutating func take(oneOf choices: String) -> Unicode.Scalar? {
        guard position < format.count, choices.utf8.contains(format[position]) else { return nil }
        position += 1
        return Unicode.Scalar(format[position - 1])
    }

    mutating func readNumber() -> Int {
        if take(oneOf: "*") != nil { return Int(Int32(truncatingIfNeeded: nextInteger())) }
        var number = 0
        while let digit = take(oneOf: "0123456789") { number = number * 10 + Int(digit.value) - 0x30 }
        return number
    }

    mutating func readDirective() -> Directive {
        var directive = Directive()
        // `%2$d` names its argument.
        let start = position
        if position < format.count, format[position] != UInt8(ascii: "*") {
            let number = readNumber()
            if take(oneOf: "$") != nil { argumentIndex = number - 1 } else { position = start }
        }
        while let flag = take(oneOf: "-+ #0'") { directive.flags.append(flag) }
        let width = readNumber()
        if width < 0 { directive.flags.append("-") }
        directive.width = abs(width)
        if take(oneOf: ".") != nil { directive.precision = max(readNumber(), 0) }
        while let size = take(oneOf: "hlqLztj") { directive.integerWidth = size == "h" ? directive.integerWidth / 2 : 64 }
        return directive
    }

    mutating func nextArgument() -> _FormatArgument {
        guard argumentIndex >= 0, argumentIndex < arguments.count else { return .integer(0) }
        argumentIndex += 1
        return arguments[argumentIndex - 1]._formatArgument
    }

    mutating func nextInteger() -> Int64 {
        guard case .integer(let value) = nextArgument() else { return 0 }
        return value
    }

    mutating func convert(_ letter: Unicode.Scalar, _ directive: Directive) {
        switch letter {
        case "d", "i", "D", "u", "U", "x", "X", "o":
            convertInteger(letter, directive)
        case "f", "F", "e", "E", "g", "G", "a", "A":
            convertReal(letter, directive)
        case "p":
            emit("0x", String(UInt64(bitPattern: nextInteger()), radix: 16), directive, padsWithZeros: false)
        case "c", "C":
            let scalar: Unicode.Scalar? = Unicode.Scalar(UInt32(truncatingIfNeeded: nextInteger()))
            emit("", scalar.map { String($0) } ?? "", directive, padsWithZeros: false)
        case "s":
            let text: String = UnsafePointer<CChar>(bitPattern: Int(nextInteger())).map { String(cString: $0) } ?? "(null)"
            emit("", String(text.prefix(directive.precision ?? Int.max)), directive, padsWithZeros: false)
        case "@":
            if case .text(let text) = nextArgument() { output.append(contentsOf: text.utf8) }
        default:
            output.append(UInt8(truncatingIfNeeded: letter.value))
        }
    }

    mutating func convertInteger(_ letter: Unicode.Scalar, _ directive: Directive) {
        let unused = 64 - directive.integerWidth
        let bits: Int64 = nextInteger() << unused
        var prefix = ""
        var digits: String
        if letter == "d" || letter == "i" || letter == "D" {
            prefix = directive.sign(isNegative: bits < 0)
            digits = (bits >> unused).magnitude.description
        } else {
            let radix = letter == "o" ? 8 : (letter == "x" || letter == "X" ? 16 : 10)
            digits = String(UInt64(bitPattern: bits) >> unused, radix: radix, uppercase: letter == "X")
            if directive.has("#"), bits != 0, radix != 10 { prefix = radix == 8 ? "0" : "0" + String(letter) }
        }
        if let precision = directive.precision {
            digits = String(repeating: "0", count: max(precision - digits.count, 0)) + digits
        }
        emit(prefix, digits, directive, padsWithZeros: directive.precision == nil)
    }

    mutating func convertReal(_ letter: Unicode.Scalar, _ directive: Directive) {
        var value = 0.0
        if case .real(let real) = nextArgument() { value = real }
        var conversion = "%"
        if let precision = directive.precision { conversion += "." + precision.description }
        conversion += String(letter)
        // The greatest Double has 309 digits before its point.
        let capacity = 320 + (directive.precision ?? 0)
        let buffer = UnsafeMutablePointer<UInt8>.allocate(capacity: capacity)
        defer { buffer.deallocate() }
        _ = conversion.withCString { (text: UnsafePointer<CChar>) -> Int32 in formatReal(buffer, capacity, text, value.magnitude) }
        let sign = directive.sign(isNegative: value.sign == .minus && !value.isNaN)
        emit(sign, String(cString: UnsafePointer<UInt8>(buffer)), directive, padsWithZeros: value.isFinite)
    }

    mutating func emit(_ prefix: String, _ body: String, _ directive: Directive, padsWithZeros: Bool) {
        let missing = max(directive.width - prefix.utf8.count - body.utf8.count, 0)
        let text: String
        if directive.has("-") {
            text = prefix + body + String(repeating: " ", count: missing)
        } else if padsWithZeros && directive.has("0") {
            text = prefix + String(repeating: "0", count: missing) + body
        } else {
            text = String(repeating: " ", count: missing) + prefix + body
        }
        output.append(contentsOf: text.utf8)
    }
}
