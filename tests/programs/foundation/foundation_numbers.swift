// Decimal, NumberFormatter, UUID, string encodings and NSError.
import Foundation

let price = Decimal(string: "19.99")!
print(price * 3, price + 0.01, price - 20, Decimal(1) / 3, Decimal(2) / 3, Decimal(10) / 4, Decimal(100) / 7, Decimal(1) / 0, pow(price, 2), -price < 1)
print(Decimal(string: "1e3x") as Any, Decimal(string: "x") as Any, Decimal(0.25), [price, 5, -1].sorted(), [price, price].reduce(0, +), Set([Decimal(1), 1.0]).count)
for mode in [Decimal.RoundingMode.plain, .down, .up, .bankers] {
    print(["2.345", "-2.345", "2.355", "0.001"].map { text -> Decimal in
        var (value, result) = (Decimal(string: text)!, Decimal())
        NSDecimalRound(&result, &value, 2, mode)
        return result
    })
}
print(NSDecimalNumber(decimal: 2.5).doubleValue, NSNumber(value: 3.9).intValue, NSNumber(value: true), NSNumber(value: 2.0) == NSNumber(value: 2))

let formatter = NumberFormatter()
formatter.locale = Locale(identifier: "en_US")
for style in [NumberFormatter.Style.none, .decimal, .currency, .percent, .ordinal, .spellOut] {
    formatter.numberStyle = style
    print([1_234_567, 12, 101].map { formatter.string(from: NSNumber(value: $0))! }, style == .ordinal ? "" : formatter.string(from: -1234.5678)!)
}
formatter.numberStyle = .decimal
formatter.minimumFractionDigits = 2
formatter.maximumFractionDigits = 2
print(formatter.string(for: 0.5) as Any, formatter.string(for: 7) as Any, formatter.number(from: "1,234.5") as Any, formatter.number(from: "x") as Any)

let id = UUID(uuidString: "e621e1f8-c36c-495a-93fc-0c247a3e6e5f")!
print(id, id.uuid.0, UUID(uuidString: "e621") == nil, UUID() != UUID(), Array(UUID().uuidString)[14])

for encoding in [String.Encoding.utf8, .ascii, .isoLatin1, .utf16, .utf16BigEndian, .utf32LittleEndian] {
    let data = "hé".data(using: encoding)
    print(data.map(Array.init) as Any, data.flatMap { String(data: $0, encoding: encoding) } as Any)
}
print(String(data: Data([0xFF]), encoding: .utf8) as Any, String(bytes: [104, 105], encoding: .ascii) as Any)

enum Plain: Error { case first, second }
struct Custom: CustomNSError { static let errorDomain = "shop"; var errorCode: Int { 7 } }
print(Plain.second.localizedDescription, (Custom() as NSError).domain, (Custom() as NSError).code)
let described = NSError(domain: "d", code: 3, userInfo: [NSLocalizedDescriptionKey: "It broke"])
print(described, NSError(domain: "d", code: 3))
do { throw described } catch { print(error.localizedDescription, (error as NSError).code) }
