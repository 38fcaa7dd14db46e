// `Data` to and from base 64.

private let alphabet = [UInt8]("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".utf8)

private let digitValues: [UInt8?] = (0...255).map { (byte: UInt8) -> UInt8? in
    alphabet.firstIndex(of: byte).map { UInt8($0) }
}

extension Data {
    public struct Base64EncodingOptions: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var lineLength64Characters: Self { Self(rawValue: 1) }
        public static var lineLength76Characters: Self { Self(rawValue: 2) }
        public static var endLineWithCarriageReturn: Self { Self(rawValue: 16) }
        public static var endLineWithLineFeed: Self { Self(rawValue: 32) }
    }

    public struct Base64DecodingOptions: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var ignoreUnknownCharacters: Self { Self(rawValue: 1) }
    }

    public func base64EncodedString(options: Base64EncodingOptions = []) -> String {
        String(decoding: base64EncodedData(options: options), as: UTF8.self)
    }

    public func base64EncodedData(options: Base64EncodingOptions = []) -> Data {
        let (size, digits) = ((count + 2) / 3 * 4, alphabet)
        let text = withUnsafeBytes { (bytes: UnsafeRawBufferPointer) in
            [UInt8](unsafeUninitializedCapacity: size) { output, written in
                func byte(_ offset: Int) -> Int { offset < bytes.count ? Int(bytes[offset]) : 0 }
                for group in 0..<size / 4 {
                    let bits = byte(3 &* group) << 16 | byte(3 &* group &+ 1) << 8 | byte(3 &* group &+ 2)
                    for digit in 0..<4 { output[4 &* group &+ digit] = digits[bits &>> (18 &- 6 &* digit) & 63] }
                }
                for place in size - (3 - bytes.count % 3) % 3..<size { output[place] = UInt8(ascii: "=") }
                written = size
            }
        }
        if options.isDisjoint(with: [.lineLength64Characters, .lineLength76Characters]) { return Data(text) }
        let width = options.contains(.lineLength64Characters) ? 64 : 76
        var lineEnd: [UInt8] = []
        if options.contains(.endLineWithCarriageReturn) { lineEnd.append(0x0D) }
        if options.contains(.endLineWithLineFeed) { lineEnd.append(0x0A) }
        let lines = stride(from: 0, to: text.count, by: width).map { text[$0...].prefix(width) }
        return Data(lines.joined(separator: lineEnd.isEmpty ? [0x0D, 0x0A] : lineEnd))
    }

    public init?(base64Encoded text: String, options: Base64DecodingOptions = []) {
        self.init(base64Encoded: Data(text.utf8), options: options)
    }

    public init?(base64Encoded text: Data, options: Base64DecodingOptions = []) {
        var decoded: [UInt8] = []
        decoded.reserveCapacity(text.count / 4 * 3)
        let values = digitValues
        var bits: UInt32 = 0
        var digits = 0
        var padding = 0
        for byte in text {
            if let value = values[Int(byte)] {
                if padding > 0 { return nil }
                bits = bits &<< 6 | UInt32(value)
                digits += 1
                if digits & 3 != 1 {
                    decoded.append(UInt8(truncatingIfNeeded: bits &>> UInt32(truncatingIfNeeded: -2 &* digits & 7)))
                }
            } else if byte == UInt8(ascii: "=") {
                padding += 1
            } else if !options.contains(.ignoreUnknownCharacters) {
                return nil
            }
        }
        if digits % 4 == 1 || padding < -digits & 3 { return nil }
        self.init(decoded)
    }
}
