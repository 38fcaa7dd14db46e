// Users, and their standard folders as the XDG conventions place them.

private func account(_ name: String? = nil) -> passwd? { (name.map { getpwnam($0) } ?? getpwuid(geteuid()))?.pointee }

public func NSUserName() -> String { account().map { String(cString: $0.pw_name) } ?? "" }
public func NSFullUserName() -> String { account().map { String(cString: $0.pw_gecos) } ?? "" }
public func NSHomeDirectory() -> String {
    environmentValue("HOME") ?? account().map { String(cString: $0.pw_dir) } ?? "/var/empty"
}
public func NSHomeDirectoryForUser(_ user: String?) -> String? {
    user == nil ? NSHomeDirectory() : account(user).map { String(cString: $0.pw_dir) }
}
public func NSTemporaryDirectory() -> String { Path.withoutTrailingSlash(environmentValue("TMPDIR") ?? "/tmp") + "/" }

public func NSSearchPathForDirectoriesInDomains(
    _ directory: FileManager.SearchPathDirectory, _ domains: FileManager.SearchPathDomainMask, _ expandsTilde: Bool
) -> [String] {
    FileManager.default.urls(for: directory, in: domains).map { $0.path }
}

extension FileManager {
    public enum SearchPathDirectory: UInt, Sendable {
        case applicationDirectory = 1
        case demoApplicationDirectory, developerApplicationDirectory, adminApplicationDirectory, libraryDirectory
        case developerDirectory, userDirectory, documentationDirectory, documentDirectory, coreServiceDirectory
        case autosavedInformationDirectory, desktopDirectory, cachesDirectory, applicationSupportDirectory
        case downloadsDirectory, inputMethodsDirectory, moviesDirectory, musicDirectory, picturesDirectory
        case printerDescriptionDirectory, sharedPublicDirectory, preferencePanesDirectory
        case itemReplacementDirectory = 99
        case allApplicationsDirectory, allLibrariesDirectory, trashDirectory

        var path: String? {
            func inHome(_ name: String) -> String { Path.appending(name, to: NSHomeDirectory()) }
            let data = environmentValue("XDG_DATA_HOME") ?? inHome(".local/share")
            switch self {
            case .userDirectory: return NSHomeDirectory()
            case .documentDirectory: return inHome("Documents")
            case .desktopDirectory: return inHome("Desktop")
            case .downloadsDirectory: return inHome("Downloads")
            case .moviesDirectory: return inHome("Videos")
            case .musicDirectory: return inHome("Music")
            case .picturesDirectory: return inHome("Pictures")
            case .sharedPublicDirectory: return inHome("Public")
            case .cachesDirectory: return (environmentValue("XDG_CACHE_HOME") ?? inHome(".cache")) + "/"
            case .applicationSupportDirectory: return data + "/"
            case .autosavedInformationDirectory: return data + "/Autosave Information/"
            case .trashDirectory: return data + "/Trash/"
            default: return nil
            }
        }
    }

    public struct SearchPathDomainMask: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var userDomainMask: Self { Self(rawValue: 1) }
        public static var localDomainMask: Self { Self(rawValue: 2) }
        public static var networkDomainMask: Self { Self(rawValue: 4) }
        public static var systemDomainMask: Self { Self(rawValue: 8) }
        public static var allDomainsMask: Self { Self(rawValue: 0xFFFF) }
    }
}
