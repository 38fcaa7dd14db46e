// Notifications, process handlers, index sets, URL parts, JSON5 and CGFloat beside Double.
import Foundation

let center = NotificationCenter(), sender = NSObject(), tick = Notification.Name("tick")
let token = center.addObserver(forName: tick, object: sender, queue: nil) { print($0.name.rawValue, $0.userInfo?["n"] ?? "none") }
center.post(name: tick, object: sender, userInfo: ["n": 1])
center.post(name: tick, object: NSObject())
center.removeObserver(token)
center.post(name: tick, object: sender)

let (child, pipe, finished) = (Process(), Pipe(), DispatchSemaphore(value: 0))
(child.executableURL, child.arguments, child.standardOutput) = (URL(fileURLWithPath: "/bin/sh"), ["-c", "printf hi; exit 3"], pipe)
child.terminationHandler = { _ in finished.signal() }
pipe.fileHandleForReading.readabilityHandler = { handle in
    print(String(decoding: handle.availableData, as: UTF8.self))
    handle.readabilityHandler = nil
    finished.signal()
}
try child.run()
finished.wait()
finished.wait()
print(child.terminationStatus)

var indices = IndexSet([1, 2, 5, 9])
indices.shift(startingAt: 5, by: -3)
print([Int](indices), indices.count(in: 2...6), indices.integerLessThanOrEqualTo(5) as Any)
let parts = URLComponents(string: "http://me:pw@host:80/a%20b?q#f")!
print([parts.rangeOfScheme, parts.rangeOfPassword, parts.rangeOfHost, parts.rangeOfPort, parts.rangeOfPath, parts.rangeOfQuery].map { parts.string![$0!] })
print(URL(string: "http://host/a")!.appending(component: "b/c"), URL(string: "a b", encodingInvalidCharacters: false) as Any)
let decoder = JSONDecoder()
decoder.allowsJSON5 = true
print(try decoder.decode([String: [Double]].self, from: Data("{ /* c */ key: [0x10, .5, +1,], 'it\\'s': [] } // end".utf8)).sorted { $0.key < $1.key })
print(Data([1, 2, 1, 2]).lastRange(of: [1, 2]) as Any, [UInt8]([1, 2]).regions.count)
"a\r\nb\u{2028}c".enumerateSubstrings(in: "".startIndex..., options: .byParagraphs) { text, _, _, _ in print(text!.count) }

protocol Named { static var name: String { get } }
extension Double: Named { static var name: String { "Double" } }
extension CGFloat: Named { static var name: String { "CGFloat" } }
let (real, point) = (0.5, CGPoint(x: 3, y: 4))
let length: Double = hypot(point.x, point.y)
print(length, type(of: point.x).name, type(of: sin(point.x)).name, type(of: sin(1.0)).name, type(of: point.x * real).name, CGPoint(x: real, y: real * 2), Int(point.y), String(format: "%.1f", point.x), (point.x as Any) is Double)

let whole = Progress(totalUnitCount: 10), part = Progress(totalUnitCount: 4)
whole.addChild(part, withPendingUnitCount: 5)
for done: Int64 in [1, 4] {
    part.completedUnitCount = done
    print(whole.fractionCompleted, whole.completedUnitCount, whole.isFinished)
}

final class Sandbox: FileManager {
    override func urls(for directory: SearchPathDirectory, in domains: SearchPathDomainMask) -> [URL] { [URL(fileURLWithPath: "/sandbox")] }
}
print((Sandbox() as FileManager).urls(for: .cachesDirectory, in: .userDomainMask))
