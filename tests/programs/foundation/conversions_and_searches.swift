// Edges of text searches, UTF-16 ranges, decimals, missing dates and JSON errors.
import Foundation

let accented = "cafe\u{301} cafe, CAFÉ"
print(accented.replacingOccurrences(of: "cafe", with: "x"), accented.contains("e "), accented.range(of: "café", options: [.caseInsensitive, .backwards]).map { accented[$0] } as Any)
let long = String(repeating: "é😀 word ", count: 100)
let words = try NSRegularExpression(pattern: "word").matches(in: long, range: NSRange(long.startIndex..., in: long))
print((words + words.reversed()).allSatisfy { long[Range($0.range, in: long)!] == "word" }, Range(NSRange(890..<990), in: long) as Any)
print((0...4).map { Data(0..<$0).base64EncodedString() }, String(validating: [0xC3] as [UInt8], as: UTF8.self) as Any)
print([19.99, 0.1, 1e30] as [Decimal], Decimal(100) / 12, Decimal(string: "1,5", locale: Locale(identifier: "de_DE")) as Any)

var calendar = Calendar(identifier: .gregorian)
calendar.timeZone = TimeZone(identifier: "America/New_York")!
let january = calendar.date(from: DateComponents(year: 2024, month: 1, day: 31, hour: 12))!
for policy: Calendar.MatchingPolicy in [.nextTime, .strict] {
    print(calendar.nextDate(after: january, matching: DateComponents(day: 31), matchingPolicy: policy)!)
    print(calendar.nextDate(after: january + 38.5 * 86400, matching: DateComponents(hour: 2, minute: 30), matchingPolicy: policy)!)
}
print(calendar.range(of: .weekOfYear, in: .year, for: january)!, calendar.ordinality(of: .weekday, in: .month, for: january)!)

for text in ["null", "{", #"{"a":1}"#] {
    do { _ = try JSONDecoder().decode([Int: Int].self, from: Data(text.utf8)) } catch { print(error) }
}
print(String(decoding: try JSONSerialization.data(withJSONObject: ["B": 1, "a10": 2, "a2": 3], options: .sortedKeys), as: UTF8.self))

let styled = NSMutableAttributedString(string: "hello world")
styled.addAttribute(NSAttributedString.Key("k"), value: 1, range: NSRange(2..<7))
styled.replaceCharacters(in: NSRange(3..<4), with: "XY")
styled.enumerateAttributes(in: NSRange(0..<styled.length)) { attributes, range, _ in print(attributes.count, range) }

for pattern in ["[:.]", "[[:alpha:]]:", "\\0141\\y?", "\\cI"] { print("a:\t".replacingOccurrences(of: pattern, with: "_", options: .regularExpression).debugDescription) }

/// A container that has its own way with absent values.
struct Spelling<Key: CodingKey>: KeyedEncodingContainerProtocol {
    var codingPath: [any CodingKey] = []

    func encodeIfPresent(_ value: Int?, forKey key: Key) { print(key.stringValue, value ?? "absent") }
    func encodeNil(forKey key: Key) {}
    func encode<T: Encodable>(_ value: T, forKey key: Key) {}
    func nestedContainer<Nested>(keyedBy type: Nested.Type, forKey key: Key) -> KeyedEncodingContainer<Nested> { fatalError() }
    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer { fatalError() }
    func superEncoder() -> any Encoder { fatalError() }
    func superEncoder(forKey key: Key) -> any Encoder { fatalError() }
}
enum Field: CodingKey { case age }
var container = KeyedEncodingContainer(Spelling<Field>())
try container.encodeIfPresent(Int?.none, forKey: .age)

do { _ = try JSONSerialization.jsonObject(with: Data("{".utf8)) } catch let error as NSError { print(error.domain, error.code, error as Error is CocoaError) }
NSTimeZone.default = calendar.timeZone
print(Calendar.current.timeZone, DateFormatter().timeZone!)
