// A folder of resources.

open class Bundle: NSObject, @unchecked Sendable {
    public let bundlePath: String

    public init?(path: String) {
        guard FileStatus(path)?.type == .typeDirectory else { return nil }
        bundlePath = path
    }

    public convenience init?(url: URL) { self.init(path: url.path) }

    /// A program is one executable, so every class belongs to the main bundle.
    public init(for aClass: AnyClass) { bundlePath = Path.deletingLastComponent(of: Bundle.programPath) }

    public static let main = Bundle(for: Bundle.self)

    private static var programPath: String { URL(fileURLWithPath: "/proc/self/exe").resolvingSymlinksInPath().path }

    open var bundleURL: URL { URL(fileURLWithPath: bundlePath, isDirectory: true) }
    open var resourcePath: String? { bundlePath }
    open var resourceURL: URL? { bundleURL }
    open var executablePath: String? { self === Bundle.main ? Bundle.programPath : nil }
    open var executableURL: URL? { executablePath.map { URL(fileURLWithPath: $0) } }
    open var sharedFrameworksPath: String? { bundlePath + "/SharedFrameworks" }
    open var privateFrameworksPath: String? { bundlePath + "/Frameworks" }
    open class var allBundles: [Bundle] { [main] }
    open var bundleIdentifier: String? { object(forInfoDictionaryKey: "CFBundleIdentifier") as? String }
    open var infoDictionary: [String: Any]? {
        PropertyListSerialization.contents(ofFile: bundlePath + "/Info.plist") as? [String: Any] ?? [:]
    }
    open func object(forInfoDictionaryKey key: String) -> Any? { infoDictionary?[key] }

    open var localizations: [String] {
        paths(forResourcesOfType: "lproj", inDirectory: nil).map {
            Path.deletingExtension(of: Path.lastComponent(of: $0))
        }
    }
    open var preferredLocalizations: [String] { ["en"] }

    /// From the table at the top of the bundle or in its English folder.
    open func localizedString(forKey key: String, value: String?, table: String?) -> String {
        for folder in ["", "en.lproj", "Base.lproj"] {
            let strings = PropertyListSerialization.contents(
                ofFile: "\(bundlePath)/\(folder)/\(table ?? "Localizable").strings")
            if let text = (strings as? [String: Any])?[key] as? String { return text }
        }
        return value.flatMap { $0.isEmpty ? nil : $0 } ?? key
    }

    open func paths(forResourcesOfType suffix: String?, inDirectory subdirectory: String?) -> [String] {
        urls(forResourcesWithExtension: suffix, subdirectory: subdirectory)?.map { $0.path } ?? []
    }

    open func urls(forResourcesWithExtension suffix: String?, subdirectory: String?) -> [URL]? {
        let folder = bundleURL.appendingPathComponent(subdirectory ?? "")
        let urls = try? FileManager.default.contentsOfDirectory(at: folder, includingPropertiesForKeys: nil)
        return urls?.filter { $0.lastPathComponent.hasSuffix(dotted(suffix)) }
    }

    open func url(forResource name: String?, withExtension suffix: String?, subdirectory: String?) -> URL? {
        guard let name else { return urls(forResourcesWithExtension: suffix, subdirectory: subdirectory)?.first }
        let url = bundleURL.appendingPathComponent(Path.appending(name + dotted(suffix), to: subdirectory ?? ""))
        return FileManager.default.fileExists(atPath: url.path) ? url : nil
    }

    open func path(
        forResource name: String?, ofType suffix: String?, inDirectory subdirectory: String?
    ) -> String? {
        url(forResource: name, withExtension: suffix, subdirectory: subdirectory)?.path
    }

    open func url(forResource name: String?, withExtension suffix: String?) -> URL? {
        url(forResource: name, withExtension: suffix, subdirectory: nil)
    }
    open func path(forResource name: String?, ofType suffix: String?) -> String? {
        path(forResource: name, ofType: suffix, inDirectory: nil)
    }

    private func dotted(_ suffix: String?) -> String {
        guard let suffix, !suffix.isEmpty else { return "" }
        return suffix.hasPrefix(".") ? suffix : "." + suffix
    }
}

public func NSLocalizedString(
    _ key: String, tableName: String? = nil, bundle: Bundle = Bundle.main, value: String = "", comment: String
) -> String {
    bundle.localizedString(forKey: key, value: value, table: tableName)
}
