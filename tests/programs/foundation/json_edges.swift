// JSON coding at the edges: enums with payloads, odd keys, extreme numbers and malformed text.
import Foundation

let encoder = JSONEncoder()
encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
func roundTrip<T: Codable & Equatable>(_ value: T) {
    do {
        let data = try encoder.encode(value)
        print(String(decoding: data, as: UTF8.self), try JSONDecoder().decode(T.self, from: data) == value)
    } catch { print(type(of: error)) }
}
enum Shape: Codable, Equatable { case dot, circle(radius: Double), pair(Int, String?) }
enum Level: Int, Codable { case low = 1 }
struct Empty: Codable, Equatable {}
roundTrip([Shape.dot, .circle(radius: 1e-7), .pair(1, nil)])
roundTrip([10: "a", 9: "b"])
roundTrip([Level.low: Empty()])
roundTrip(["b": 1, "B": 2, "a10": 3, "a2": 4, "é": 5])
roundTrip("tab\t nul\0 del\u{7F} \\ / \u{2028} 😀")
roundTrip([Int64.min, .max])
roundTrip([UInt128.max])
roundTrip([0.1, -0.0, 1e16, 5e-324, 100])
roundTrip([Float(0.1), 16_777_216])
roundTrip(Double.nan)
roundTrip([[nil, true], []] as [[Bool?]])
roundTrip(Int?.none)
roundTrip(SIMD2(1, 2))

func parse<T: Decodable>(_ type: T.Type, _ texts: String...) {
    print(texts.map { text in (try? JSONDecoder().decode(type, from: Data(text.utf8))).map { "\($0)" } ?? "error" })
}
parse(Int8.self, "127", "128", "-1.28e2", "1.01", "-", "+1", "1e", " 5 ", "5 5")
parse(Double.self, "1e400", ".5", "1.", "-0.0", "1E+2", "NaN")
parse(String.self, #""\x""#, #""\u12""#, #""a"#, "\"a\nb\"", #""\"#, #""\udc00""#, #""\u0041""#)
parse([String: [Int]].self, #"{"a":[1,],}"#, #"{"a" [1]}"#, #"{"a":[,]}"#, "{", #"{"a":[1}"#, "\u{FEFF}{}")
parse([[Int]].self, String(repeating: "[", count: 100_000))
