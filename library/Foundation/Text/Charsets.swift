// The encodings that are not Unicode's, through the C library's converters.

@_silgen_name("iconv_open") private func openConverter(_ to: UnsafePointer<CChar>, _ from: UnsafePointer<CChar>) -> Int
@_silgen_name("iconv_close") @discardableResult private func closeConverter(_ converter: Int) -> Int32

@_silgen_name("iconv")
private func convert(
    _ converter: Int, _ input: UnsafeMutablePointer<UnsafePointer<UInt8>?>?, _ inputCount: UnsafeMutablePointer<Int>,
    _ output: UnsafeMutablePointer<UnsafeMutablePointer<UInt8>?>, _ room: UnsafeMutablePointer<Int>
) -> Int

/// `nil` if the bytes are not valid, or the target lacks one of their characters.
func converted(_ bytes: [UInt8], from source: String, to target: String) -> [UInt8]? {
    let converter = openConverter(target, source)
    if converter == -1 { return nil }
    defer { closeConverter(converter) }
    // Room for a change of shift state around every character.
    var result = [UInt8](repeating: 0, count: 8 * bytes.count + 8)
    var (left, room) = (bytes.count, result.count)
    let isConverted = bytes.withUnsafeBufferPointer { inputBuffer in
        result.withUnsafeMutableBufferPointer { outputBuffer in
            var (input, output) = (inputBuffer.baseAddress, outputBuffer.baseAddress)
            return convert(converter, &input, &left, &output, &room) == 0
                && convert(converter, nil, &left, &output, &room) == 0
        }
    }
    return isConverted ? [UInt8](result.dropLast(room)) : nil
}

extension String.Encoding: CustomStringConvertible {
    public static var nextstep: Self { Self(rawValue: 2) }
    public static var japaneseEUC: Self { Self(rawValue: 3) }
    public static var symbol: Self { Self(rawValue: 6) }
    public static var nonLossyASCII: Self { Self(rawValue: 7) }
    public static var shiftJIS: Self { Self(rawValue: 8) }
    public static var isoLatin2: Self { Self(rawValue: 9) }
    public static var windowsCP1251: Self { Self(rawValue: 11) }
    public static var windowsCP1252: Self { Self(rawValue: 12) }
    public static var windowsCP1253: Self { Self(rawValue: 13) }
    public static var windowsCP1254: Self { Self(rawValue: 14) }
    public static var windowsCP1250: Self { Self(rawValue: 15) }
    public static var iso2022JP: Self { Self(rawValue: 21) }
    public static var macOSRoman: Self { Self(rawValue: 30) }

    /// The C library's name, unless Foundation converts this encoding itself.
    var charset: String? {
        if unitSize > 1 || self == .ascii || self == .isoLatin1 { return nil }
        return names?.charset ?? "unknown"
    }

    private var names: (charset: String, display: String)? {
        switch self {
        case .ascii: ("ASCII", "Western (ASCII)")
        case .nonLossyASCII: ("ASCII", "Non-lossy ASCII")
        case .isoLatin1: ("ISO-8859-1", "Western (ISO Latin 1)")
        case .isoLatin2: ("ISO-8859-2", "Central European (ISO Latin 2)")
        case .japaneseEUC: ("EUC-JP", "Japanese (EUC)")
        case .shiftJIS: ("CP932", "Japanese (Windows, DOS)")
        case .iso2022JP: ("ISO-2022-JP", "Japanese (ISO 2022-JP)")
        case .macOSRoman: ("MACINTOSH", "Western (Mac OS Roman)")
        case .windowsCP1250: ("CP1250", "Central European (Windows Latin 2)")
        case .windowsCP1251: ("CP1251", "Cyrillic (Windows)")
        case .windowsCP1252: ("CP1252", "Western (Windows Latin 1)")
        case .windowsCP1253: ("CP1253", "Greek (Windows)")
        case .windowsCP1254: ("CP1254", "Turkish (Windows Latin 5)")
        default: nil
        }
    }

    public var description: String {
        guard unitSize > 1 || self == .utf8 else { return names?.display ?? "" }
        return "Unicode (UTF-\(8 * unitSize)\(unitSize == 1 || hasByteOrderMark ? "" : isBigEndian ? "BE" : "LE"))"
    }
}

extension String {
    public static var defaultCStringEncoding: Encoding { .utf8 }
    public static func localizedName(of encoding: Encoding) -> String { encoding.description }
}
