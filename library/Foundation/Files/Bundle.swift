// A folder of resources.

open class Bundle: NSObject {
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

    public var bundleURL: URL { URL(fileURLWithPath: bundlePath, isDirectory: true) }
    public var resourcePath: String? { bundlePath }
    public var resourceURL: URL? { bundleURL }
    public var executablePath: String? { self === Bundle.main ? Bundle.programPath : nil }
    public var executableURL: URL? { executablePath.map { URL(fileURLWithPath: $0) } }
    public var bundleIdentifier: String? { nil }
    public var infoDictionary: [String: Any]? { [:] }

    public func urls(forResourcesWithExtension suffix: String?, subdirectory: String?) -> [URL]? {
        let folder = bundleURL.appendingPathComponent(subdirectory ?? "")
        let urls = try? FileManager.default.contentsOfDirectory(at: folder, includingPropertiesForKeys: nil)
        return urls?.filter { $0.lastPathComponent.hasSuffix(dotted(suffix)) }
    }

    public func url(forResource name: String?, withExtension suffix: String?, subdirectory: String? = nil) -> URL? {
        guard let name else { return urls(forResourcesWithExtension: suffix, subdirectory: subdirectory)?.first }
        let url = bundleURL.appendingPathComponent(Path.appending(name + dotted(suffix), to: subdirectory ?? ""))
        return FileManager.default.fileExists(atPath: url.path) ? url : nil
    }

    public func path(
        forResource name: String?, ofType suffix: String?, inDirectory subdirectory: String? = nil
    ) -> String? {
        url(forResource: name, withExtension: suffix, subdirectory: subdirectory)?.path
    }

    private func dotted(_ suffix: String?) -> String {
        guard let suffix, !suffix.isEmpty else { return "" }
        return suffix.hasPrefix(".") ? suffix : "." + suffix
    }
}

/// No translations are loaded, so the text is the key's own.
public func NSLocalizedString(
    _ key: String, tableName: String? = nil, bundle: Bundle = Bundle.main, value: String = "", comment: String
) -> String {
    value.isEmpty ? key : value
}
