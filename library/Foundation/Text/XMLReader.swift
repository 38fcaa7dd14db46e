// Well-formed XML as a series of events. External entities are never read.

package struct XMLReader {
    package enum Event {
        case start(String, attributes: [String: String])
        case end(String)
        case text(String)
        /// A CDATA section.
        case rawText(String)
        case comment(String)
        case instruction(target: String, data: String?)
    }

    /// The raw values are those of `XMLParser.ErrorCode`.
    package enum Problem: Int, Error {
        case noElement = 4, prematureEnd = 5, badCharacter = 8, undeclaredEntity = 26, badAttribute = 39
        case repeatedAttribute = 42, badName = 68, missingBracket = 73, mismatchedTag = 76, extraContent = 86
    }

    private let bytes: [UInt8]
    private var position = 0
    private var openElements: [String] = []
    private var isInEmptyElement = false
    private var hasRoot = false
    private var entities = ["lt": "<", "gt": ">", "amp": "&", "quot": "\"", "apos": "'"]
    /// How far lines have been counted.
    private var counted = (position: 0, line: 1, column: 1)

    package init(_ text: Substring) {
        bytes = [UInt8](text.replacingOccurrences(of: "\r\n", with: "\n").utf8).map {
            $0 == 0x0D ? 0x0A : $0
        }
    }

    package var isEmpty: Bool { bytes.isEmpty }

    package var place: (line: Int, column: Int) {
        mutating get {
            for byte in bytes[counted.position..<position] {
                counted = byte == 0x0A ? (0, counted.line + 1, 1) : (0, counted.line, counted.column + 1)
            }
            counted.position = position
            return (counted.line, counted.column)
        }
    }

    private mutating func skip(_ text: String) -> Bool {
        guard bytes[position...].starts(with: text.utf8) else { return false }
        position += text.utf8.count
        return true
    }

    @discardableResult private mutating func take(while isWanted: (Unicode.Scalar) -> Bool) -> String {
        let taken = bytes[position...].prefix { isWanted(Unicode.Scalar($0)) }
        position = taken.endIndex
        return String(decoding: taken, as: UTF8.self)
    }

    private mutating func take(through end: String) throws -> String {
        guard let found = bytes.firstRange(of: [UInt8](end.utf8), in: position...) else { throw Problem.prematureEnd }
        defer { position = found.upperBound }
        return String(decoding: bytes[position..<found.lowerBound], as: UTF8.self)
    }

    private mutating func skipSpace() { take { $0 <= " " } }

    private mutating func name() throws -> String {
        let name = take { !$0.isASCII || CharacterSet.alphanumerics.contains($0) || "_:-.".unicodeScalars.contains($0) }
        guard let first = name.utf8.first, !_isDigit(first), first > 0x2E else { throw Problem.badName }
        return name
    }

    /// Reads what follows an ampersand.
    private mutating func reference() throws -> String {
        let name = take { $0 > " " && $0 != ";" && $0 != "<" }
        guard skip(";") else { throw Problem.badName }
        guard name.hasPrefix("#") else {
            guard let text = entities[name] else { throw Problem.undeclaredEntity }
            return text
        }
        let code = name.hasPrefix("#x") ? UInt32(name.dropFirst(2), radix: 16) : UInt32(name.dropFirst())
        guard let scalar = code.flatMap({ Unicode.Scalar($0) }) else { throw Problem.badCharacter }
        return String(scalar)
    }

    private mutating func attributeValue() throws -> String {
        skipSpace()
        guard skip("=") else { throw Problem.badAttribute }
        skipSpace()
        let quote: Unicode.Scalar = skip("'") ? "'" : "\""
        guard quote == "'" || skip("\"") else { throw Problem.badAttribute }
        var value = ""
        while true {
            value += take { $0 != quote && $0 != "&" && $0 != "<" && $0 >= " " }
            if skip(String(quote)) { return value }
            guard skip("\n") || skip("\t") || skip("&") else { throw Problem.badAttribute }
            value += bytes[position - 1] < 0x20 ? " " : try reference()
        }
    }

    private mutating func startTag() throws -> Event {
        if openElements.isEmpty && hasRoot { throw Problem.extraContent }
        let element = try name()
        var attributes: [String: String] = [:]
        while true {
            skipSpace()
            isInEmptyElement = skip("/>")
            if isInEmptyElement || skip(">") { break }
            guard let key = try? name() else { throw Problem.missingBracket }
            if attributes.updateValue(try attributeValue(), forKey: key) != nil { throw Problem.repeatedAttribute }
        }
        hasRoot = true
        openElements.append(element)
        return .start(element, attributes: attributes)
    }

    /// Keeps the entities that the declaration defines, as plain text.
    private mutating func skipDeclaration() throws {
        let words = take { $0 != ">" && $0 != "[" && $0 != "\"" && $0 != "'" }.split { $0.isWhitespace }
        if skip(">") || skip("[") { return }
        guard skip("\"") || skip("'") else { throw Problem.prematureEnd }
        let text = try take(through: String(Unicode.Scalar(bytes[position - 1])))
        if words.count == 2 && words[0] == "ENTITY" { entities[String(words[1])] = text }
        take { $0 != ">" && $0 != "[" }
        guard skip(">") || skip("[") else { throw Problem.prematureEnd }
    }

    package mutating func next() throws -> Event? {
        if isInEmptyElement {
            isInEmptyElement = false
            return .end(openElements.removeLast())
        }
        while true {
            if openElements.isEmpty { skipSpace() }
            if position == bytes.count {
                guard hasRoot && openElements.isEmpty else { throw hasRoot ? Problem.prematureEnd : Problem.noElement }
                return nil
            }
            if skip("<!--") { return .comment(try take(through: "-->")) }
            if skip("<?") {
                let target = try name()
                skipSpace()
                let data = try take(through: "?>")
                if target == "xml" { continue }
                return .instruction(target: target, data: data.isEmpty ? nil : data)
            }
            if !hasRoot && (skip("<!") || skip("]")) {
                try skipDeclaration()
                continue
            }
            if skip("</") {
                let element = try name()
                skipSpace()
                guard skip(">") else { throw Problem.missingBracket }
                guard openElements.popLast() == element else { throw Problem.mismatchedTag }
                return .end(element)
            }
            if !openElements.isEmpty && skip("<![CDATA[") { return .rawText(try take(through: "]]>")) }
            if skip("<") { return try startTag() }
            if openElements.isEmpty { throw hasRoot ? Problem.extraContent : Problem.noElement }
            return .text(skip("&") ? try reference() : take { $0 != "<" && $0 != "&" })
        }
    }
}
