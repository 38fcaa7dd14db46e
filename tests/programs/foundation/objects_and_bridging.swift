// Collections of objects, numbers as objects, and the casts between them and Swift's values.
import CoreFoundation
import Foundation

func show(_ values: Any?...) { print(values.map { $0.map { "\($0)" } ?? "nil" }.joined(separator: " | ")) }

for number in [true, 7, 1.5, NSNumber(value: Int8(-20)), NSNumber(value: UInt8(200)), NSNumber(value: 1 << 40), NSNumber(value: UInt64.max), NSNumber(value: Float(0.1))] as [NSNumber] {
    show(number, String(cString: number.objCType), number as? Bool, number as? Int, number as? Float, Int8(exactly: number))
}
let values: [Any] = [1, 2.5, true, "text", Data([1]), [1, 2], ["k": 1], Date(timeIntervalSince1970: 0), Decimal(3)]
for value in values {
    show(value is NSNumber, value is NSString, value is NSData, value is NSArray, value is NSDictionary, value is NSDate, value is NSMutableArray)
}
show(NSNumber(value: 2) == 2.0, AnyHashable(NSNumber(value: 2)) == AnyHashable(2), (3 as NSNumber).compare(4).rawValue)
let price = NSDecimalNumber(string: "19.995")
let cents = NSDecimalNumberHandler(roundingMode: .bankers, scale: 2, raiseOnExactness: false, raiseOnOverflow: false, raiseOnUnderflow: false, raiseOnDivideByZero: false)
show(price.multiplying(by: 3), price.rounding(accordingToBehavior: cents), price.intValue, NSDecimalNumber(string: "x"), NSDecimalNumber(value: 4).adding(.one))

let list = NSMutableArray(array: [1, "two words", "c"])
list.add(["k": [true]])
list.insert(NSNull(), at: 0)
list.remove("c")
show(list, list.count, list.index(of: "two words"), list.contains("two words"), list[1] as? Int, list as? [Int], list.lastObject as? [String: [Bool]])
show(NSArray(array: [1, 2]) == [1.0, 2], NSArray(array: [1, 2]) as? [Double], NSArray(array: ["b", "a"]).componentsJoined(by: "+"))
let table = NSMutableDictionary(dictionary: ["a": 1])
table["b"] = "x"
table[3] = nil
show(NSDictionary(dictionary: ["k": [1]]), table["a"] as? Int, (table as? [String: Any])?.count, table == table.copy() as! NSDictionary, table.map { "\($0.key)" }.sorted())
let parsed = try JSONSerialization.jsonObject(with: Data(#"{"a":[1,null],"n":12345678901234567890123}"#.utf8))
show((parsed as? NSDictionary)?["n"], ((parsed as? NSDictionary)?["a"] as? NSArray)?.count)
show(String(decoding: try JSONSerialization.data(withJSONObject: NSArray(array: [NSString("s"), table, Float(0.1)]), options: .sortedKeys), as: UTF8.self))
let counted = NSCountedSet(array: ["a", "b", "a"])
counted.remove("b")
show(counted.count, counted.count(for: "a"), NSSet(array: [1, 1.0, 2]).count, NSOrderedSet(array: [3, 1]).array, NSSet(array: [1]) as? Set<Int>)

let text = "né😀\nsecond" as NSString
show(text.length, text.substring(from: 5), text.character(at: 2), text.rangeOfComposedCharacterSequence(at: 3), text.lineRange(for: NSRange(1..<2)), (text as Any) as? String)
let buffer = NSMutableString(string: "ab")
buffer.append("cd")
buffer.deleteCharacters(in: NSRange(0..<1))
show(buffer, buffer.length, String(cString: buffer.utf8String!), NSString(string: "/a/b/").pathComponents, NSData(data: Data(1...5)))
for encoding: String.Encoding in [.windowsCP1252, .isoLatin2, .shiftJIS, .utf16BigEndian] {
    show(encoding, "é".data(using: encoding).map([UInt8].init), "aあ".data(using: encoding).flatMap { String(data: $0, encoding: encoding) })
}

do { _ = try Data(contentsOf: URL(fileURLWithPath: "/no/such/file")) } catch CocoaError.fileReadNoSuchFile { print("missing") }
do { _ = try String(contentsOfFile: "/no/such/file", encoding: .utf8) } catch let error as NSError { show(error.code, POSIXError(.EIO) as Any is NSError) }
do { throw POSIXError(.ENOENT) } catch { show((error as NSError).domain, (error as NSError).code, error.localizedDescription) }
show(URLError(.badURL), CocoaError(.fileNoSuchFile), NSError(domain: NSCocoaErrorDomain, code: 4) as? CocoaError == CocoaError(.fileNoSuchFile))

let cache = NSCache<NSString, NSNumber>()
cache.countLimit = 2
for key in ["a", "b"] { cache.setObject(1, forKey: NSString(string: key)) }
cache.removeObject(forKey: "a")
show(cache.object(forKey: "a"), cache.object(forKey: "b"))

let output = OutputStream.toMemory()
output.open()
show(output.write([1, 2, 3], maxLength: 3), output.property(forKey: .dataWrittenToMemoryStreamKey) as? Data)
let input = InputStream(data: Data([1, 2, 3]))
var bytes = [UInt8](repeating: 0, count: 2)
input.open()
while input.hasBytesAvailable { show(input.read(&bytes, maxLength: 2), bytes, input.streamStatus.rawValue) }
show([true, 1].map { (number: NSNumber) in CFGetTypeID(number) == CFBooleanGetTypeID() }, CFAbsoluteTimeGetCurrent() > 0)
let truth = (true as Any) as! NSNumber
show(type(of: truth), truth === NSNumber(value: true), type(of: NSNumber(value: 1)) == type(of: truth), NSDecimalNumber(value: true))
