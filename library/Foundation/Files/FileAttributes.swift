// What the file system records about a file.

public struct FileAttributeKey: RawRepresentable, Hashable, Sendable {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }
    public init(_ rawValue: String) { self.rawValue = rawValue }

    public static var type: Self { Self(rawValue: "NSFileType") }
    public static var size: Self { Self(rawValue: "NSFileSize") }
    public static var creationDate: Self { Self(rawValue: "NSFileCreationDate") }
    public static var modificationDate: Self { Self(rawValue: "NSFileModificationDate") }
    public static var posixPermissions: Self { Self(rawValue: "NSFilePosixPermissions") }
    public static var referenceCount: Self { Self(rawValue: "NSFileCount") }
    public static var immutable: Self { Self(rawValue: "NSFileImmutable") }
    public static var ownerAccountID: Self { Self(rawValue: "NSFileOwnerAccountID") }
    public static var ownerAccountName: Self { Self(rawValue: "NSFileOwnerAccountName") }
    public static var groupOwnerAccountID: Self { Self(rawValue: "NSFileGroupOwnerAccountID") }
    public static var groupOwnerAccountName: Self { Self(rawValue: "NSFileGroupOwnerAccountName") }
    public static var systemFileNumber: Self { Self(rawValue: "NSFileSystemFileNumber") }
    public static var systemNumber: Self { Self(rawValue: "NSFileSystemNumber") }
    public static var systemSize: Self { Self(rawValue: "NSFileSystemSize") }
    public static var systemFreeSize: Self { Self(rawValue: "NSFileSystemFreeSize") }
    public static var systemNodes: Self { Self(rawValue: "NSFileSystemNodes") }
    public static var systemFreeNodes: Self { Self(rawValue: "NSFileSystemFreeNodes") }
}

public struct FileAttributeType: RawRepresentable, Hashable, Sendable {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }

    public static var typeRegular: Self { Self(rawValue: "NSFileTypeRegular") }
    public static var typeDirectory: Self { Self(rawValue: "NSFileTypeDirectory") }
    public static var typeSymbolicLink: Self { Self(rawValue: "NSFileTypeSymbolicLink") }
    public static var typeSocket: Self { Self(rawValue: "NSFileTypeSocket") }
    public static var typeCharacterSpecial: Self { Self(rawValue: "NSFileTypeCharacterSpecial") }
    public static var typeBlockSpecial: Self { Self(rawValue: "NSFileTypeBlockSpecial") }
    public static var typeUnknown: Self { Self(rawValue: "NSFileTypeUnknown") }
}

@_silgen_name("stat") private func statusBehindLinks(
    _ path: UnsafePointer<CChar>, _ result: UnsafeMutablePointer<stat>
) -> Int32

struct FileStatus {
    private var record = stat()

    /// `nil`, with `errno` set, if there is no such file.
    init?(_ path: String, followsLinks: Bool = true) {
        if (followsLinks ? statusBehindLinks(path, &record) : lstat(path, &record)) < 0 { return nil }
    }

    var size: Int { record.st_size }
    var permissions: mode_t { record.st_mode & 0o7777 }
    var modified: Date {
        Date(timeIntervalSince1970: Double(record.st_mtim.tv_sec) + Double(record.st_mtim.tv_nsec) / 1e9)
    }

    var attributes: FileManager.Attributes {
        let numbers: [FileAttributeKey: UInt] = [
            .size: UInt(size), .posixPermissions: UInt(permissions), .referenceCount: record.st_nlink,
            .systemNumber: record.st_dev,
            .systemFileNumber: record.st_ino, .ownerAccountID: UInt(record.st_uid),
            .groupOwnerAccountID: UInt(record.st_gid),
        ]
        var all: FileManager.Attributes = numbers.mapValues { NSNumber(value: $0) }
        (all[.type], all[.creationDate], all[.modificationDate]) = (type, modified, modified)
        if let owner = getpwuid(record.st_uid) { all[.ownerAccountName] = String(cString: owner.pointee.pw_name) }
        if let group = getgrgid(record.st_gid) { all[.groupOwnerAccountName] = String(cString: group.pointee.gr_name) }
        return all
    }

    var type: FileAttributeType {
        switch record.st_mode & S_IFMT {
        case S_IFREG: return .typeRegular
        case S_IFDIR: return .typeDirectory
        case S_IFLNK: return .typeSymbolicLink
        case S_IFSOCK: return .typeSocket
        case S_IFCHR: return .typeCharacterSpecial
        case S_IFBLK: return .typeBlockSpecial
        default: return .typeUnknown
        }
    }
}

/// Of the item itself, even if it is a link.
func status(of path: String, isReading: Bool = true) throws -> FileStatus {
    guard let status = FileStatus(path, followsLinks: false) else { throw CocoaError(path: path, isReading: isReading) }
    return status
}

public struct URLResourceKey: RawRepresentable, Hashable, Sendable {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }

    public static var nameKey: Self { Self(rawValue: "NSURLNameKey") }
    public static var isDirectoryKey: Self { Self(rawValue: "NSURLIsDirectoryKey") }
    public static var isRegularFileKey: Self { Self(rawValue: "NSURLIsRegularFileKey") }
    public static var isSymbolicLinkKey: Self { Self(rawValue: "NSURLIsSymbolicLinkKey") }
    public static var pathKey: Self { Self(rawValue: "NSURLPathKey") }
    public static var isAliasFileKey: Self { Self(rawValue: "NSURLIsAliasFileKey") }
    public static var isHiddenKey: Self { Self(rawValue: "NSURLIsHiddenKey") }
    public static var isReadableKey: Self { Self(rawValue: "NSURLIsReadableKey") }
    public static var isWritableKey: Self { Self(rawValue: "NSURLIsWritableKey") }
    public static var isExecutableKey: Self { Self(rawValue: "NSURLIsExecutableKey") }
    public static var isPackageKey: Self { Self(rawValue: "NSURLIsPackageKey") }
    public static var creationDateKey: Self { Self(rawValue: "NSURLCreationDateKey") }
    public static var totalFileSizeKey: Self { Self(rawValue: "NSURLTotalFileSizeKey") }
    public static var parentDirectoryURLKey: Self { Self(rawValue: "NSURLParentDirectoryURLKey") }
    public static var fileSizeKey: Self { Self(rawValue: "NSURLFileSizeKey") }
    public static var contentModificationDateKey: Self { Self(rawValue: "NSURLContentModificationDateKey") }
}

public struct URLResourceValues {
    let status: FileStatus
    let url: URL

    public var name: String? { url.lastPathComponent }
    public var path: String? { url.path }
    public var parentDirectory: URL? { url.deletingLastPathComponent() }
    public var isHidden: Bool? { name?.hasPrefix(".") }
    public var isPackage: Bool? { false }
    public var isReadable: Bool? { access(url.path, R_OK) == 0 }
    public var isWritable: Bool? { access(url.path, W_OK) == 0 }
    public var isExecutable: Bool? { access(url.path, X_OK) == 0 }
    public var totalFileSize: Int? { fileSize }
    public var creationDate: Date? { status.modified }
    public var isDirectory: Bool? { status.type == .typeDirectory }
    public var isRegularFile: Bool? { status.type == .typeRegular }
    public var isSymbolicLink: Bool? { status.type == .typeSymbolicLink }
    public var fileSize: Int? { isDirectory == true ? nil : status.size }
    public var contentModificationDate: Date? { status.modified }
}

extension URL {
    public func resourceValues(forKeys keys: Set<URLResourceKey>) throws -> URLResourceValues {
        URLResourceValues(status: try status(of: path), url: self)
    }
}
