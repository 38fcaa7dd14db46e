// Files by descriptor and by path.

public typealias mode_t = UInt32
public typealias off_t = Int

public var STDIN_FILENO: Int32 { 0 }
public var STDOUT_FILENO: Int32 { 1 }
public var STDERR_FILENO: Int32 { 2 }
public var O_RDONLY: Int32 { 0 }
public var O_WRONLY: Int32 { 1 }
public var O_RDWR: Int32 { 2 }
public var O_CREAT: Int32 { 0o100 }
public var O_EXCL: Int32 { 0o200 }
public var O_TRUNC: Int32 { 0o1000 }
public var O_APPEND: Int32 { 0o2000 }
public var O_CLOEXEC: Int32 { 0o2000000 }
public var F_OK: Int32 { 0 }
public var X_OK: Int32 { 1 }
public var W_OK: Int32 { 2 }
public var R_OK: Int32 { 4 }
public var S_IFMT: mode_t { 0o170000 }
public var S_IFDIR: mode_t { 0o040000 }
public var S_IFREG: mode_t { 0o100000 }
public var S_IFLNK: mode_t { 0o120000 }
public var S_IRUSR: mode_t { 0o400 }
public var S_IWUSR: mode_t { 0o200 }
public var S_IXUSR: mode_t { 0o100 }

public struct stat {
    public var st_dev: UInt = 0
    public var st_ino: UInt = 0
    public var st_nlink: UInt = 0
    public var st_mode: mode_t = 0
    public var st_uid: UInt32 = 0
    public var st_gid: UInt32 = 0
    public var st_rdev: UInt = 0
    public var st_size: off_t = 0
    public var st_blksize: Int = 0
    public var st_blocks: Int = 0
    public var st_atim = timespec()
    public var st_mtim = timespec()
    public var st_ctim = timespec()
    private var reserved: (Int, Int, Int) = (0, 0, 0)

    public init() {}
}

@_silgen_name("stat") @discardableResult
public func stat(_ path: UnsafePointer<CChar>, _ result: UnsafeMutablePointer<stat>) -> Int32

@_silgen_name("fstat") @discardableResult
public func fstat(_ descriptor: Int32, _ result: UnsafeMutablePointer<stat>) -> Int32

@_silgen_name("lstat") @discardableResult
public func lstat(_ path: UnsafePointer<CChar>, _ result: UnsafeMutablePointer<stat>) -> Int32

@_silgen_name("symlink") @discardableResult
public func symlink(_ destination: UnsafePointer<CChar>, _ path: UnsafePointer<CChar>) -> Int32

@_silgen_name("readlink")
public func readlink(_ path: UnsafePointer<CChar>, _ buffer: UnsafeMutablePointer<CChar>, _ size: Int) -> Int

@_silgen_name("realpath") @discardableResult
public func realpath(
    _ path: UnsafePointer<CChar>, _ buffer: UnsafeMutablePointer<CChar>?
) -> UnsafeMutablePointer<CChar>!

@_silgen_name("chmod") @discardableResult public func chmod(_ path: UnsafePointer<CChar>, _ mode: mode_t) -> Int32
@_silgen_name("fsync") @discardableResult public func fsync(_ descriptor: Int32) -> Int32
@_silgen_name("ftruncate") @discardableResult public func ftruncate(_ descriptor: Int32, _ length: off_t) -> Int32
@_silgen_name("dup") public func dup(_ descriptor: Int32) -> Int32
@_silgen_name("dup2") @discardableResult public func dup2(_ descriptor: Int32, _ copy: Int32) -> Int32
@_silgen_name("open") public func open(_ path: UnsafePointer<CChar>, _ flags: Int32, _ mode: mode_t = 0) -> Int32
@_silgen_name("close") @discardableResult public func close(_ descriptor: Int32) -> Int32
@_silgen_name("isatty") public func isatty(_ descriptor: Int32) -> Int32
@_silgen_name("pipe") @discardableResult public func pipe(_ descriptors: UnsafeMutablePointer<Int32>) -> Int32
@_silgen_name("access") public func access(_ path: UnsafePointer<CChar>, _ mode: Int32) -> Int32
@_silgen_name("unlink") @discardableResult public func unlink(_ path: UnsafePointer<CChar>) -> Int32
@_silgen_name("mkdir") @discardableResult public func mkdir(_ path: UnsafePointer<CChar>, _ mode: mode_t) -> Int32
@_silgen_name("rmdir") @discardableResult public func rmdir(_ path: UnsafePointer<CChar>) -> Int32
@_silgen_name("chdir") @discardableResult public func chdir(_ path: UnsafePointer<CChar>) -> Int32

@_silgen_name("getcwd") @discardableResult
public func getcwd(_ buffer: UnsafeMutablePointer<CChar>?, _ size: Int) -> UnsafeMutablePointer<CChar>!

@_silgen_name("rename") @discardableResult
public func rename(_ old: UnsafePointer<CChar>, _ new: UnsafePointer<CChar>) -> Int32

@_silgen_name("lseek") @discardableResult
public func lseek(_ descriptor: Int32, _ offset: off_t, _ origin: Int32) -> off_t

@_silgen_name("read") @discardableResult
public func read(_ descriptor: Int32, _ buffer: UnsafeMutableRawPointer?, _ count: Int) -> Int

@_silgen_name("write") @discardableResult
public func write(_ descriptor: Int32, _ buffer: UnsafeRawPointer?, _ count: Int) -> Int

// MARK: Controlling a descriptor

public var F_GETFD: Int32 { 1 }
public var F_SETFD: Int32 { 2 }
public var F_GETFL: Int32 { 3 }
public var F_SETFL: Int32 { 4 }
public var O_NONBLOCK: Int32 { 0o4000 }
public var TIOCGWINSZ: Int32 { 0x5413 }

public struct winsize {
    public var ws_row: UInt16 = 0
    public var ws_col: UInt16 = 0
    public var ws_xpixel: UInt16 = 0
    public var ws_ypixel: UInt16 = 0

    public init() {}
}

@_silgen_name("fcntl") @discardableResult
public func fcntl(_ descriptor: Int32, _ command: Int32, _ value: Int32 = 0) -> Int32

@_silgen_name("ioctl") @discardableResult
public func ioctl(_ descriptor: Int32, _ request: UInt, _ value: UnsafeMutableRawPointer) -> Int32

// MARK: Permissions, locks and mappings

public var S_IFIFO: mode_t { 0o10000 }
public var S_IFCHR: mode_t { 0o20000 }
public var S_IFBLK: mode_t { 0o60000 }
public var S_IFSOCK: mode_t { 0o140000 }
public var S_IRWXU: mode_t { 0o700 }
public var S_IRWXG: mode_t { 0o70 }
public var S_IRGRP: mode_t { 0o40 }
public var S_IWGRP: mode_t { 0o20 }
public var S_IXGRP: mode_t { 0o10 }
public var S_IRWXO: mode_t { 0o7 }
public var S_IROTH: mode_t { 0o4 }
public var S_IWOTH: mode_t { 0o2 }
public var S_IXOTH: mode_t { 0o1 }

public var O_DIRECTORY: Int32 { 0o200000 }
public var O_NOFOLLOW: Int32 { 0o400000 }
public var FD_CLOEXEC: Int32 { 1 }
public var LOCK_SH: Int32 { 1 }
public var LOCK_EX: Int32 { 2 }
public var LOCK_NB: Int32 { 4 }
public var LOCK_UN: Int32 { 8 }
public var PROT_READ: Int32 { 1 }
public var PROT_WRITE: Int32 { 2 }
public var MAP_SHARED: Int32 { 1 }
public var MAP_PRIVATE: Int32 { 2 }
public var MAP_ANONYMOUS: Int32 { 32 }

public var MAP_FAILED: UnsafeMutableRawPointer! { UnsafeMutableRawPointer(bitPattern: -1) }

@_silgen_name("flock") @discardableResult public func flock(_ descriptor: Int32, _ operation: Int32) -> Int32

@_silgen_name("pread") @discardableResult
public func pread(_ descriptor: Int32, _ buffer: UnsafeMutableRawPointer?, _ count: Int, _ offset: off_t) -> Int

@_silgen_name("pwrite") @discardableResult
public func pwrite(_ descriptor: Int32, _ buffer: UnsafeRawPointer?, _ count: Int, _ offset: off_t) -> Int

@_silgen_name("mmap")
public func mmap(
    _ address: UnsafeMutableRawPointer?, _ count: Int, _ protection: Int32, _ flags: Int32, _ descriptor: Int32,
    _ offset: off_t
) -> UnsafeMutableRawPointer!

@_silgen_name("munmap") @discardableResult
public func munmap(_ address: UnsafeMutableRawPointer?, _ count: Int) -> Int32

@_silgen_name("truncate") @discardableResult
public func truncate(_ path: UnsafePointer<CChar>, _ length: off_t) -> Int32

@_silgen_name("creat") public func creat(_ path: UnsafePointer<CChar>, _ mode: mode_t) -> Int32
@_silgen_name("ttyname") public func ttyname(_ descriptor: Int32) -> UnsafeMutablePointer<CChar>!
