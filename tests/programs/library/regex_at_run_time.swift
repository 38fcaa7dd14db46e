// Checks patterns that are compiled at run time, and the Unicode properties that they share with scalars.
func show(_ pattern: String, _ text: String) {
    do {
        let matches = text.matches(of: try Regex(pattern))
        print(pattern, matches.map { $0.output.map { $0.substring.map(String.init) ?? "-" }.joined(separator: "|") })
    } catch {
        print(pattern, "is invalid")
    }
}
show(#"(a|ab)(c|bcd)(d*)"#, "abcd")
show(#"(a*)*b|(c)"#, "aab c")
show(#"x{2,3}?y{,2}z{2}"#, "xxxyzz xzz")
show(#"(?i)straße|[a-c]+(?-i)X"#, "STRAßE abCX abx")
show(#"(?>a+)b|a(?!a)"#, "aab aa")
show(#"[^\s,]+(?=,|$)"#, "one, two three")
show(#"[[:upper:]][\w&&[^\d]]*"#, "Ab1 cD_é")
show(#"\p{Greek}+|\p{Lu}\P{L}"#, "αβγ A1 bc")
show(#"(?<q>['"]).*?\k<q>"#, #"'a"b' "c""#)
show(#"\u{1F600}|\x41|\Q.*\E|a{"#, "😀 A .* a{")
show(#"(?m)^\d+$"#, "1\n22x\r\n333")
show(#"\bcan\b|\B\d"#, "can't can 1,000")
for invalid in ["(a", "a)", "[a", "*a", #"\2"#, "[z-a]", #"\p{Nothing}"#] { show(invalid, "") }

let pair = try Regex(#"(?<key>\w+)=(\d+)?"#)
if let match = try pair.firstMatch(in: "..size=") {
    print(match["key"]?.substring as Any, match[2].substring as Any, match.count, match.output.map(\.name), pair.contains(captureNamed: "key"))
}
let typed = try Regex(#"(\w+)=(\d+)?"#, as: (Substring, Substring, Substring?).self)
print("a=1".wholeMatch(of: typed)!.output, (try? Regex("(a)", as: Substring.self)) == nil)
print(String(repeating: "ab", count: 50_000).wholeMatch(of: try Regex("(a|b)*")) != nil, "a.b".split(separator: Regex<Substring>(verbatim: ".")))

for scalar in "–«^ª\u{301}字😀\u{FE0F}".unicodeScalars {
    let p = scalar.properties
    let flags = [p.isDash, p.isQuotationMark, p.isMath, p.isIdeographic, p.isGraphemeExtend, p.isVariationSelector, p.isEmoji, p.isIDStart]
    print(flags.map { $0 ? "1" : "0" }.joined(), p.generalCategory, p.age!, p.canonicalCombiningClass == .above)
}
