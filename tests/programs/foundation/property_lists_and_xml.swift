// Property lists in each format, keyed archives and XML events.
import Foundation
import FoundationXML

struct Record: Codable, Equatable {
    var count = -300, text = "é<&>", when = Date(timeIntervalSince1970: 86400), reals = [0.1, 2], flag = true
    var blob = Data(0..<70), holes: [Int?] = [nil, 1], empty: [String: Int] = [:], large = UInt64.max
}

let encoder = PropertyListEncoder()
for format: PropertyListSerialization.PropertyListFormat in [.binary, .xml] {
    encoder.outputFormat = format
    var found = PropertyListSerialization.PropertyListFormat.openStep
    print(try PropertyListDecoder().decode(Record.self, from: encoder.encode(Record()), format: &found) == Record(), found == format)
}
print(String(decoding: try encoder.encode(Record()), as: UTF8.self))
encoder.outputFormat = .binary
let binary = try encoder.encode(["a", "é", "a"])
print(binary.base64EncodedString(), (try? encoder.encode(1)) == nil)
print((0..<binary.count).contains { (try? PropertyListDecoder().decode([String].self, from: binary.prefix($0)))?.count == 3 })
do { _ = try PropertyListDecoder().decode([Int].self, from: binary) } catch { print(error) }
let old = try PropertyListSerialization.propertyList(from: Data("/* c */ \"a b\" = (x, \"y\\n\"); d = <0a0B>;".utf8), format: nil) as! [String: Any]
print(old["a b"] as! [String], [UInt8](old["d"] as! Data))

final class Node: NSObject, NSSecureCoding {
    static var supportsSecureCoding: Bool { true }
    let name: String, weight: Double, children: [Node]

    init(_ name: String, _ weight: Double, _ children: [Node] = []) { (self.name, self.weight, self.children) = (name, weight, children) }

    convenience init?(coder: NSCoder) {
        let children = coder.decodeObject(of: [NSArray.self, Node.self], forKey: "children") as? [Node]
        self.init(coder.decodeObject(of: NSString.self, forKey: "name")!.description, coder.decodeDouble(forKey: "weight"), children ?? [])
    }

    func encode(with coder: NSCoder) {
        coder.encode(name, forKey: "name")
        coder.encode(weight, forKey: "weight")
        coder.encode(children, forKey: "children")
    }
}

let leaf = Node("leaf", 0.5)
let archive = try NSKeyedArchiver.archivedData(withRootObject: Node("root", 2, [leaf, leaf]), requiringSecureCoding: true)
let root = try NSKeyedUnarchiver.unarchivedObject(ofClass: Node.self, from: archive)!
print(root.name, root.weight, root.children.map(\.name), root.children[0] === root.children[1])

final class Events: NSObject, XMLParserDelegate {
    var log = ""

    func parser(_ parser: XMLParser, didStartElement name: String, namespaceURI: String?, qualifiedName: String?, attributes: [String: String]) {
        log += "<\(name) \(namespaceURI ?? "-") \(attributes.sorted(by: <).map { $0.key + "=" + $0.value })>"
    }
    func parser(_ parser: XMLParser, didEndElement name: String, namespaceURI: String?, qualifiedName: String?) { log += "</\(qualifiedName ?? name)>" }
    func parser(_ parser: XMLParser, foundCharacters text: String) { log += text }
    func parser(_ parser: XMLParser, foundCDATA block: Data) { log += "[\(block)]" }
    func parser(_ parser: XMLParser, foundComment comment: String) { log += "(\(comment))" }
}

let document = "<?xml version=\"1.0\"?>\n<!DOCTYPE a><a xmlns:p=\"urn:p\" k='1 &amp; 2'>x&lt;&#x41;<p:b/><!--c--><![CDATA[<>]]></a>"
for (text, usesNamespaces) in [(document, false), (document, true), ("<a><b></a>", false), ("<a k=1/>", false)] {
    let (parser, events) = (XMLParser(data: Data(text.utf8)), Events())
    (parser.delegate, parser.shouldProcessNamespaces) = (events, usesNamespaces)
    print(parser.parse(), parser.parserError == nil ? events.log : "error")
}
