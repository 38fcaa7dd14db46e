// Terminal settings, and waiting for descriptors.

public typealias tcflag_t = UInt32
public typealias cc_t = UInt8

public var ECHO: Int32 { 8 }
public var ICANON: Int32 { 2 }
public var ISIG: Int32 { 1 }
public var IEXTEN: Int32 { 32768 }
public var IXON: Int32 { 1024 }
public var ICRNL: Int32 { 256 }
public var BRKINT: Int32 { 2 }
public var INPCK: Int32 { 16 }
public var ISTRIP: Int32 { 32 }
public var OPOST: Int32 { 1 }
public var CS8: Int32 { 48 }
public var VMIN: Int32 { 6 }
public var VTIME: Int32 { 5 }
public var TCSANOW: Int32 { 0 }
public var TCSADRAIN: Int32 { 1 }
public var TCSAFLUSH: Int32 { 2 }
public var POLLIN: Int32 { 1 }
public var POLLOUT: Int32 { 4 }
public var POLLERR: Int32 { 8 }
public var POLLHUP: Int32 { 16 }

public struct termios {
    public var c_iflag: tcflag_t = 0
    public var c_oflag: tcflag_t = 0
    public var c_cflag: tcflag_t = 0
    public var c_lflag: tcflag_t = 0
    public var c_line: cc_t = 0
    public var c_cc:
        (
            cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t,
            cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t, cc_t
        ) = (0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    public var c_ispeed: UInt32 = 0
    public var c_ospeed: UInt32 = 0

    public init() {}
}

public struct pollfd {
    public var fd: Int32
    public var events: Int16
    public var revents: Int16

    public init(fd: Int32 = 0, events: Int16 = 0, revents: Int16 = 0) {
        (self.fd, self.events, self.revents) = (fd, events, revents)
    }
}

@_silgen_name("tcgetattr") @discardableResult
public func tcgetattr(_ descriptor: Int32, _ settings: UnsafeMutablePointer<termios>) -> Int32

@_silgen_name("tcsetattr") @discardableResult
public func tcsetattr(_ descriptor: Int32, _ when: Int32, _ settings: UnsafePointer<termios>) -> Int32

@_silgen_name("cfmakeraw") public func cfmakeraw(_ settings: UnsafeMutablePointer<termios>)

@_silgen_name("poll") @discardableResult
public func poll(_ descriptors: UnsafeMutablePointer<pollfd>, _ count: UInt, _ milliseconds: Int32) -> Int32
