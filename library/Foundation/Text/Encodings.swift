// Strings to and from bytes.

extension String {
    public struct Encoding: RawRepresentable, Hashable, Sendable {
        public var rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var ascii: Encoding { Encoding(rawValue: 1) }
        public static var utf8: Encoding { Encoding(rawValue: 4) }
        public static var isoLatin1: Encoding { Encoding(rawValue: 5) }
        public static var unicode: Encoding { utf16 }
        public static var utf16: Encoding { Encoding(rawValue: 10) }
        public static var utf16BigEndian: Encoding { Encoding(rawValue: 0x9000_0100) }
        public static var utf16LittleEndian: Encoding { Encoding(rawValue: 0x9400_0100) }
        public static var utf32: Encoding { Encoding(rawValue: 0x8C00_0100) }
        public static var utf32BigEndian: Encoding { Encoding(rawValue: 0x9800_0100) }
        public static var utf32LittleEndian: Encoding { Encoding(rawValue: 0x9C00_0100) }

        init(markAtStartOf data: Data) {
            if data.starts(with: [0xFF, 0xFE, 0, 0]) || data.starts(with: [0, 0, 0xFE, 0xFF]) {
                self = .utf32
            } else {
                self = data.starts(with: [0xFF, 0xFE]) || data.starts(with: [0xFE, 0xFF]) ? .utf16 : .utf8
            }
        }

        var unitSize: Int {
            if self == .utf16 || self == .utf16BigEndian || self == .utf16LittleEndian { return 2 }
            return self == .utf32 || self == .utf32BigEndian || self == .utf32LittleEndian ? 4 : 1
        }

        var hasByteOrderMark: Bool { self == .utf16 || self == .utf32 }
        var isBigEndian: Bool { self == .utf16BigEndian || self == .utf32BigEndian }
        var greatestUnit: UInt32 { self == .ascii ? 0x7F : (self == .isoLatin1 ? 0xFF : UInt32.max) }
    }

    public init?(data: Data, encoding: Encoding) {
        guard let text = encoding == .utf8 ? decodeUTF8(data.storage) : decodeUnits([UInt8](data.storage), encoding)
        else { return nil }
        self = text
    }

    public init?<S: Sequence>(bytes: S, encoding: Encoding) where S.Element == UInt8 {
        self.init(data: Data(bytes), encoding: encoding)
    }

    /// UTF-8, unless a byte order mark says otherwise.
    package init?(unicodeData data: Data) { self.init(data: data, encoding: Encoding(markAtStartOf: data)) }

    public init(utf16CodeUnits units: UnsafePointer<unichar>, count: Int) {
        self.init(decoding: UnsafeBufferPointer(start: units, count: count), as: UTF16.self)
    }

    public init?(bytesNoCopy bytes: UnsafeMutableRawPointer, length: Int, encoding: Encoding, freeWhenDone: Bool) {
        self.init(
            data: Data(bytesNoCopy: bytes, count: length, deallocator: freeWhenDone ? .free : .none), encoding: encoding
        )
    }

    public init?(utf8String bytes: UnsafePointer<CChar>) { self.init(cString: bytes, encoding: .utf8) }

    public init?(cString: UnsafePointer<CChar>, encoding: Encoding) {
        self.init(
            bytes: UnsafeRawBufferPointer(start: UnsafeRawPointer(cString), count: strlen(cString)), encoding: encoding)
    }
}

private let byteOrderMark: UInt32 = 0xFEFF

private func decodeUTF8(_ bytes: ArraySlice<UInt8>) -> String? {
    String(validating: bytes.dropFirst(bytes.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0), as: UTF8.self)
}

private func decodeUnits(_ bytes: [UInt8], _ encoding: String.Encoding) -> String? {
    if let charset = encoding.charset {
        return converted(bytes, from: charset, to: "UTF-8").flatMap { decodeUTF8($0[...]) }
    }
    let size = encoding.unitSize
    // Without a mark, the high byte comes first.
    let isBigEndian = encoding.hasByteOrderMark ? !bytes.starts(with: [0xFF, 0xFE]) : encoding.isBigEndian
    var units: [UInt32] = []
    for start in stride(from: 0, through: bytes.count - size, by: size) {
        var unit: UInt32 = 0
        for offset in 0..<size { unit = unit << 8 | UInt32(bytes[start + (isBigEndian ? offset : size - 1 - offset)]) }
        if unit > encoding.greatestUnit { return nil }
        units.append(unit)
    }
    if encoding.hasByteOrderMark && units.first == byteOrderMark { units.removeFirst() }
    return size == 2
        ? String(validating: units.map { UInt16($0) }, as: UTF16.self) : String(validating: units, as: UTF32.self)
}

extension StringProtocol {
    /// `nil` if the encoding lacks one of the characters, unless that may become a question mark.
    public func data(using encoding: String.Encoding, allowLossyConversion: Bool = false) -> Data? {
        encoding == .utf8 ? Data(utf8) : _substring.encoded(as: encoding, allowLossyConversion: allowLossyConversion)
    }

    public var fastestEncoding: String.Encoding { .utf16 }
    public var smallestEncoding: String.Encoding { canBeConverted(to: .ascii) ? .ascii : .utf16 }
    public func maximumLengthOfBytes(using encoding: String.Encoding) -> Int {
        utf16.count * (encoding == .utf8 ? 3 : encoding.unitSize)
    }
    public func canBeConverted(to encoding: String.Encoding) -> Bool { data(using: encoding) != nil }
    public func lengthOfBytes(using encoding: String.Encoding) -> Int {
        (data(using: encoding)?.count ?? 0) - (encoding.hasByteOrderMark ? encoding.unitSize : 0)
    }

    public func cString(using encoding: String.Encoding) -> [CChar]? {
        data(using: encoding).map { data in data.map { CChar(bitPattern: $0) } + [0] }
    }

    public func getCString(_ buffer: inout [CChar], maxLength: Int, encoding: String.Encoding) -> Bool {
        guard let text = cString(using: encoding), text.count <= Swift.min(maxLength, buffer.count) else {
            return false
        }
        buffer.replaceSubrange(text.indices, with: text)
        return true
    }
}

extension Substring {
    fileprivate func encoded(as encoding: String.Encoding, allowLossyConversion: Bool) -> Data? {
        if let charset = encoding.charset {
            if let bytes = converted([UInt8](utf8), from: "UTF-8", to: charset) { return Data(bytes) }
            return allowLossyConversion
                ? Data(unicodeScalars.flatMap { converted([UInt8]($0.utf8), from: "UTF-8", to: charset) ?? [0x3F] })
                : nil
        }
        let size = encoding.unitSize
        var units: [UInt32] = encoding.hasByteOrderMark ? [byteOrderMark] : []
        units += size == 2 ? utf16.map { UInt32($0) } : unicodeScalars.map { $0.value }
        var data = Data()
        for unit in units {
            if unit > encoding.greatestUnit && !allowLossyConversion { return nil }
            let bits: UInt32 = unit > encoding.greatestUnit ? 0x3F : unit
            for offset in 0..<size {
                data.append(
                    UInt8(truncatingIfNeeded: bits >> (8 * (encoding.isBigEndian ? size - 1 - offset : offset))))
            }
        }
        return data
    }
}
