// Checks strings that are inline and on the heap, ASCII and not.
for text in ["", "short", "exactly 15 byte", "one past 15 byte", "a line\r\nand another, longer line", "cafe\u{301} 🇫🇷🇩🇪 👨‍👩‍👧‍👦 한글 K\u{212A}ß"] {
    print(text.debugDescription, text.count, text.unicodeScalars.count, text.utf16.count, text.utf8.count)
    print(String(text.reversed()).debugDescription, text.uppercased().debugDescription, text.lowercased().count)
    print([text.prefix(3), text.suffix(3), text.dropFirst(7).dropLast(2)], text.first as Any, text.last as Any)
    print(String(Array(text)) == text, String(decoding: Array(text.utf8), as: UTF8.self) == text, String(decoding: text.utf16, as: UTF16.self) == text)
    print(text.indices.enumerated().allSatisfy { text.index(text.startIndex, offsetBy: $0) == $1 && text.distance(from: $1, to: text.endIndex) == text.count - $0 })
    print(text.index(text.endIndex, offsetBy: -6, limitedBy: text.startIndex).map { text[$0] } as Any, text.split(separator: " "))
    var edited = text
    edited.append("!"); edited.insert("<", at: edited.startIndex); edited += text
    edited.insert(contentsOf: "é-", at: edited.index(after: edited.startIndex))
    print(edited.removeLast(), edited.remove(at: edited.startIndex), edited.debugDescription)
    edited.removeAll { !$0.isLetter }; edited.replaceSubrange(..<edited.index(after: edited.startIndex), with: "E")
    print(edited, edited.hasPrefix("E"), edited.hasSuffix("byte"), edited.hashValue == String(Array(edited)).hashValue)
}

var grown = ""
for length in 1...40 {
    let before = grown
    grown.append(Character(UnicodeScalar(UInt8(96 + length % 26))))
    precondition(grown.count == length && before < grown && grown.dropLast() == before && grown != before)
}
grown.removeLast(35); print(grown, grown == "abcde", ["abcde": 1][grown] as Any, grown.withCString { String(cString: $0) })

let csv = "a,,b, c,d"
print(csv.split(separator: ",", omittingEmptySubsequences: false), csv.split(separator: ", "), csv.split(maxSplits: 1) { $0 == "," })
print(csv.contains(","), csv.contains("b, "), csv.contains("x,"), csv.replacing(",", with: ";;"), csv.trimmingPrefix("a,"), csv.ranges(of: ",").count)
print(csv[csv.firstRange(of: "b,")!.upperBound...], csv[..<csv.lastIndex(of: "b")!], csv.filter(\.isLetter), csv.sorted().map(String.init).joined())
print("e\u{301}".hasPrefix("e"), "a\r\n".hasSuffix("\n"), "a\r\n".contains("\n"), "é" == "e\u{301}", "e\u{301}" < "f", "Z" < "a", "a\0" > "a")
var rest = csv[...]
print(rest.popFirst()!, rest.removeLast(), rest + "!", "<" + rest, rest == ",,b, c,", Substring("q"), rest.base, rest.uppercased())
rest.append("x"); rest.removeFirst(2); rest.insert("_", at: rest.startIndex); print(rest, [rest, "z"].joined(separator: "/"))
print(String(repeating: "ab", count: 9), String(repeating: "-" as Character, count: 17), String(csv.utf8.prefix(1))!, Int(csv.prefix(0)) as Any)
var scalars = "e"
scalars.unicodeScalars.append("\u{301}"); print(scalars.count, scalars.unicodeScalars.map(\.value), Array(scalars.utf8), scalars.endIndex.utf16Offset(in: scalars))

for c: Character in ["a", "Z", "7", " ", "\r\n", "$", "+", "!", "é", "E\u{301}", "½", "五", "\u{212A}", "😀"] {
    let flags = [c.isASCII, c.isLetter, c.isNumber, c.isUppercase, c.isLowercase, c.isWhitespace, c.isNewline, c.isPunctuation, c.isSymbol]
    print(c.debugDescription, flags.map { $0 ? "1" : "0" }.joined(), c.asciiValue ?? 0, c.wholeNumberValue ?? -1, c.hexDigitValue ?? -1, c == "K", c < "b")
}
switch csv.first! {
case "0"..."9": print("digit")
case "a"..."z", "_": print("letter")
default: print("other")
}
debugPrint("tab\t'\"\\\u{7F}", "\u{301}x", "é" as Unicode.Scalar, Unicode.Scalar(0xD800 as UInt32) as Any, "\(1.5) \([1]) \(nil as Int?) \("x" as Character)")
let mixed = String(repeating: "plain text, é語😀😀", count: 9), units = Array(mixed.utf16)
print(units.indices.allSatisfy { mixed.utf16[mixed.utf16.index(mixed.startIndex, offsetBy: $0)] == units[$0] && String.Index(utf16Offset: $0, in: mixed).utf16Offset(in: mixed) == $0 })
print(mixed.utf16.index(mixed.startIndex, offsetBy: 99, limitedBy: mixed.firstIndex(of: "é")!) == nil, mixed.utf16.dropFirst(900).count)
