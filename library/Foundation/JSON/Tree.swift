// JSON values under construction, and their text.

/// Containers are filled in any order, so values wait in a tree until the whole is written.
struct JSONTree {
    enum Kind: UInt8 {
        case unset, scalar, array, object
    }

    struct Node {
        var kind = Kind.unset
        /// If its parent is an object.
        var key = ""
        /// For a scalar, where its text lies in `scalars`. For a container, its first and last child, or zero.
        var first = 0
        var last = 0
        /// The next sibling, or zero.
        var next = 0
    }

    /// The root is first.
    private(set) var nodes = [Node()]
    private var scalars: [UInt8] = []
    let formatting: JSONEncoder.OutputFormatting

    /// The order of sorted keys.
    var precedes: (String, String) -> Bool = { $0 < $1 }

    init(formatting: JSONEncoder.OutputFormatting) { self.formatting = formatting }

    // MARK: Building

    /// Keeps what the node holds if it already is of that kind.
    mutating func make(_ index: Int, _ kind: Kind) {
        if nodes[index].kind != kind { (nodes[index].kind, nodes[index].first, nodes[index].last) = (kind, 0, 0) }
    }

    @inline(never) mutating func addChild(to parent: Int, key: String = "") -> Int {
        let (child, previous) = (nodes.count, nodes[parent].last)
        nodes.append(Node(key: key))
        if previous == 0 { nodes[parent].first = child } else { nodes[previous].next = child }
        nodes[parent].last = child
        return child
    }

    func children(of parent: Int) -> [Int] {
        var found: [Int] = []
        var child = nodes[parent].first
        while child != 0 {
            found.append(child)
            child = nodes[child].next
        }
        return found
    }

    /// `text` is written as it is.
    @inline(never) mutating func set(_ index: Int, literal text: String) {
        let start = scalars.count
        scalars.append(contentsOf: text.utf8)
        endScalar(index, from: start)
    }

    mutating func set(_ index: Int, string: String) {
        let start = scalars.count
        appendQuoted(string, to: &scalars, escapesSlashes: !formatting.contains(.withoutEscapingSlashes))
        endScalar(index, from: start)
    }

    /// A whole number is written with no fraction.
    mutating func set(_ index: Int, finite description: String) {
        set(index, literal: description)
        if scalars[scalars.count - 2] == 0x2E && scalars[scalars.count - 1] == 0x30 { nodes[index].last -= 2 }
    }

    private mutating func endScalar(_ index: Int, from start: Int) {
        (nodes[index].kind, nodes[index].first, nodes[index].last) = (.scalar, start, scalars.count)
    }

    // MARK: Writing

    var text: Data {
        var output: [UInt8] = []
        output.reserveCapacity(2 * scalars.count + 4 * nodes.count)
        write(0, depth: 0, to: &output)
        return Data(storage: output[...])
    }

    private func write(_ index: Int, depth: Int, to output: inout [UInt8]) {
        let kind = nodes[index].kind
        if kind == .scalar { return output.append(contentsOf: scalars[nodes[index].first..<nodes[index].last]) }
        let isPretty = formatting.contains(.prettyPrinted)
        output.append(kind == .array ? 0x5B : 0x7B)
        var isFirst = true
        for child in kind == .array ? children(of: index) : members(of: index) {
            if !isFirst { output.append(0x2C) }
            isFirst = false
            if isPretty { startLine(depth: depth + 1, in: &output) }
            if kind != .array {
                appendQuoted(
                    nodes[child].key, to: &output, escapesSlashes: !formatting.contains(.withoutEscapingSlashes))
                if isPretty { output.append(contentsOf: " : ".utf8) } else { output.append(0x3A) }
            }
            write(child, depth: depth + 1, to: &output)
        }
        if isPretty && isFirst { output.append(0x0A) }
        if isPretty { startLine(depth: depth, in: &output) }
        output.append(kind == .array ? 0x5D : 0x7D)
    }

    /// Of those with one key, only the last counts.
    private func members(of index: Int) -> [Int] {
        var members = children(of: index)
        if hasRepeatedKey(members) {
            var seen = Set<String>()
            members = members.reversed().filter { seen.insert(nodes[$0].key).inserted }.reversed()
        }
        if formatting.contains(.sortedKeys) { members.sort { precedes(nodes[$0].key, nodes[$1].key) } }
        return members
    }

    private func hasRepeatedKey(_ members: [Int]) -> Bool {
        if members.count > 12 { return Set<String>(members.lazy.map { nodes[$0].key }).count < members.count }
        for later in members.indices {
            for earlier in 0..<later where nodes[members[earlier]].key == nodes[members[later]].key { return true }
        }
        return false
    }

    private func startLine(depth: Int, in output: inout [UInt8]) {
        output.append(0x0A)
        output.append(contentsOf: repeatElement(0x20, count: 2 * depth))
    }
}

private func appendQuoted(_ string: String, to output: inout [UInt8], escapesSlashes: Bool) {
    output.append(0x22)
    string._withUTF8 { (bytes: UnsafePointer<UInt8>, count: Int) -> Void in
        var plainStart = 0
        for index in 0..<count {
            let byte = bytes[index]
            guard byte < 0x20 || byte == 0x22 || byte == 0x5C || (byte == 0x2F && escapesSlashes) else { continue }
            output.append(contentsOf: UnsafeBufferPointer<UInt8>(start: bytes + plainStart, count: index - plainStart))
            output.append(contentsOf: escape(byte).utf8)
            plainStart = index + 1
        }
        output.append(contentsOf: UnsafeBufferPointer<UInt8>(start: bytes + plainStart, count: count - plainStart))
    }
    output.append(0x22)
}

@inline(never) private func escape(_ byte: UInt8) -> String {
    switch byte {
    case 0x08: return "\\b"
    case 0x09: return "\\t"
    case 0x0A: return "\\n"
    case 0x0C: return "\\f"
    case 0x0D: return "\\r"
    case 0..<0x20: return "\\u" + zeroPadded(String(byte, radix: 16), to: 4)
    default: return "\\" + String(Unicode.Scalar(byte))
    }
}
