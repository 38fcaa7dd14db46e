// Foundation's string helpers, and the C library that it brings along.
import Foundation

print(String(format: "%d|%5d|%-5d|%05d|%x|%#X|%ld|%%", -1, 42, 42, 42, 255, 255, Int.max))
print(String(format: "%.2f|%8.3f|%-8.1f|%e|%g|%+.0f|%02d:%02d", 3.14159, 2.5, Float(0.25), 12345.678, 1e-7, 2.5, 7, 5))
print(String(format: "%@ and %@", "left", "right"), String(format: "%2$d %1$d", 1, 2), String(format: "%.70f", 0.1).count)
print("a,b,,c".components(separatedBy: ","), "a--b".components(separatedBy: "--"), "".components(separatedBy: ","))
print("one two\nthree".components(separatedBy: .whitespacesAndNewlines), "x;y,z".components(separatedBy: CharacterSet(charactersIn: ",;")))
print("  hi \n".trimmingCharacters(in: .whitespacesAndNewlines), "!?ok.".trimmingCharacters(in: .punctuationCharacters), "a1b".trimmingCharacters(in: CharacterSet.decimalDigits.inverted))
print("banana".replacingOccurrences(of: "an", with: "AN"), "Hello".replacingOccurrences(of: "h", with: "J", options: .caseInsensitive))
print("ab".padding(toLength: 7, withPad: ".-", startingAt: 1), "abcdef".padding(toLength: 3, withPad: " ", startingAt: 0), "hello wORLD it's x-ray".capitalized)
let text = "to be or not to be"
print(text[text.range(of: "be")!.upperBound...], text[..<text.range(of: "to", options: .backwards)!.lowerBound], text.range(of: "z") == nil)
print("a".caseInsensitiveCompare("A") == .orderedSame)

enum Failure: LocalizedError {
    case full
    var errorDescription: String? { "The disk is full" }
}
print(Failure.full.localizedDescription)
print(sqrt(2.0), pow(2.0, 0.5), floor(-1.5), round(2.5), sin(Float(1)), atan2(1.0, 2.0), log(M_E), fmod(7.5, 2), sqrt(Float(2)))
fputs("from C\n", stdout)
print(strlen("héllo"))
