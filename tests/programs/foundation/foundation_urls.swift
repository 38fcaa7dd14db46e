// The parts of URLs, and editing their paths.
import Foundation

for text in ["https://ann:pw@example.com:8443/a/b%20c/file.tar.gz?q=1%262#top", "http://example.com", "mailto:a@b.c", "dir/sub/", "/x y", "http://[::1]:80/"] {
    let url = URL(string: text)!
    print(url, url.scheme as Any, url.host as Any, url.port as Any, url.path, url.query as Any, url.fragment as Any, url.pathComponents, url.pathExtension)
}
let base = URL(string: "http://h/a/b/c?x")!
print(["d", "./d/", "../../../d", "/d", "//o/d", "?y", "#f", ".."].map { URL(string: $0, relativeTo: base)!.absoluteString })
print(URL(string: "d", relativeTo: base)!, URL(string: "") == nil)

var file = URL(fileURLWithPath: "/no/such folder/notes.txt")
print(file, file.path, file.lastPathComponent, file.isFileURL, file.deletingPathExtension(), file.deletingLastPathComponent())
print(file.appendingPathExtension("bak"), file.deletingLastPathComponent().appendingPathComponent("é?/x"), file.appendingPathComponent("d", isDirectory: true).hasDirectoryPath)
file.deleteLastPathComponent()
file.appendPathComponent("../up/./z")
print(file.path, file.standardized.path, file.standardizedFileURL.path, URL(fileURLWithPath: "/").deletingLastPathComponent().pathComponents.first!)
print(base.appending(path: "more").appending(queryItems: [URLQueryItem(name: "k", value: "v w")]), URL(fileURLWithPath: "rel.txt").relativeString)

struct Link: Codable { let url: URL; let id: UUID; let price: Decimal; let empty: [Int] }
let encoder = JSONEncoder()
encoder.outputFormatting = [.prettyPrinted, .sortedKeys]
let link = Link(url: base, id: UUID(uuid: (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)), price: Decimal(string: "0.10")!, empty: [])
let json = try encoder.encode(link)
print(String(data: json, encoding: .utf8)!, try JSONDecoder().decode(Link.self, from: json))
for broken in ["{}", #"{"url": 1}"#, #"{"url": null}"#] {
    do { _ = try JSONDecoder().decode(Link.self, from: Data(broken.utf8)) } catch let error as DecodingError {
        if case .keyNotFound(let key, let context) = error { print(key.stringValue, context.codingPath) }
        if case .typeMismatch(_, let context) = error { print(context.debugDescription) }
        if case .valueNotFound(_, let context) = error { print(context.debugDescription) }
        print(error.localizedDescription)
    }
}
