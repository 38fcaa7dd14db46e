// Users and groups.

public typealias uid_t = UInt32
public typealias gid_t = UInt32

public struct passwd {
    public var pw_name: UnsafeMutablePointer<CChar>! = nil
    public var pw_passwd: UnsafeMutablePointer<CChar>! = nil
    public var pw_uid: uid_t = 0
    public var pw_gid: gid_t = 0
    public var pw_gecos: UnsafeMutablePointer<CChar>! = nil
    public var pw_dir: UnsafeMutablePointer<CChar>! = nil
    public var pw_shell: UnsafeMutablePointer<CChar>! = nil

    public init() {}
}

public struct group {
    public var gr_name: UnsafeMutablePointer<CChar>! = nil
    public var gr_passwd: UnsafeMutablePointer<CChar>! = nil
    public var gr_gid: gid_t = 0
    public var gr_mem: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>! = nil

    public init() {}
}

@_silgen_name("getuid") public func getuid() -> uid_t
@_silgen_name("geteuid") public func geteuid() -> uid_t
@_silgen_name("getgid") public func getgid() -> gid_t
@_silgen_name("getegid") public func getegid() -> gid_t
@_silgen_name("getpwuid") public func getpwuid(_ user: uid_t) -> UnsafeMutablePointer<passwd>!
@_silgen_name("getpwnam") public func getpwnam(_ name: UnsafePointer<CChar>) -> UnsafeMutablePointer<passwd>!
@_silgen_name("getgrgid") public func getgrgid(_ id: gid_t) -> UnsafeMutablePointer<group>!
@_silgen_name("getpass") public func getpass(_ prompt: UnsafePointer<CChar>) -> UnsafeMutablePointer<CChar>!
