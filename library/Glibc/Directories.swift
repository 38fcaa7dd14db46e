// Listing directories, matching names, and what a file system records.

public var PATH_MAX: Int32 { 4096 }
public var NAME_MAX: Int32 { 255 }
public var AT_FDCWD: Int32 { -100 }
public var GLOB_ERR: Int32 { 1 }
public var GLOB_MARK: Int32 { 2 }
public var GLOB_NOSORT: Int32 { 4 }
public var GLOB_NOCHECK: Int32 { 16 }
public var GLOB_BRACE: Int32 { 1024 }
public var GLOB_TILDE: Int32 { 4096 }
public var GLOB_NOMATCH: Int32 { 3 }
public var FNM_PATHNAME: Int32 { 1 }
public var FNM_NOESCAPE: Int32 { 2 }
public var FNM_PERIOD: Int32 { 4 }
public var FNM_CASEFOLD: Int32 { 16 }
public var FNM_NOMATCH: Int32 { 1 }

public var DT_UNKNOWN: Int { 0 }
public var DT_DIR: Int { 4 }
public var DT_REG: Int { 8 }
public var DT_LNK: Int { 10 }

public struct dirent {
    public var d_ino: UInt
    public var d_off: Int
    public var d_reclen: UInt16
    public var d_type: UInt8
    public var d_name:
        (
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
            CChar
        )
}

public struct glob_t {
    public var gl_pathc = 0
    public var gl_pathv: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>! = nil
    public var gl_offs = 0
    public var gl_flags: Int32 = 0
    private var callbacks = (0, 0, 0, 0, 0)

    public init() {}
}

public struct statvfs {
    public var f_bsize: UInt = 0
    public var f_frsize: UInt = 0
    public var f_blocks: UInt = 0
    public var f_bfree: UInt = 0
    public var f_bavail: UInt = 0
    public var f_files: UInt = 0
    public var f_ffree: UInt = 0
    public var f_favail: UInt = 0
    public var f_fsid: UInt = 0
    public var f_flag: UInt = 0
    public var f_namemax: UInt = 0
    private var reserved = (0, 0, 0)

    public init() {}
}

@_silgen_name("opendir") public func opendir(_ path: UnsafePointer<CChar>) -> OpaquePointer!
@_silgen_name("readdir") public func readdir(_ directory: OpaquePointer) -> UnsafeMutablePointer<dirent>!
@_silgen_name("closedir") @discardableResult public func closedir(_ directory: OpaquePointer) -> Int32

@_silgen_name("glob") @discardableResult
public func glob(
    _ pattern: UnsafePointer<CChar>, _ flags: Int32,
    _ onError: (@convention(c) (UnsafePointer<CChar>?, Int32) -> Int32)?, _ result: UnsafeMutablePointer<glob_t>
) -> Int32

@_silgen_name("globfree") public func globfree(_ result: UnsafeMutablePointer<glob_t>)

@_silgen_name("fnmatch")
public func fnmatch(_ pattern: UnsafePointer<CChar>, _ name: UnsafePointer<CChar>, _ flags: Int32) -> Int32

@_silgen_name("mkdtemp") @discardableResult
public func mkdtemp(_ template: UnsafeMutablePointer<CChar>) -> UnsafeMutablePointer<CChar>!

@_silgen_name("mkstemp") public func mkstemp(_ template: UnsafeMutablePointer<CChar>) -> Int32
@_silgen_name("mkfifo") @discardableResult public func mkfifo(_ path: UnsafePointer<CChar>, _ mode: mode_t) -> Int32

@_silgen_name("link") @discardableResult
public func link(_ existing: UnsafePointer<CChar>, _ path: UnsafePointer<CChar>) -> Int32

@_silgen_name("remove") @discardableResult public func remove(_ path: UnsafePointer<CChar>) -> Int32
@_silgen_name("umask") @discardableResult public func umask(_ mask: mode_t) -> mode_t
@_silgen_name("fchmod") @discardableResult public func fchmod(_ descriptor: Int32, _ mode: mode_t) -> Int32

@_silgen_name("chown") @discardableResult
public func chown(_ path: UnsafePointer<CChar>, _ owner: uid_t, _ group: gid_t) -> Int32

@_silgen_name("futimens") @discardableResult
public func futimens(_ descriptor: Int32, _ times: UnsafePointer<timespec>?) -> Int32

@_silgen_name("utimensat") @discardableResult
public func utimensat(
    _ directory: Int32, _ path: UnsafePointer<CChar>, _ times: UnsafePointer<timespec>?, _ flags: Int32
) -> Int32

@_silgen_name("utimes") @discardableResult
public func utimes(_ path: UnsafePointer<CChar>, _ times: UnsafePointer<timeval>?) -> Int32

@_silgen_name("statvfs") @discardableResult
public func statvfs(_ path: UnsafePointer<CChar>, _ result: UnsafeMutablePointer<statvfs>) -> Int32
