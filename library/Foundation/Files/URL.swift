// The location of a file or of something on a network.

public struct URL: Hashable, Sendable {
    public enum DirectoryHint: Sendable {
        case isDirectory, notDirectory, checkFileSystem, inferFromPath
    }

    var parts: URLComponents
    /// Absolute.
    private var baseParts: URLComponents?

    init(parts: URLComponents, base: URL?) {
        self.parts = parts
        baseParts = parts.scheme == nil ? base?.resolved : nil
    }

    public init?(string: String) { self.init(string: string, relativeTo: nil) }

    public init?(string: String, relativeTo base: URL?) {
        guard !string.isEmpty, let parts = URLComponents(string: string) else { return nil }
        self.init(parts: parts, base: base)
    }

    public init?(string: String, encodingInvalidCharacters: Bool) {
        self.init(string: string)
        if !encodingInvalidCharacters && relativeString != string { return nil }
    }

    public init?(dataRepresentation data: Data, relativeTo base: URL?, isAbsolute: Bool = false) {
        self.init(string: String(decoding: data, as: UTF8.self), relativeTo: base)
        if isAbsolute { self = absoluteURL }
    }

    public init(
        fileURLWithFileSystemRepresentation path: UnsafePointer<CChar>, isDirectory: Bool, relativeTo base: URL?
    ) {
        self.init(fileURLWithPath: String(cString: path), isDirectory: isDirectory, relativeTo: base)
    }

    public init(fileURLWithPath path: String) { self.init(fileURLWithPath: path, relativeTo: nil) }

    public init(fileURLWithPath path: String, relativeTo base: URL?) {
        self.init(filePath: path, directoryHint: .checkFileSystem, relativeTo: base)
    }

    public init(fileURLWithPath path: String, isDirectory: Bool, relativeTo base: URL? = nil) {
        self.init(filePath: path, directoryHint: isDirectory ? .isDirectory : .notDirectory, relativeTo: base)
    }

    public init(filePath path: String, directoryHint: DirectoryHint = .inferFromPath, relativeTo base: URL? = nil) {
        var parts = URLComponents()
        parts.path = path.isEmpty ? "./" : Path.expandingTilde(in: path)
        if parts.percentEncodedPath.hasPrefix("/") { (parts.scheme, parts.percentEncodedHost) = ("file", "") }
        self.init(parts: parts, base: parts.scheme == nil ? base ?? URL.currentDirectory() : nil)
        apply(directoryHint)
    }

    public static func currentDirectory() -> URL {
        URL(fileURLWithPath: FileManager.default.currentDirectoryPath, isDirectory: true)
    }
    public static var temporaryDirectory: URL { URL(fileURLWithPath: NSTemporaryDirectory(), isDirectory: true) }
    public static var homeDirectory: URL { URL(fileURLWithPath: NSHomeDirectory(), isDirectory: true) }

    /// A directory's path ends in a slash.
    private mutating func apply(_ hint: DirectoryHint) {
        if hint == .notDirectory { parts.percentEncodedPath = Path.withoutTrailingSlash(parts.percentEncodedPath) }
        let isDirectory =
            hint == .isDirectory || (hint == .checkFileSystem && isFileURL && FileStatus(path)?.type == .typeDirectory)
        if isDirectory && !parts.percentEncodedPath.hasSuffix("/") { parts.percentEncodedPath += "/" }
    }

    // MARK: Parts

    var resolved: URLComponents { baseParts.map { parts.resolved(against: $0) } ?? parts }

    public var baseURL: URL? { baseParts.map { URL(parts: $0, base: nil) } }
    public var absoluteURL: URL { URL(parts: resolved, base: nil) }
    public var absoluteString: String { resolved.description }
    public var relativeString: String { parts.description }
    public var relativePath: String { Path.withoutTrailingSlash(parts.path) }
    public var isFileURL: Bool { scheme == "file" }
    public var scheme: String? { resolved.scheme }
    public var user: String? { resolved.user }
    public var password: String? { resolved.percentEncodedPassword }
    public var host: String? { host(percentEncoded: false) }
    public var port: Int? { resolved.port }
    public var path: String { Path.withoutTrailingSlash(resolved.path) }
    public var query: String? { resolved.percentEncodedQuery }
    public var fragment: String? { resolved.percentEncodedFragment }
    public var hasDirectoryPath: Bool { resolved.percentEncodedPath.hasSuffix("/") }
    public var pathComponents: [String] {
        Path.components(of: resolved.percentEncodedPath).map { $0.removingPercentEncoding ?? $0 }
    }
    public var lastPathComponent: String { pathComponents.last ?? "" }
    public var pathExtension: String { Path.pathExtension(of: path) }

    public func path(percentEncoded: Bool = true) -> String {
        percentEncoded ? resolved.percentEncodedPath : resolved.path
    }
    public var dataRepresentation: Data { Data(relativeString.utf8) }
    public func withUnsafeFileSystemRepresentation<R>(_ body: (UnsafePointer<CChar>?) throws -> R) rethrows -> R {
        try path.withCString(body)
    }
    public func user(percentEncoded: Bool = true) -> String? { percentEncoded ? resolved.percentEncodedUser : user }
    public func password(percentEncoded: Bool = true) -> String? { percentEncoded ? password : resolved.password }
    public func query(percentEncoded: Bool = true) -> String? { percentEncoded ? query : resolved.query }
    public func fragment(percentEncoded: Bool = true) -> String? { percentEncoded ? fragment : resolved.fragment }

    public func host(percentEncoded: Bool = true) -> String? {
        guard let host = percentEncoded ? resolved.percentEncodedHost : resolved.host, !host.isEmpty else { return nil }
        return host.hasPrefix("[") ? String(host.dropFirst().dropLast()) : host
    }

    // MARK: Changing the path

    private func with(encodedPath: String) -> URL {
        var copy = self
        copy.parts.percentEncodedPath = encodedPath
        return copy
    }

    public func appending<S: StringProtocol>(path: S, directoryHint: DirectoryHint = .inferFromPath) -> URL {
        var addition = URLComponents()
        addition.path = String(path.drop { $0 == "/" })
        return appending(encoded: addition.percentEncodedPath, directoryHint)
    }

    private func appending(encoded addition: String, _ directoryHint: DirectoryHint) -> URL {
        let start = parts.percentEncodedPath
        var result = with(encodedPath: start + (start.hasSuffix("/") ? "" : "/") + addition)
        result.apply(directoryHint)
        return result
    }

    public func appending<S: StringProtocol>(component: S, directoryHint: DirectoryHint = .inferFromPath) -> URL {
        var addition = URLComponents()
        addition.path = String(component)
        return appending(encoded: addition.percentEncodedPath.replacingOccurrences(of: "/", with: "%2F"), directoryHint)
    }

    public func appending<S: StringProtocol>(components: S..., directoryHint: DirectoryHint = .inferFromPath) -> URL {
        appending(path: components.joined(separator: "/"), directoryHint: directoryHint)
    }

    public func appending(queryItems: [URLQueryItem]) -> URL {
        var copy = self
        copy.parts.queryItems = (parts.queryItems ?? []) + queryItems
        return copy
    }

    public func appendingPathComponent(_ component: String) -> URL {
        appending(path: component, directoryHint: .checkFileSystem)
    }

    public func appendingPathComponent(_ component: String, isDirectory: Bool) -> URL {
        appending(path: component, directoryHint: isDirectory ? .isDirectory : .notDirectory)
    }

    public func appendingPathExtension(_ pathExtension: String) -> URL {
        if pathExtension.isEmpty || parts.percentEncodedPath.isEmpty { return self }
        var copy = self
        copy.parts.path = relativePath + "." + pathExtension + (hasDirectoryPath ? "/" : "")
        return copy
    }

    public func deletingPathExtension() -> URL {
        pathExtension.isEmpty
            ? self
            : with(encodedPath: Path.deletingExtension(of: parts.percentEncodedPath) + (hasDirectoryPath ? "/" : ""))
    }

    public func deletingLastPathComponent() -> URL {
        let old = parts.percentEncodedPath
        if old.isEmpty { return self }
        let last = Path.lastComponent(of: old)
        let parent = last == ".." || last == "." ? Path.appending("..", to: old) : Path.deletingLastComponent(of: old)
        return with(encodedPath: parent == "/" ? parent : (parent.isEmpty ? "." : parent) + "/")
    }

    public mutating func appendPathComponent(_ component: String) { self = appendingPathComponent(component) }
    public mutating func appendPathExtension(_ pathExtension: String) { self = appendingPathExtension(pathExtension) }
    public mutating func deleteLastPathComponent() { self = deletingLastPathComponent() }
    public mutating func deletePathExtension() { self = deletingPathExtension() }
    public mutating func append(queryItems: [URLQueryItem]) { self = appending(queryItems: queryItems) }

    public mutating func appendPathComponent(_ component: String, isDirectory: Bool) {
        self = appendingPathComponent(component, isDirectory: isDirectory)
    }

    public mutating func append<S: StringProtocol>(path: S, directoryHint: DirectoryHint = .inferFromPath) {
        self = appending(path: path, directoryHint: directoryHint)
    }

    public mutating func append<S: StringProtocol>(component: S, directoryHint: DirectoryHint = .inferFromPath) {
        self = appending(component: component, directoryHint: directoryHint)
    }
    public mutating func resolveSymlinksInPath() { self = resolvingSymlinksInPath() }

    public var standardized: URL { with(encodedPath: Path.removingDotSegments(parts.percentEncodedPath)) }
    public mutating func standardize() { self = standardized }

    public var standardizedFileURL: URL {
        isFileURL ? URL(fileURLWithPath: Path.standardized(path), isDirectory: hasDirectoryPath) : self
    }

    public func resolvingSymlinksInPath() -> URL {
        guard isFileURL, let real = realpath(path, nil) else { return standardizedFileURL }
        defer { free(real) }
        return URL(fileURLWithPath: String(cString: real))
    }

    public func checkResourceIsReachable() throws -> Bool {
        try check(access(path, F_OK), path, isReading: true)
        return true
    }
}

extension URL: CustomStringConvertible, CustomDebugStringConvertible {
    public var description: String { baseParts.map { "\(parts) -- \($0)" } ?? parts.description }
    public var debugDescription: String { description }
}

/// The JSON coders use the absolute string instead.
extension URL: Codable {
    private enum CodingKeys: CodingKey {
        case base, relative
    }

    public func encode(to encoder: any Encoder) throws {
        var container = encoder.container(keyedBy: CodingKeys.self)
        try container.encode(relativeString, forKey: .relative)
        try container.encodeIfPresent(baseURL, forKey: .base)
    }

    public init(from decoder: any Decoder) throws {
        let container = try decoder.container(keyedBy: CodingKeys.self)
        let base = try container.decodeIfPresent(URL.self, forKey: .base)
        guard let url = URL(string: try container.decode(String.self, forKey: .relative), relativeTo: base) else {
            throw DecodingError._corrupted(at: decoder.codingPath, "Invalid URL string.")
        }
        self = url
    }
}
