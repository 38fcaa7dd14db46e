// What the file system records about a file.

public struct FileAttributeKey: RawRepresentable, Hashable, Sendable {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }

    public static var type: Self { Self(rawValue: "NSFileType") }
    public static var size: Self { Self(rawValue: "NSFileSize") }
    public static var creationDate: Self { Self(rawValue: "NSFileCreationDate") }
    public static var modificationDate: Self { Self(rawValue: "NSFileModificationDate") }
    public static var posixPermissions: Self { Self(rawValue: "NSFilePosixPermissions") }
}

public struct FileAttributeType: RawRepresentable, Hashable, Sendable {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }

    public static var typeRegular: Self { Self(rawValue: "NSFileTypeRegular") }
    public static var typeDirectory: Self { Self(rawValue: "NSFileTypeDirectory") }
    public static var typeSymbolicLink: Self { Self(rawValue: "NSFileTypeSymbolicLink") }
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

    var type: FileAttributeType {
        switch record.st_mode & S_IFMT {
        case S_IFREG: return .typeRegular
        case S_IFDIR: return .typeDirectory
        case S_IFLNK: return .typeSymbolicLink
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
    public static var fileSizeKey: Self { Self(rawValue: "NSURLFileSizeKey") }
    public static var contentModificationDateKey: Self { Self(rawValue: "NSURLContentModificationDateKey") }
}

public struct URLResourceValues {
    let status: FileStatus
    public let name: String?

    public var isDirectory: Bool? { status.type == .typeDirectory }
    public var isRegularFile: Bool? { status.type == .typeRegular }
    public var isSymbolicLink: Bool? { status.type == .typeSymbolicLink }
    public var fileSize: Int? { status.size }
    public var contentModificationDate: Date? { status.modified }
}

extension URL {
    public func resourceValues(forKeys keys: Set<URLResourceKey>) throws -> URLResourceValues {
        URLResourceValues(status: try status(of: path), name: lastPathComponent)
    }
}
