// Checks literal forms and types that are written as literals.
print(0b101, 0o17, 0xFF, 1_000, 1e3, 0x1p-2, -0.0, 1.5e-7, Int8(-128), UInt.max, Float(16_777_217), 1 as Double, 123456789012345678901234567890 as Double)
print("a\tb\u{41}\0".debugDescription, #"raw \n \#(1 + 1)"#, """
    one \
    two
      "three" \(1)
    """)
struct Path: ExpressibleByStringInterpolation { var parts: [String]
    struct StringInterpolation: StringInterpolationProtocol { var parts: [String] = []; init(literalCapacity: Int, interpolationCount: Int) { parts = ["\(literalCapacity)/\(interpolationCount)"] }
        mutating func appendLiteral(_ l: String) { parts.append("L" + l) }; mutating func appendInterpolation(_ n: Int) { parts.append("I\(n)") }
        mutating func appendInterpolation<T>(if c: Bool, _ v: @autoclosure () -> T) { if c { parts.append("\(v())") } } }
    init(stringLiteral s: String) { parts = [s] }; init(stringInterpolation i: StringInterpolation) { parts = i.parts } }
let p: Path = "\(1)a\(if: true, 2.5)\(2)", q: Path = "plain"
print(p.parts, q.parts)
struct Tag: ExpressibleByStringInterpolation, Hashable { let s: String; init(stringLiteral v: String) { s = v } }
struct Glyph: ExpressibleByUnicodeScalarLiteral { let v: UInt32; init(unicodeScalarLiteral u: Unicode.Scalar) { v = u.value } }
struct Fixed: ExpressibleByStringLiteral { let s: StaticString; init(stringLiteral v: StaticString) { s = v } }
struct Small: ExpressibleByIntegerLiteral { let v: UInt8; init(integerLiteral n: UInt8) { v = n } }
let tags: [Tag: Small] = ["a\(1)": 200]
print(tags, ("é" as Glyph).v, ("st" as Fixed).s, "x" as Substring, "y" as Unicode.Scalar, ["k": 1, "k": 2] as KeyValuePairs)
enum Suit: Character { case h = "♥", s = "♠" }
enum Ratio: Double { case half = 0.5, one = 1 }
enum Code: Int8 { case a = -2, b, c = 5, d }
enum Named: Tag { case x = "ex" }
print(Suit(rawValue: "♠") as Any, Ratio.one.rawValue, Code.b.rawValue, Code.d.rawValue, Named.x.rawValue, "\(Int?.none, default: "none")")
let slice: ArraySlice = [1, 2], contiguous: ContiguousArray<Float> = [1], optional: [Int]? = [], nested: [Set<Int>?] = [[1], nil]
print(slice, contiguous, optional as Any, nested)
