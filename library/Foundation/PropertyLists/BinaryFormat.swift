// Binary property lists: numbered objects, a table of their offsets, and a trailer that locates the table.
// An object starts with a byte whose high half is its kind and whose low half is its size.

struct BinaryPropertyListWriter {
    /// Each object's bytes, and the numbers of the objects that it holds.
    private var objects: [(bytes: [UInt8], children: [Int])] = []
    private var scalars: [[UInt8]: Int] = [:]

    static func write(_ root: PropertyList) -> Data {
        var writer = BinaryPropertyListWriter()
        _ = writer.add(root)
        let referenceSize = width(of: writer.objects.count)
        var (output, offsets) = ([UInt8]("bplist00".utf8), [Int]())
        for object in writer.objects {
            offsets.append(output.count)
            output += object.bytes + object.children.flatMap { bytes($0, referenceSize) }
        }
        let (table, offsetSize) = (output.count, width(of: output.count))
        output += offsets.flatMap { bytes($0, offsetSize) }
        output += bytes(offsetSize, 7) + bytes(referenceSize, 1) + [offsets.count, 0, table].flatMap { bytes($0, 8) }
        return Data(output)
    }

    private static func width<T: BinaryInteger>(of number: T) -> Int {
        number < 0 ? 8 : [1, 2, 4].first { number >> (8 * $0) == 0 } ?? (number > Int.max ? 16 : 8)
    }
    private static func bytes<T: BinaryInteger>(_ number: T, _ count: Int) -> [UInt8] {
        (0..<count).reversed().map { UInt8(truncatingIfNeeded: number >> (8 * $0)) }
    }
    private static func integer<T: BinaryInteger>(_ number: T) -> [UInt8] {
        [0x10 | UInt8(width(of: number).trailingZeroBitCount)] + bytes(number, width(of: number))
    }
    private static func header(_ kind: UInt8, _ count: Int) -> [UInt8] {
        count < 15 ? [kind | UInt8(count)] : [kind | 15] + integer(count)
    }

    private mutating func add(_ value: PropertyList) -> Int {
        let scalar: [UInt8]
        switch value {
        case .truth(let truth): scalar = [truth ? 9 : 8]
        case .integer(let integer): scalar = Self.integer(integer)
        case .real(let real): scalar = [0x23] + Self.bytes(real.bitPattern, 8)
        case .date(let date): scalar = [0x33] + Self.bytes(date.timeIntervalSinceReferenceDate.bitPattern, 8)
        case .data(let data): scalar = Self.header(0x40, data.count) + [UInt8](data)
        case .string(let string) where string.utf8.count == string.utf16.count:
            scalar = Self.header(0x50, string.utf8.count) + [UInt8](string.utf8)
        case .string(let string):
            scalar = Self.header(0x60, string.utf16.count) + string.utf16.flatMap { Self.bytes($0, 2) }
        case .reference(let position):
            scalar = Self.header(0x80, Self.width(of: position) - 1) + Self.bytes(position, Self.width(of: position))
        case .array(let elements): return add(Self.header(0xA0, elements.count), holding: elements)
        case .dictionary(let members):
            let sorted = members.sorted { $0.key < $1.key }
            return add(
                Self.header(0xD0, members.count), holding: sorted.map { .string($0.key) } + sorted.map { $0.value })
        }
        if let known = scalars[scalar] { return known }
        scalars[scalar] = objects.count
        return add(scalar, holding: [])
    }

    private mutating func add(_ bytes: [UInt8], holding children: [PropertyList]) -> Int {
        let number = objects.count
        objects.append((bytes, []))
        let numbers = children.map { add($0) }
        objects[number].children = numbers
        return number
    }
}

struct BinaryPropertyListReader {
    private let bytes: [UInt8]
    private var (offsetSize, referenceSize, objectCount, table) = (0, 0, 0, 0)
    /// Each object is read once, however many refer to it.
    private var known: [Int: PropertyList] = [:]

    private static var damage: NSError { PropertyList.corrupt("The binary property list is damaged.") }

    static func read(_ bytes: [UInt8]) throws -> PropertyList {
        var reader = BinaryPropertyListReader(bytes: bytes)
        var position = bytes.count - 26
        reader.offsetSize = try reader.size(&position, 1)
        reader.referenceSize = try reader.size(&position, 1)
        reader.objectCount = try reader.size(&position, 8)
        let root = try reader.size(&position, 8)
        reader.table = try reader.size(&position, 8)
        return try reader.object(root, depth: 0)
    }

    private init(bytes: [UInt8]) { self.bytes = bytes }

    private func take(_ position: inout Int, _ count: Int) throws -> ArraySlice<UInt8> {
        guard position >= 0, count <= bytes.count - position else { throw Self.damage }
        position += count
        return bytes[position - count..<position]
    }

    private func number(_ position: inout Int, _ count: Int) throws -> Int128 {
        try take(&position, count).reduce(0) { $0 &<< 8 | Int128($1) }
    }

    /// A number that counts or locates something, small enough to compute with.
    private func size(_ position: inout Int, _ count: Int) throws -> Int {
        guard count > 0, let size = UInt32(exactly: try number(&position, count)) else { throw Self.damage }
        return Int(size)
    }

    private mutating func object(_ number: Int, depth: Int) throws -> PropertyList {
        if let value = known[number] { return value }
        guard number < objectCount, depth < PropertyList.deepestNesting else { throw Self.damage }
        var entry = table + number * offsetSize
        let value = try object(at: size(&entry, offsetSize), depth: depth)
        known[number] = value
        return value
    }

    private mutating func object(at start: Int, depth: Int) throws -> PropertyList {
        var position = start
        let marker = try size(&position, 1)
        var count = marker & 15
        if count == 15 {
            let countMarker = try size(&position, 1)
            count = try size(&position, 1 << (countMarker & 3))
        }
        func children() throws -> [PropertyList] {
            try (0..<count).reduce(into: []) { list, _ in
                list.append(try object(size(&position, referenceSize), depth: depth + 1))
            }
        }
        switch marker {
        case 8, 9: return .truth(marker == 9)
        case 0x10...0x12, 0x14: return .integer(try number(&position, 1 << count))
        case 0x13: return .integer(Int128(Int(truncatingIfNeeded: try number(&position, 8))))
        case 0x22: return .real(Double(Float(bitPattern: UInt32(try number(&position, 4)))))
        case 0x23, 0x33:
            let real = Double(bitPattern: UInt64(try number(&position, 8)))
            return marker == 0x23 ? .real(real) : .date(Date(timeIntervalSinceReferenceDate: real))
        case 0x40...0x4F: return .data(Data(try take(&position, count)))
        case 0x50...0x5F: return .string(String(decoding: try take(&position, count), as: UTF8.self))
        case 0x60...0x6F: return .string(String(bytes: try take(&position, 2 * count), encoding: .utf16BigEndian) ?? "")
        case 0x80...0x83: return .reference(try size(&position, count + 1))
        case 0xA0...0xAF: return .array(try children())
        case 0xD0...0xDF:
            guard let dictionary = try PropertyList(keys: children(), values: children()) else { throw Self.damage }
            return dictionary
        default: throw Self.damage
        }
    }
}
