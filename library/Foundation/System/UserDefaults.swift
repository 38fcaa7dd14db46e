// Settings by name, which `synchronize` saves as a property list.

open class UserDefaults: NSObject, @unchecked Sendable {
    public static let standard = UserDefaults(suiteName: nil)!

    /// The saved and the registered values of each suite, shared by the objects that name it.
    nonisolated(unsafe) private static var suites: [String: (saved: [String: Any], registered: [String: Any])] = [:]
    private static let lock = NSLock()
    private let name: String

    public init?(suiteName: String?) { name = suiteName ?? ProcessInfo.processInfo.processName }
    public override convenience init() { self.init(suiteName: nil)! }

    private static var folder: String { Path.appending(".config", to: NSHomeDirectory()) }
    private static func path(of suite: String) -> String { "\(folder)/\(suite).plist" }

    private func withSuite<R>(
        _ other: String? = nil, _ body: (inout (saved: [String: Any], registered: [String: Any])) -> R
    ) -> R {
        let name = other ?? name
        return Self.lock.withLock {
            body(
                &Self.suites[
                    name,
                    default: (
                        PropertyListSerialization.contents(ofFile: Self.path(of: name)) as? [String: Any] ?? [:], [:]
                    )])
        }
    }

    open func object(forKey key: String) -> Any? { withSuite { $0.saved[key] ?? $0.registered[key] } }
    open func removeObject(forKey key: String) { withSuite { $0.saved[key] = nil } }
    open func register(defaults: [String: Any]) {
        withSuite { $0.registered.merge(defaults.mapValues { bridged($0).unbridged }) { $1 } }
    }
    open func dictionaryRepresentation() -> [String: Any] { withSuite { $0.registered.merging($0.saved) { $1 } } }
    open func removePersistentDomain(forName suite: String) { withSuite(suite) { $0.saved = [:] } }
    open func set(_ value: Bool, forKey key: String) { set(value as Any?, forKey: key) }
    open func set(_ value: Int, forKey key: String) { set(value as Any?, forKey: key) }
    open func set(_ value: Float, forKey key: String) { set(value as Any?, forKey: key) }
    open func set(_ value: Double, forKey key: String) { set(value as Any?, forKey: key) }
    open func set(_ url: URL?, forKey key: String) {
        set(url.map { $0.isFileURL ? $0.path : $0.absoluteString }, forKey: key)
    }

    open func set(_ value: Any?, forKey key: String) {
        let stored = value.flatMap(withoutOptionals).map { try! PropertyList(untyped: $0).untyped }
        withSuite { $0.saved[key] = stored }
    }

    @discardableResult open func synchronize() -> Bool {
        try? FileManager.default.createDirectory(atPath: Self.folder, withIntermediateDirectories: true)
        return withSuite { PropertyListSerialization.write($0.saved, toFile: Self.path(of: name)) }
    }

    open func string(forKey key: String) -> String? {
        object(forKey: key).flatMap { $0 as? String ?? ($0 as? NSNumber)?.stringValue }
    }
    open func array(forKey key: String) -> [Any]? { object(forKey: key) as? [Any] }
    open func stringArray(forKey key: String) -> [String]? { object(forKey: key) as? [String] }
    open func dictionary(forKey key: String) -> [String: Any]? { object(forKey: key) as? [String: Any] }
    open func data(forKey key: String) -> Data? { object(forKey: key) as? Data }
    open func url(forKey key: String) -> URL? {
        string(forKey: key).flatMap { $0.hasPrefix("/") ? URL(fileURLWithPath: $0) : URL(string: $0) }
    }

    private func text(forKey key: String) -> NSString { NSString(string: string(forKey: key) ?? "") }
    open func integer(forKey key: String) -> Int { text(forKey: key).integerValue }
    open func double(forKey key: String) -> Double { text(forKey: key).doubleValue }
    open func float(forKey key: String) -> Float { text(forKey: key).floatValue }
    open func bool(forKey key: String) -> Bool { text(forKey: key).boolValue }
}
