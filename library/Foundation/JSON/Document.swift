// JSON text, checked and indexed in one pass. Strings and numbers are converted only when they are asked for.

struct JSONNode {
    enum Kind: UInt8 {
        case null, `true`, `false`, number, string, escapedString, array, object
    }

    let kind: Kind
    /// For a scalar, its bytes, without quotes. For an array or an object, the nodes inside it: a member is a
    /// key's node and then a value's.
    let start: Int
    var end: Int
    /// How many elements or members.
    var count = 0

    var isString: Bool { kind == .string || kind == .escapedString }
}

struct JSONSyntaxError: Error {
    let problem: String

    var cocoaError: NSError { CocoaError(.propertyListReadCorrupt, because: problem).object }
}

struct JSONDocument {
    /// Ends in a zero byte, which stops every scan.
    private(set) var bytes: [UInt8]
    /// In the order of the text.
    private(set) var nodes: [JSONNode] = []
    private var position = 0

    /// Keeps the recursion of parsing and decoding within the stack.
    static var deepestNesting: Int { 512 }

    init(_ data: Data) throws {
        bytes = [UInt8](data.storage)
        bytes.append(0)
        if bytes.starts(with: [0xEF, 0xBB, 0xBF]) { position = 3 }
        try parseValue(depth: 0)
        _ = skipSpace()
        if position != bytes.count - 1 { throw unexpected() }
    }

    // MARK: Parsing

    @inline(never) private func unexpected() -> JSONSyntaxError {
        if position >= bytes.count - 1 { return JSONSyntaxError(problem: "Unexpected end of file during JSON parse.") }
        let before = bytes[..<position].split(separator: 0x0A, omittingEmptySubsequences: false)
        let place = "around line \(before.count), column \((before.last?.count ?? 0) + 1)"
        return JSONSyntaxError(problem: "Unexpected character '\(Unicode.Scalar(bytes[position]))' \(place).")
    }

    /// Returns the byte that it stops at.
    @inline(__always) private mutating func skipSpace() -> UInt8 {
        while true {
            let byte = bytes[position]
            guard byte <= 0x20, byte == 0x20 || byte == 0x0A || byte == 0x0D || byte == 0x09 else { return byte }
            position &+= 1
        }
    }

    @inline(__always) private mutating func skip(_ expected: Unicode.Scalar) -> Bool {
        guard UInt32(bytes[position]) == expected.value else { return false }
        position &+= 1
        return true
    }

    private mutating func parseValue(depth: Int) throws {
        switch Unicode.Scalar(skipSpace()) {
        case "\"": try parseString()
        case "{": try parseContainer(.object, closing: "}", depth: depth)
        case "[": try parseContainer(.array, closing: "]", depth: depth)
        case "t": try parseWord("true", .true)
        case "f": try parseWord("false", .false)
        case "n": try parseWord("null", .null)
        default: try parseNumber()
        }
    }

    private mutating func parseWord(_ word: String, _ kind: JSONNode.Kind) throws {
        for scalar in word.unicodeScalars where !skip(scalar) { throw unexpected() }
        nodes.append(JSONNode(kind: kind, start: position, end: position))
    }

    /// A comma may follow the last item.
    private mutating func parseContainer(_ kind: JSONNode.Kind, closing: Unicode.Scalar, depth: Int) throws {
        if depth >= JSONDocument.deepestNesting {
            throw JSONSyntaxError(problem: "Too many nested arrays or dictionaries")
        }
        let index = nodes.count
        nodes.append(JSONNode(kind: kind, start: index + 1, end: 0))
        position &+= 1
        var count = 0
        while UInt32(skipSpace()) != closing.value {
            if kind == .object {
                try parseString()
                _ = skipSpace()
                guard skip(":") else { throw unexpected() }
            }
            try parseValue(depth: depth + 1)
            count &+= 1
            _ = skipSpace()
            if !skip(",") { break }
        }
        guard skip(closing) else { throw unexpected() }
        (nodes[index].end, nodes[index].count) = (nodes.count, count)
    }

    private mutating func parseString() throws {
        guard skip("\"") else { throw unexpected() }
        let start = position
        var end = start
        var kind = JSONNode.Kind.string
        var allBits: UInt8 = 0
        while true {
            let byte = bytes[end]
            if byte == 0x22 { break }
            if byte == 0x5C {
                kind = .escapedString
                end &+= 1
            }
            if bytes[end] < 0x20 {
                position = end
                throw unexpected()
            }
            allBits |= byte
            end &+= 1
        }
        position = end &+ 1
        if allBits >= 0x80 && String(validating: bytes[start..<end], as: UTF8.self) == nil {
            throw JSONSyntaxError(problem: "Unable to convert data to a string using the detected encoding.")
        }
        nodes.append(JSONNode(kind: kind, start: start, end: end))
    }

    private mutating func parseNumber() throws {
        let start = position
        _ = skip("-")
        if !skip("0") { try skipDigits() }
        if skip(".") { try skipDigits() }
        if skip("e") || skip("E") {
            _ = skip("+") || skip("-")
            try skipDigits()
        }
        nodes.append(JSONNode(kind: .number, start: start, end: position))
    }

    @inline(__always) private mutating func skipDigits() throws {
        var end = position
        while bytes[end] &- 0x30 < 10 { end &+= 1 }
        if end == position { throw unexpected() }
        position = end
    }

    // MARK: Reading

    /// The node after `index` and all that is inside it.
    @inline(__always) func node(after index: Int) -> Int {
        let node = nodes[index]
        return node.kind == .array || node.kind == .object ? node.end : index &+ 1
    }

    /// The nodes of an array's elements or of an object's keys. A key's value is the next node.
    func children(of index: Int) -> [Int] {
        let parent = nodes[index]
        var found: [Int] = []
        found.reserveCapacity(parent.count)
        var child = parent.start
        while child < parent.end {
            found.append(child)
            child = node(after: parent.kind == .object ? child + 1 : child)
        }
        return found
    }

    @inline(__always) func withBytes<R>(of index: Int, _ body: (UnsafePointer<UInt8>, Int) -> R) -> R {
        let node = nodes[index]
        return bytes.withUnsafeBufferPointer {
            body($0.baseAddress.unsafelyUnwrapped + node.start, node.end &- node.start)
        }
    }

    /// The text of a number, or of a string that has no escapes.
    func text(of index: Int) -> String { withBytes(of: index) { String(_validUTF8: $0, count: $1) } }

    func double(at index: Int) -> Double {
        var value = 0.0
        _ = withBytes(of: index) { Double._parse($0, $1, into: &value) }
        return value
    }

    /// `nil` if the number is not whole or does not fit.
    func integer<T: FixedWidthInteger>(at index: Int) -> T? {
        if let exact = withBytes(of: index, { T._parse($0, $1, radix: 10) }) { return exact }
        return T(plainDigits(at: index))
    }

    /// The number without an exponent or trailing zeros. A Double could round a long fraction to a whole number.
    @inline(never) private func plainDigits(at index: Int) -> String {
        Decimal(string: text(of: index))?.description ?? ""
    }

    func string(at index: Int) throws -> String {
        nodes[index].kind == .string ? text(of: index) : try unescaped(bytes[nodes[index].start..<nodes[index].end])
    }

    @inline(never) private func unescaped(_ source: ArraySlice<UInt8>) throws -> String {
        var rest = source
        var plain: [UInt8] = []
        plain.reserveCapacity(source.count)
        while let byte = rest.popFirst() {
            guard byte == 0x5C, let letter = rest.popFirst() else {
                plain.append(byte)
                continue
            }
            switch Unicode.Scalar(letter) {
            case "\"", "\\", "/": plain.append(letter)
            case "b": plain.append(0x08)
            case "t": plain.append(0x09)
            case "n": plain.append(0x0A)
            case "f": plain.append(0x0C)
            case "r": plain.append(0x0D)
            case "u": plain.append(contentsOf: try unicodeEscape(&rest).utf8)
            default: throw JSONSyntaxError(problem: "Invalid escape sequence in string.")
            }
        }
        return String(decoding: plain, as: UTF8.self)
    }

    /// Reads four hexadecimal digits and, after a leading surrogate, the escape that completes it.
    @inline(never) private func unicodeEscape(_ rest: inout ArraySlice<UInt8>) throws -> String {
        func unit(at offset: Int) -> UInt16? {
            let digits = rest.dropFirst(offset).prefix(4)
            return digits.count == 4 && digits.first != 0x2B
                ? UInt16(String(decoding: digits, as: UTF8.self), radix: 16) : nil
        }
        var units = [unit(at: 0)]
        if let first = units[0], UTF16.isLeadSurrogate(first), rest.dropFirst(4).starts(with: "\\u".utf8) {
            units.append(unit(at: 6))
        }
        guard !units.contains(nil), let text = String(validating: units.compactMap { $0 }, as: UTF16.self) else {
            throw JSONSyntaxError(problem: "Invalid unicode escape sequence in string.")
        }
        rest.removeFirst(6 * units.count - 2)
        return text
    }
}
