// Universally unique identifiers.

public typealias uuid_t = (
    UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8
)

public struct UUID: Hashable, Comparable, CustomStringConvertible, CustomDebugStringConvertible, Sendable {
    public let uuid: uuid_t

    public init(uuid: uuid_t) { self.uuid = uuid }
    init(number: UInt128) { uuid = unsafeBitCast(number.bigEndian, to: uuid_t.self) }

    /// Random, but for the bits that say so.
    public init() {
        let fixedBits: UInt128 = 0xF000_C000_0000_0000_0000
        self.init(number: UInt128.random(in: 0...UInt128.max) & ~fixedBits | 0x4000_8000_0000_0000_0000)
    }

    public init?(uuidString: String) {
        let groups = uuidString.split(separator: "-", omittingEmptySubsequences: false)
        guard groups.map({ $0.utf8.count }) == [8, 4, 4, 4, 12], !uuidString.hasPrefix("+"),
            let number = UInt128(groups.joined(), radix: 16)
        else { return nil }
        self.init(number: number)
    }

    var number: UInt128 { unsafeBitCast(uuid, to: UInt128.self).bigEndian }

    public var uuidString: String {
        var text = ""
        for (position, digit) in zeroPadded(String(number, radix: 16, uppercase: true), to: 32).enumerated() {
            if position % 4 == 0 && position >= 8 && position <= 20 { text += "-" }
            text.append(digit)
        }
        return text
    }

    public var description: String { uuidString }
    public var debugDescription: String { uuidString }

    public static func == (lhs: UUID, rhs: UUID) -> Bool { lhs.number == rhs.number }
    public static func < (lhs: UUID, rhs: UUID) -> Bool { lhs.number < rhs.number }
    public func hash(into hasher: inout Hasher) { hasher.combine(number) }
}

extension UUID: Codable {
    public func encode(to encoder: any Encoder) throws { try uuidString.encode(to: encoder) }

    public init(from decoder: any Decoder) throws {
        guard let value = UUID(uuidString: try String(from: decoder)) else {
            throw DecodingError._corrupted(at: decoder.codingPath, "Attempted to decode UUID from invalid UUID string.")
        }
        self = value
    }
}

func zeroPadded(_ digits: String, to width: Int) -> String {
    String(repeating: "0", count: max(0, width - digits.utf8.count)) + digits
}

extension UUID: CustomReflectable {
    public var customMirror: Mirror { Mirror(self, children: [], displayStyle: .struct) }
}
