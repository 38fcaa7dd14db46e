// Checks Foundation's searching, comparing and scanning of text at their edges.
import Foundation
func d(_ x: Any...) { print(x.map { String(reflecting: $0) }.joined(separator: " ")) }
let crlf = "x\r\ny\nz"
d(crlf.components(separatedBy: "\n"), crlf.replacingOccurrences(of: "\n", with: "|"), crlf.replacingOccurrences(of: "\r", with: ""), crlf.range(of: "\n").map { $0.lowerBound.utf16Offset(in: crlf) }!, "a\r\n".contains("\n"), "a\r\n".contains("\r" as String))
d("e\u{301}e".replacingOccurrences(of: "e", with: "x"), "e\u{301}e".components(separatedBy: "e"), "é".replacingOccurrences(of: "e\u{301}", with: "x"), "e\u{301}".replacingOccurrences(of: "e", with: "x", options: .literal))
d("aXa".replacingOccurrences(of: "a", with: "b", options: .anchored), "aaa".replacingOccurrences(of: "aa", with: "b", options: .backwards), "aXa".replacingOccurrences(of: "a", with: "b", options: [.anchored, .backwards]))
let t = "aXaXa"; d(t.replacingOccurrences(of: "a", with: "b", range: t.index(after: t.startIndex)..<t.index(before: t.endIndex)))
d("a".localizedCompare("B").rawValue, "a".localizedCompare("A").rawValue, "é".localizedCompare("f").rawValue, "a".localizedCaseInsensitiveCompare("A").rawValue, "x2".localizedStandardCompare("X10").rawValue, "Éa".localizedStandardContains("e"), "a01".compare("a1", options: .numeric).rawValue, "ß".caseInsensitiveCompare("SS").rawValue)
let lines = "one\r\ntwo\nthree"
d(lines[lines.lineRange(for: lines.range(of: "w")!)], lines[lines.lineRange(for: lines.startIndex..<lines.startIndex)])
let ns = NSString(string: "  -12.5e1x")
d(ns.integerValue, ns.doubleValue, ns.intValue, NSString(string: "Yes").boolValue, NSString(string: "0").boolValue, ns.character(at: 2), ns.substring(from: 8), ns.substring(to: 3), ns, "\(ns)", NSString(string: "a/b.txt").pathExtension)
let m = NSMutableString(string: "hello"); m.append("!"); m.insert("¡", at: 0); m.replaceCharacters(in: NSRange(location: 1, length: 1), with: "J"); m.deleteCharacters(in: NSMakeRange(2, 1))
d(m.replaceOccurrences(of: "l", with: "L", options: [], range: NSRange(0..<m.length)), String(m), m == NSString(string: "¡JLLo!"))
d(NSRange(location: 1, length: 2), NSStringFromRange(NSRange(2...4)), Range(NSRange(location: 1, length: 2)) as Any, NSUnionRange(NSRange(1..<2), NSRange(5..<7)), NSRange(1..<5).intersection(NSRange(7..<9)) as Any, NSRange(1..<5).contains(4))
let re = try NSRegularExpression(pattern: "(a)(x)?$", options: [])
d(re.stringByReplacingMatches(in: "ba\n", range: NSRange(0..<3), withTemplate: "<$2$0$12\\\\>"), re.firstMatch(in: "a", range: NSRange(0..<1))!.range(at: 2), NSRegularExpression.escapedTemplate(for: "$1\\"), NSRegularExpression.escapedPattern(for: "a-b/c{d}|^$*[ ]#"))
d(try NSRegularExpression(pattern: "^b").numberOfMatches(in: "ab", range: NSRange(1..<2)), try NSRegularExpression(pattern: "(?<![a-c])\\d").matches(in: "a1 2", range: NSRange(0..<4)).map(\.range))
d("it's 1st o'neil ǆa".capitalized, "ab".commonPrefix(with: "AC", options: .caseInsensitive), "hello".rangeOfCharacter(from: ["l"], options: .backwards)!.lowerBound.utf16Offset(in: "hello"), "a b".localizedUppercase)
for s in [CharacterSet.urlUserAllowed, .urlPasswordAllowed] { d(String((33...126).map { Character(UnicodeScalar(UInt8($0))) }.filter { s.contains($0.unicodeScalars.first!) && !$0.isLetter && !$0.isNumber })) }
d(CharacterSet.letters.isSuperset(of: .lowercaseLetters), CharacterSet.nonBaseCharacters.contains("\u{301}"), CharacterSet.illegalCharacters.contains("\u{378}"), CharacterSet.whitespaces == CharacterSet.whitespaces.union([" "]), Set([CharacterSet(["a"]), CharacterSet(charactersIn: "a")]).count)
let sc = Scanner(string: "99999999999999999999 ff 1e 1.5.2 -"); d(sc.scanInt() as Any, sc.scanInt(representation: .hexadecimal) as Any, sc.scanDouble() as Any, sc.scanLocation, sc.scanCharacter() as Any, sc.scanFloat() as Any, sc.scanDouble() as Any, sc.scanInt() as Any)
let bounds: [NSRegularExpression.MatchingOptions] = [[], .withoutAnchoringBounds, .withTransparentBounds]
for options in bounds {
    d(try ["^b", "b$", "b(?=c)", "\\bb"].map {
        try NSRegularExpression(pattern: $0).numberOfMatches(in: "abc", options: options, range: NSRange(1..<2))
    })
}
