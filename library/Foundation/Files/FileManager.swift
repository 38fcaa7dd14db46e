// Creating, listing, copying, moving and removing files and folders.

@_silgen_name("opendir") private func openDirectory(_ path: UnsafePointer<CChar>) -> OpaquePointer?
@_silgen_name("readdir") private func readDirectory(_ directory: OpaquePointer) -> UnsafePointer<CChar>?
@_silgen_name("closedir") @discardableResult private func closeDirectory(_ directory: OpaquePointer) -> Int32

/// Where the name starts in C's `struct dirent`.
private var entryNameOffset: Int { 19 }

public func NSHomeDirectory() -> String { environmentValue("HOME") ?? "/var/empty" }
public func NSTemporaryDirectory() -> String { Path.withoutTrailingSlash(environmentValue("TMPDIR") ?? "/tmp") + "/" }

open class FileManager: NSObject {
    public typealias Attributes = [FileAttributeKey: Any]

    public struct DirectoryEnumerationOptions: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var skipsSubdirectoryDescendants: Self { Self(rawValue: 1) }
        public static var skipsPackageDescendants: Self { Self(rawValue: 2) }
        public static var skipsHiddenFiles: Self { Self(rawValue: 4) }
    }

    public static let `default` = FileManager()

    public override init() {}

    public var temporaryDirectory: URL { URL.temporaryDirectory }
    public var homeDirectoryForCurrentUser: URL { URL.homeDirectory }

    public var currentDirectoryPath: String {
        guard let path = getcwd(nil, 0) else { return "" }
        defer { free(path) }
        return String(cString: path)
    }

    @discardableResult public func changeCurrentDirectoryPath(_ path: String) -> Bool { chdir(path) == 0 }

    // MARK: Asking

    public func fileExists(atPath path: String) -> Bool { access(path, F_OK) == 0 }
    public func isReadableFile(atPath path: String) -> Bool { access(path, R_OK) == 0 }
    public func isWritableFile(atPath path: String) -> Bool { access(path, W_OK) == 0 }
    public func isExecutableFile(atPath path: String) -> Bool { access(path, X_OK) == 0 }
    public func contents(atPath path: String) -> Data? { try? Data(path: path) }

    public func fileExists(atPath path: String, isDirectory: UnsafeMutablePointer<ObjCBool>?) -> Bool {
        guard let status = FileStatus(path) else { return false }
        isDirectory?.pointee = ObjCBool(status.type == .typeDirectory)
        return true
    }

    public func attributesOfItem(atPath path: String) throws -> Attributes {
        let found = try status(of: path)
        return [
            .type: found.type, .size: NSNumber(value: found.size),
            .posixPermissions: NSNumber(value: found.permissions),
            .creationDate: found.modified, .modificationDate: found.modified,
        ]
    }

    public func destinationOfSymbolicLink(atPath path: String) throws -> String {
        var buffer = [CChar](repeating: 0, count: 4096)
        let length = try check(readlink(path, &buffer, 4096), path, isReading: true)
        return String(decoding: buffer.prefix(length).map { UInt8(bitPattern: $0) }, as: UTF8.self)
    }

    public func contentsEqual(atPath first: String, andPath second: String) -> Bool {
        guard let names = try? contentsOfDirectory(atPath: first) else {
            return contents(atPath: first).map { $0 == contents(atPath: second) } ?? false
        }
        return (try? contentsOfDirectory(atPath: second)) == names
            && names.allSatisfy { contentsEqual(atPath: first + "/" + $0, andPath: second + "/" + $0) }
    }

    // MARK: Listing

    /// Sorted, so that every run agrees.
    public func contentsOfDirectory(atPath path: String) throws -> [String] {
        guard let directory = openDirectory(path) else { throw CocoaError(path: path, isReading: true) }
        defer { closeDirectory(directory) }
        var names: [String] = []
        while let entry = readDirectory(directory) { names.append(String(cString: entry + entryNameOffset)) }
        return names.filter { $0 != "." && $0 != ".." }.sorted()
    }

    public func contentsOfDirectory(
        at url: URL, includingPropertiesForKeys keys: [URLResourceKey]?, options: DirectoryEnumerationOptions = []
    ) throws -> [URL] {
        let names = try contentsOfDirectory(atPath: url.path)
        return names.filter { !options.contains(.skipsHiddenFiles) || !$0.hasPrefix(".") }.map {
            url.appendingPathComponent($0)
        }
    }

    public func subpathsOfDirectory(atPath path: String) throws -> [String] {
        _ = try contentsOfDirectory(atPath: path)
        return DirectoryEnumerator(root: path, options: [], url: nil).compactMap { $0 as? String }
    }

    public func subpaths(atPath path: String) -> [String]? { try? subpathsOfDirectory(atPath: path) }
    public func enumerator(atPath path: String) -> DirectoryEnumerator? {
        DirectoryEnumerator(root: path, options: [], url: nil)
    }

    public func enumerator(
        at url: URL, includingPropertiesForKeys keys: [URLResourceKey]?, options: DirectoryEnumerationOptions = []
    ) -> DirectoryEnumerator? {
        DirectoryEnumerator(root: url.path, options: options, url: url)
    }

    /// Walks a tree, each folder before what it holds. Gives URLs if it was given one, and otherwise relative paths.
    public final class DirectoryEnumerator: Sequence, IteratorProtocol {
        private let root: String
        private let options: DirectoryEnumerationOptions
        private let url: URL?
        /// The next is last.
        private var waiting: [String] = []
        private var folderToOpen: String? = ""

        init(root: String, options: DirectoryEnumerationOptions, url: URL?) {
            self.root = root
            self.options = options
            self.url = url
        }

        public var allObjects: [Any] { [Any](self) }
        public func skipDescendants() { folderToOpen = nil }
        public func nextObject() -> Any? { next() }

        public func next() -> Any? {
            if let folder = folderToOpen,
                let names = try? FileManager.default.contentsOfDirectory(atPath: root + "/" + folder)
            {
                for name in names.reversed() where !options.contains(.skipsHiddenFiles) || !name.hasPrefix(".") {
                    waiting.append(Path.appending(name, to: folder))
                }
            }
            folderToOpen = nil
            guard let path = waiting.popLast() else { return nil }
            let isFolder = FileStatus(root + "/" + path, followsLinks: false)?.type == .typeDirectory
            if isFolder && !options.contains(.skipsSubdirectoryDescendants) { folderToOpen = path }
            guard let base = url else { return path }
            return base.appendingPathComponent(path, isDirectory: isFolder)
        }
    }

    // MARK: Changing

    public func setAttributes(_ attributes: Attributes, ofItemAtPath path: String) throws {
        guard let value = attributes[.posixPermissions], let mode = NSNumber.wrapping(value) ?? value as? NSNumber
        else { return }
        try check(chmod(path, mode.uint32Value), path, isReading: false)
    }

    @discardableResult
    public func createFile(atPath path: String, contents: Data?, attributes: Attributes? = nil) -> Bool {
        do {
            try (contents ?? Data()).write(path: path, options: [])
            try setAttributes(attributes ?? [:], ofItemAtPath: path)
            return true
        } catch {
            return false
        }
    }

    public func createDirectory(
        atPath path: String, withIntermediateDirectories makesParents: Bool, attributes: Attributes? = nil
    ) throws {
        if makesParents {
            if FileStatus(path)?.type == .typeDirectory { return }
            let parent = Path.deletingLastComponent(of: path)
            if !parent.isEmpty {
                try createDirectory(atPath: parent, withIntermediateDirectories: true, attributes: attributes)
            }
        }
        try check(mkdir(path, 0o777), path, isReading: false)
        try setAttributes(attributes ?? [:], ofItemAtPath: path)
    }

    public func createSymbolicLink(atPath path: String, withDestinationPath destination: String) throws {
        try check(symlink(destination, path), path, isReading: false)
    }

    public func removeItem(atPath path: String) throws {
        guard try status(of: path, isReading: false).type == .typeDirectory else {
            try check(unlink(path), path, isReading: false)
            return
        }
        for name in try contentsOfDirectory(atPath: path) { try removeItem(atPath: path + "/" + name) }
        try check(rmdir(path), path, isReading: false)
    }

    public func copyItem(atPath source: String, toPath destination: String) throws {
        let original = try status(of: source)
        if original.type == .typeSymbolicLink {
            return try createSymbolicLink(
                atPath: destination, withDestinationPath: destinationOfSymbolicLink(atPath: source))
        }
        if original.type == .typeDirectory {
            let names = try contentsOfDirectory(atPath: source)
            try createDirectory(atPath: destination, withIntermediateDirectories: false)
            for name in names { try copyItem(atPath: source + "/" + name, toPath: destination + "/" + name) }
        } else {
            try Data(path: source).write(path: destination, options: .withoutOverwriting)
        }
        chmod(destination, original.permissions)
    }

    public func moveItem(atPath source: String, toPath destination: String) throws {
        if FileStatus(destination, followsLinks: false) != nil {
            throw CocoaError(.fileWriteFileExists, userInfo: [NSFilePathErrorKey: destination])
        }
        let result = rename(source, destination)
        guard result < 0 && errno == EXDEV else {
            try check(result, source, isReading: false)
            return
        }
        try copyItem(atPath: source, toPath: destination)
        try removeItem(atPath: source)
    }

    public func removeItem(at url: URL) throws { try removeItem(atPath: url.path) }
    public func copyItem(at source: URL, to destination: URL) throws {
        try copyItem(atPath: source.path, toPath: destination.path)
    }
    public func moveItem(at source: URL, to destination: URL) throws {
        try moveItem(atPath: source.path, toPath: destination.path)
    }

    public func createSymbolicLink(at url: URL, withDestinationURL destination: URL) throws {
        try createSymbolicLink(atPath: url.path, withDestinationPath: destination.path)
    }

    public func createDirectory(
        at url: URL, withIntermediateDirectories makesParents: Bool, attributes: Attributes? = nil
    ) throws {
        try createDirectory(atPath: url.path, withIntermediateDirectories: makesParents, attributes: attributes)
    }
}
