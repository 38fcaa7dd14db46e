// Checks parsing code units in both directions, and C strings in other encodings.
func parse<P: Unicode.Parser>(_ units: [P.Encoding.CodeUnit], with type: P.Type) -> [String] {
    var parser = P(), input = units.makeIterator(), results: [String] = []
    while true {
        switch parser.parseScalar(from: &input) {
        case .valid(let content): results.append(String(P.Encoding.decode(content)))
        case .error(let length): results.append("error \(length)")
        case .emptyInput: return results
        }
    }
}
let bytes = Array("aé€😀".utf8) + [0xE2, 0x82, 0x21, 0x80]
print(parse(bytes, with: UTF8.ForwardParser.self), parse(bytes.reversed(), with: UTF8.ReverseParser.self))
print(parse([0xD83D, 0xDE00, 0xD83D, 0x41], with: UTF16.ForwardParser.self))
print(Array(UTF16.encode("😀")!), Unicode.ASCII.encode("é") == nil, Array(UTF8.encodedReplacementCharacter))
print(UTF16.transcodedLength(of: bytes.makeIterator(), decodedAs: UTF8.self, repairingIllFormedSequences: true)!)
print("né😀".withCString(encodedAs: UTF16.self) { String(decodingCString: $0, as: UTF16.self) })
print(Substring(decoding: bytes.prefix(3), as: UTF8.self), Set((1...3).indices).count)
