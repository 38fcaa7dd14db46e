// The machine, what a process uses of it, and shared libraries.

public var RTLD_LAZY: Int32 { 1 }
public var RTLD_NOW: Int32 { 2 }
public var RTLD_LOCAL: Int32 { 0 }
public var RTLD_GLOBAL: Int32 { 256 }

public struct __rusage_who: RawRepresentable, Sendable {
    public let rawValue: Int32

    public init(rawValue: Int32) { self.rawValue = rawValue }
}

public var RUSAGE_SELF: __rusage_who { __rusage_who(rawValue: 0) }
public var RUSAGE_CHILDREN: __rusage_who { __rusage_who(rawValue: -1) }

public struct rusage {
    public var ru_utime = timeval()
    public var ru_stime = timeval()
    public var ru_maxrss = 0
    public var ru_ixrss = 0
    public var ru_idrss = 0
    public var ru_isrss = 0
    public var ru_minflt = 0
    public var ru_majflt = 0
    public var ru_nswap = 0
    public var ru_inblock = 0
    public var ru_oublock = 0
    public var ru_msgsnd = 0
    public var ru_msgrcv = 0
    public var ru_nsignals = 0
    public var ru_nvcsw = 0
    public var ru_nivcsw = 0

    public init() {}
}

public struct utsname {
    public typealias _Name = (
        CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
        CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
        CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
        CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar, CChar,
        CChar
    )

    public var sysname, nodename, release, version, machine, domainname: _Name

    public init() {
        self = withUnsafeTemporaryAllocation(of: utsname.self, capacity: 1) { room in
            memset(room.baseAddress!, 0, MemoryLayout<utsname>.size)
            return room[0]
        }
    }
}

@_silgen_name("getrusage") @discardableResult
public func getrusage(_ who: Int32, _ usage: UnsafeMutablePointer<rusage>) -> Int32

@_silgen_name("uname") @discardableResult public func uname(_ names: UnsafeMutablePointer<utsname>) -> Int32
@_silgen_name("getlogin") public func getlogin() -> UnsafeMutablePointer<CChar>!
@_silgen_name("putenv") @discardableResult public func putenv(_ setting: UnsafeMutablePointer<CChar>) -> Int32
@_silgen_name("tzset") public func tzset()
@_silgen_name("ctime") public func ctime(_ time: UnsafePointer<time_t>) -> UnsafeMutablePointer<CChar>!
@_silgen_name("dlopen") public func dlopen(_ path: UnsafePointer<CChar>?, _ flags: Int32) -> UnsafeMutableRawPointer!

@_silgen_name("dlsym")
public func dlsym(_ library: UnsafeMutableRawPointer?, _ name: UnsafePointer<CChar>) -> UnsafeMutableRawPointer!

@_silgen_name("dlclose") @discardableResult public func dlclose(_ library: UnsafeMutableRawPointer) -> Int32
@_silgen_name("dlerror") public func dlerror() -> UnsafeMutablePointer<CChar>!
