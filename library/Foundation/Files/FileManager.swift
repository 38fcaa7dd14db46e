// Creating, listing, copying, moving and removing files and folders.

open class FileManager: NSObject, @unchecked Sendable {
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

    open var temporaryDirectory: URL { URL.temporaryDirectory }
    open var homeDirectoryForCurrentUser: URL { URL.homeDirectory }

    open var currentDirectoryPath: String {
        guard let path = getcwd(nil, 0) else { return "" }
        defer { free(path) }
        return String(cString: path)
    }

    @discardableResult open func changeCurrentDirectoryPath(_ path: String) -> Bool { chdir(path) == 0 }

    // MARK: Standard folders

    open func homeDirectory(forUser name: String) -> URL? {
        NSHomeDirectoryForUser(name).map { URL(fileURLWithPath: $0, isDirectory: true) }
    }

    open func urls(for directory: SearchPathDirectory, in domains: SearchPathDomainMask) -> [URL] {
        guard domains.contains(.userDomainMask), let path = directory.path else { return [] }
        return [URL(fileURLWithPath: path)]
    }

    open func url(
        for directory: SearchPathDirectory, in domain: SearchPathDomainMask, appropriateFor other: URL?, create: Bool
    ) throws -> URL {
        let isTemporary = directory == .itemReplacementDirectory
        guard
            let url = isTemporary
                ? temporaryDirectory.appendingPathComponent(UUID().uuidString, isDirectory: true)
                : urls(for: directory, in: domain).first
        else { throw CocoaError(.fileReadUnknown) }
        if create || isTemporary { try createDirectory(at: url, withIntermediateDirectories: true) }
        return url
    }

    // MARK: Asking

    open func fileExists(atPath path: String) -> Bool { access(path, F_OK) == 0 }
    open func isReadableFile(atPath path: String) -> Bool { access(path, R_OK) == 0 }
    open func isWritableFile(atPath path: String) -> Bool { access(path, W_OK) == 0 }
    open func isExecutableFile(atPath path: String) -> Bool { access(path, X_OK) == 0 }
    open func isDeletableFile(atPath path: String) -> Bool {
        isWritableFile(atPath: Path.appending(".", to: Path.deletingLastComponent(of: path)))
    }
    open func displayName(atPath path: String) -> String { Path.lastComponent(of: path) }
    open func string(withFileSystemRepresentation bytes: UnsafePointer<CChar>, length: Int) -> String {
        String(decoding: UnsafeRawBufferPointer(start: bytes, count: length), as: UTF8.self)
    }
    open func fileSystemRepresentation(withPath path: String) -> UnsafePointer<CChar> { UnsafePointer(strdup(path)!) }
    open func contents(atPath path: String) -> Data? { try? Data(path: path) }

    open func fileExists(atPath path: String, isDirectory: UnsafeMutablePointer<ObjCBool>?) -> Bool {
        guard let status = FileStatus(path) else { return false }
        isDirectory?.pointee = ObjCBool(status.type == .typeDirectory)
        return true
    }

    open func attributesOfItem(atPath path: String) throws -> Attributes { try status(of: path).attributes }

    open func attributesOfFileSystem(forPath path: String) throws -> Attributes {
        var record = statvfs()
        try check(statvfs(path, &record), path, isReading: true)
        let numbers: [FileAttributeKey: UInt] = [
            .systemSize: record.f_blocks * record.f_frsize, .systemFreeSize: record.f_bavail * record.f_frsize,
            .systemNodes: record.f_files, .systemFreeNodes: record.f_ffree, .systemNumber: record.f_fsid,
        ]
        return numbers.mapValues { NSNumber(value: $0) }
    }

    open func destinationOfSymbolicLink(atPath path: String) throws -> String {
        var buffer = [CChar](repeating: 0, count: 4096)
        let length = try check(readlink(path, &buffer, 4096), path, isReading: true)
        return String(decoding: buffer.prefix(length).map { UInt8(bitPattern: $0) }, as: UTF8.self)
    }

    open func contentsEqual(atPath first: String, andPath second: String) -> Bool {
        guard let names = try? contentsOfDirectory(atPath: first) else {
            return contents(atPath: first).map { $0 == contents(atPath: second) } ?? false
        }
        return (try? contentsOfDirectory(atPath: second)) == names
            && names.allSatisfy { contentsEqual(atPath: first + "/" + $0, andPath: second + "/" + $0) }
    }

    // MARK: Listing

    /// Sorted, so that every run agrees.
    open func contentsOfDirectory(atPath path: String) throws -> [String] {
        guard let directory = opendir(path) else { throw CocoaError(path: path, isReading: true) }
        defer { closedir(directory) }
        var names: [String] = []
        // An entry is only as long as its name, which starts at this offset.
        while let entry = readdir(directory) {
            names.append(String(cString: UnsafeRawPointer(entry).assumingMemoryBound(to: CChar.self) + 19))
        }
        return names.filter { $0 != "." && $0 != ".." }.sorted()
    }

    open func contentsOfDirectory(
        at url: URL, includingPropertiesForKeys keys: [URLResourceKey]?, options: DirectoryEnumerationOptions = []
    ) throws -> [URL] {
        let names = try contentsOfDirectory(atPath: url.path)
        return names.filter { !options.contains(.skipsHiddenFiles) || !$0.hasPrefix(".") }.map {
            url.appendingPathComponent($0)
        }
    }

    open func subpathsOfDirectory(atPath path: String) throws -> [String] {
        _ = try contentsOfDirectory(atPath: path)
        return DirectoryEnumerator(root: path, options: [], url: nil).compactMap { $0 as? String }
    }

    open func subpaths(atPath path: String) -> [String]? { try? subpathsOfDirectory(atPath: path) }
    open func enumerator(atPath path: String) -> DirectoryEnumerator? {
        DirectoryEnumerator(root: path, options: [], url: nil)
    }

    open func enumerator(
        at url: URL, includingPropertiesForKeys keys: [URLResourceKey]?, options: DirectoryEnumerationOptions = [],
        errorHandler: ((URL, any Error) -> Bool)? = nil
    ) -> DirectoryEnumerator? {
        DirectoryEnumerator(root: url.path, options: options, url: url, onError: errorHandler)
    }

    /// Walks a tree, each folder before what it holds. Gives URLs if it was given one, and otherwise relative paths.
    public final class DirectoryEnumerator: NSEnumerator {
        private let root: String
        private let options: DirectoryEnumerationOptions
        private let url: URL?
        /// Returns whether to go on.
        private let onError: ((URL, any Error) -> Bool)?
        /// The next is last.
        private var waiting: [String] = []
        private var current = ""
        private var opensCurrent = true

        init(root: String, options: DirectoryEnumerationOptions, url: URL?, onError: ((URL, any Error) -> Bool)? = nil)
        {
            (self.root, self.options, self.url, self.onError) = (root, options, url, onError)
            super.init()
        }

        public var level: Int { Path.components(of: current).count }
        public var fileAttributes: Attributes? { FileStatus(root + "/" + current, followsLinks: false)?.attributes }
        public var directoryAttributes: Attributes? { FileStatus(root)?.attributes }
        public func skipDescendants() { opensCurrent = false }

        public override func nextObject() -> Any? {
            do {
                let names =
                    opensCurrent ? try FileManager.default.contentsOfDirectory(atPath: root + "/" + current) : []
                for name in names.reversed() where !options.contains(.skipsHiddenFiles) || !name.hasPrefix(".") {
                    waiting.append(Path.appending(name, to: current))
                }
            } catch {
                if onError?(URL(fileURLWithPath: Path.appending(current, to: root)), error) == false { waiting = [] }
            }
            opensCurrent = false
            guard let path = waiting.popLast() else { return nil }
            let isFolder = FileStatus(root + "/" + path, followsLinks: false)?.type == .typeDirectory
            (current, opensCurrent) = (path, isFolder && !options.contains(.skipsSubdirectoryDescendants))
            guard let base = url else { return path }
            return base.appendingPathComponent(path, isDirectory: isFolder)
        }
    }

    // MARK: Changing

    open func setAttributes(_ attributes: Attributes, ofItemAtPath path: String) throws {
        // Through its text, since casts to `NSNumber` would add much to every program that makes a file.
        if let mode = attributes[.posixPermissions].flatMap({ mode_t("\($0)") }) {
            try check(chmod(path, mode), path, isReading: false)
        }
        if let date = attributes[.modificationDate] as? Date {
            let time = timespec(tv_sec: date.unixSeconds, tv_nsec: Int(date.fractionOfSecond * 1e9))
            try check(utimensat(AT_FDCWD, path, [time, time], 0), path, isReading: false)
        }
    }

    @discardableResult
    open func createFile(atPath path: String, contents: Data?, attributes: Attributes? = nil) -> Bool {
        do {
            try (contents ?? Data()).write(path: path, options: [])
            try setAttributes(attributes ?? [:], ofItemAtPath: path)
            return true
        } catch {
            return false
        }
    }

    open func createDirectory(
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

    open func createSymbolicLink(atPath path: String, withDestinationPath destination: String) throws {
        try check(symlink(destination, path), path, isReading: false)
    }

    open func linkItem(atPath source: String, toPath destination: String) throws {
        guard try status(of: source).type == .typeDirectory else {
            try check(link(source, destination), destination, isReading: false)
            return
        }
        let names = try contentsOfDirectory(atPath: source)
        try createDirectory(atPath: destination, withIntermediateDirectories: false)
        for name in names { try linkItem(atPath: source + "/" + name, toPath: destination + "/" + name) }
    }

    @discardableResult
    open func replaceItemAt(_ original: URL, withItemAt new: URL, backupItemName: String? = nil) throws -> URL? {
        if FileStatus(original.path)?.type == .typeDirectory { try removeItem(at: original) }
        try check(rename(new.path, original.path), new.path, isReading: false)
        return original
    }

    open func removeItem(atPath path: String) throws {
        guard try status(of: path, isReading: false).type == .typeDirectory else {
            try check(unlink(path), path, isReading: false)
            return
        }
        for name in try contentsOfDirectory(atPath: path) { try removeItem(atPath: path + "/" + name) }
        try check(rmdir(path), path, isReading: false)
    }

    open func copyItem(atPath source: String, toPath destination: String) throws {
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

    open func moveItem(atPath source: String, toPath destination: String) throws {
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

    open func linkItem(at source: URL, to destination: URL) throws {
        try linkItem(atPath: source.path, toPath: destination.path)
    }
    open func removeItem(at url: URL) throws { try removeItem(atPath: url.path) }
    open func copyItem(at source: URL, to destination: URL) throws {
        try copyItem(atPath: source.path, toPath: destination.path)
    }
    open func moveItem(at source: URL, to destination: URL) throws {
        try moveItem(atPath: source.path, toPath: destination.path)
    }

    open func createSymbolicLink(at url: URL, withDestinationURL destination: URL) throws {
        try createSymbolicLink(atPath: url.path, withDestinationPath: destination.path)
    }

    open func createDirectory(
        at url: URL, withIntermediateDirectories makesParents: Bool, attributes: Attributes? = nil
    ) throws {
        try createDirectory(atPath: url.path, withIntermediateDirectories: makesParents, attributes: attributes)
    }
}
