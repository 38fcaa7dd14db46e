// Property lists as XML, and in OpenStep's syntax.

extension PropertyList {
    var xml: String {
        var text = """
            <?xml version="1.0" encoding="UTF-8"?>
            <!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
            <plist version="1.0">

            """
        write(depth: 0, to: &text)
        return text + "</plist>\n"
    }

    private func write(depth: Int, to text: inout String) {
        let margin = String(repeating: "\t", count: depth)
        func line(_ name: String, _ contents: String) -> String {
            let escaped = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")].reduce(contents) {
                $0.replacingOccurrences(of: $1.0, with: $1.1)
            }
            return "\(margin)<\(name)>\(escaped)</\(name)>\n"
        }
        switch self {
        case .truth(let truth): text += "\(margin)<\(truth)/>\n"
        case .integer(let integer): text += line("integer", integer.description)
        case .real(let real) where real.isInfinite: text += line("real", real < 0 ? "-infinity" : "+infinity")
        case .real(let real):
            text += line("real", String(real.description.dropLast(real.description.hasSuffix(".0") ? 2 : 0)))
        case .string(let string): text += line("string", string)
        case .date(let date): text += line("date", date.internetText)
        case .data(let data):
            let bytesPerLine = (76 - 8 * min(depth, 8)) / 4 * 3
            let lines = stride(from: 0, to: data.count, by: bytesPerLine).map {
                margin + data.dropFirst($0).prefix(bytesPerLine).base64EncodedString() + "\n"
            }
            text += line("data", "\n" + lines.joined() + margin)
        case .reference(let position):
            PropertyList.dictionary(["CF$UID": .integer(Int128(position))]).write(depth: depth, to: &text)
        case .array(let elements):
            text += margin + (elements.isEmpty ? "<array/>\n" : "<array>\n")
            for element in elements { element.write(depth: depth + 1, to: &text) }
            if !elements.isEmpty { text += margin + "</array>\n" }
        case .dictionary(let members):
            text += margin + (members.isEmpty ? "<dict/>\n" : "<dict>\n")
            for (key, value) in members.sorted(by: { $0.key < $1.key }) {
                text += "\t" + line("key", key)
                value.write(depth: depth + 1, to: &text)
            }
            if !members.isEmpty { text += margin + "</dict>\n" }
        }
    }

    init(xml: Substring) throws {
        var reader = XMLReader(xml)
        var open: [(text: String, children: [PropertyList])] = [("", [])]
        do {
            while let event = try reader.next() {
                switch event {
                case .start: open.append(("", []))
                case .text(let text), .rawText(let text): open[open.count - 1].text += text
                case .end(let name):
                    let element = open.removeLast()
                    guard open.count < PropertyList.deepestNesting,
                        let value = PropertyList(element: name, element.text, element.children)
                    else {
                        throw PropertyList.corrupt("Invalid <\(name)> value on line \(reader.place.line)")
                    }
                    open[open.count - 1].children.append(value)
                case .comment, .instruction: break
                }
            }
        } catch is XMLReader.Problem {
            throw PropertyList.corrupt("Malformed XML on line \(reader.place.line)")
        }
        self = open[0].children[0]
    }

    private init?(element name: String, _ text: String, _ children: [PropertyList]) {
        let word = text.trimmingCharacters(in: .whitespacesAndNewlines)
        let value: PropertyList?
        switch name {
        case "plist": value = children.count == 1 ? children[0] : nil
        case "array": value = .array(children)
        case "key", "string": value = .string(text)
        case "true", "false": value = .truth(name == "true")
        case "integer":
            value = (word.hasPrefix("0x") ? Int128(word.dropFirst(2), radix: 16) : Int128(word)).map { .integer($0) }
        case "real": value = Double(word).map { .real($0) }
        case "date": value = Date(internetText: word).map { .date($0) }
        case "data": value = Data(base64Encoded: word, options: .ignoreUnknownCharacters).map { .data($0) }
        case "dict" where children.count % 2 == 0:
            value = PropertyList(
                keys: stride(from: 0, to: children.count, by: 2).map { children[$0] },
                values: stride(from: 1, to: children.count, by: 2).map { children[$0] })
        default: value = nil
        }
        guard let value else { return nil }
        self = value
    }

    /// `nil` if a key is not a string.
    init?(keys: [PropertyList], values: [PropertyList]) {
        var members: [String: PropertyList] = [:]
        for (key, value) in zip(keys, values) {
            guard case .string(let name) = key else { return nil }
            members[name] = value
        }
        self = .dictionary(members)
        if members.count == 1, case .integer(let position) = members["CF$UID"] {
            self = .reference(Int(clamping: position))
        }
    }

    /// A strings file is a dictionary without its braces.
    init(openStep text: Substring) throws {
        var reader = OpenStepReader(rest: text)
        if let value = try? reader.value(depth: 0), reader.peek() == nil {
            self = value
        } else {
            reader = OpenStepReader(rest: "{" + text + "\n}")
            self = try reader.value(depth: 0)
        }
    }
}

private struct OpenStepReader {
    var rest: Substring

    /// The next character that is not space or a comment.
    mutating func peek() -> Character? {
        rest = rest.drop { $0.isWhitespace }
        while rest.hasPrefix("//") || rest.hasPrefix("/*") {
            let end = rest.dropFirst(2).range(of: rest.hasPrefix("//") ? "\n" : "*/")?.upperBound ?? rest.endIndex
            rest = rest[end...].drop { $0.isWhitespace }
        }
        return rest.first
    }

    mutating func skip(_ mark: Character) -> Bool { peek() == mark && rest.popFirst() != nil }

    mutating func expect(_ mark: Character) throws {
        guard skip(mark) else { throw PropertyList.corrupt("Expected '\(mark)'") }
    }

    mutating func value(depth: Int) throws -> PropertyList {
        guard depth < PropertyList.deepestNesting else {
            throw PropertyList.corrupt("Too many nested arrays or dictionaries")
        }
        if skip("(") {
            var elements: [PropertyList] = []
            while !skip(")") {
                elements.append(try value(depth: depth + 1))
                if peek() != ")" { try expect(",") }
            }
            return .array(elements)
        }
        if skip("{") {
            var members: [String: PropertyList] = [:]
            while !skip("}") {
                let key = try string()
                try expect("=")
                members[key] = try value(depth: depth + 1)
                try expect(";")
            }
            return .dictionary(members)
        }
        guard skip("<") else { return .string(try string()) }
        var data = Data()
        while peek() != nil, let byte = UInt8(rest.prefix(2), radix: 16) {
            data.append(byte)
            rest = rest.dropFirst(2)
        }
        try expect(">")
        return .data(data)
    }

    mutating func string() throws -> String {
        guard skip("\"") else {
            let word = rest.prefix { $0.isLetter || $0.isNumber || "_$/:.-".contains($0) }
            if word.isEmpty { throw PropertyList.corrupt("Expected a value") }
            rest = rest[word.endIndex...]
            return String(word)
        }
        var units: [UInt16] = []
        while let character = rest.popFirst() {
            if character == "\"" { return String(decoding: units, as: UTF16.self) }
            if character != "\\" {
                units += character.utf16
            } else if rest.first == "U", let unit = UInt16(rest.dropFirst().prefix(4), radix: 16) {
                units.append(unit)
                rest = rest.dropFirst(5)
            } else if let letter = rest.popFirst() {
                units += (letter == "n" ? "\n" : letter == "t" ? "\t" : letter == "r" ? "\r" : letter).utf16
            }
        }
        throw PropertyList.corrupt("Unterminated quoted string")
    }
}
