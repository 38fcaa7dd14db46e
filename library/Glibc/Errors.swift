// Why a call failed.

@_silgen_name("__errno_location") private func errnoLocation() -> UnsafeMutablePointer<Int32>

public var errno: Int32 {
    get { errnoLocation().pointee }
    set { errnoLocation().pointee = newValue }
}

public var EPERM: Int32 { 1 }
public var ENOENT: Int32 { 2 }
public var ESRCH: Int32 { 3 }
public var EINTR: Int32 { 4 }
public var EIO: Int32 { 5 }
public var ENXIO: Int32 { 6 }
public var E2BIG: Int32 { 7 }
public var ENOEXEC: Int32 { 8 }
public var EBADF: Int32 { 9 }
public var ECHILD: Int32 { 10 }
public var EAGAIN: Int32 { 11 }
public var ENOMEM: Int32 { 12 }
public var EACCES: Int32 { 13 }
public var EFAULT: Int32 { 14 }
public var ENOTBLK: Int32 { 15 }
public var EBUSY: Int32 { 16 }
public var EEXIST: Int32 { 17 }
public var EXDEV: Int32 { 18 }
public var ENODEV: Int32 { 19 }
public var ENOTDIR: Int32 { 20 }
public var EISDIR: Int32 { 21 }
public var EINVAL: Int32 { 22 }
public var ENFILE: Int32 { 23 }
public var EMFILE: Int32 { 24 }
public var ENOTTY: Int32 { 25 }
public var ETXTBSY: Int32 { 26 }
public var EFBIG: Int32 { 27 }
public var ENOSPC: Int32 { 28 }
public var ESPIPE: Int32 { 29 }
public var EROFS: Int32 { 30 }
public var EMLINK: Int32 { 31 }
public var EPIPE: Int32 { 32 }
public var EDOM: Int32 { 33 }
public var ERANGE: Int32 { 34 }
public var EDEADLK: Int32 { 35 }
public var ENAMETOOLONG: Int32 { 36 }
public var ENOLCK: Int32 { 37 }
public var ENOSYS: Int32 { 38 }
public var ENOTEMPTY: Int32 { 39 }
public var ELOOP: Int32 { 40 }
public var EWOULDBLOCK: Int32 { 11 }
public var ENODATA: Int32 { 61 }
public var EOVERFLOW: Int32 { 75 }
public var EILSEQ: Int32 { 84 }
public var ENOTSOCK: Int32 { 88 }
public var EMSGSIZE: Int32 { 90 }
public var ENOTSUP: Int32 { 95 }
public var EOPNOTSUPP: Int32 { 95 }
public var EADDRINUSE: Int32 { 98 }
public var ECONNABORTED: Int32 { 103 }
public var ECONNRESET: Int32 { 104 }
public var ENOBUFS: Int32 { 105 }
public var ENOTCONN: Int32 { 107 }
public var ETIMEDOUT: Int32 { 110 }
public var ECONNREFUSED: Int32 { 111 }
public var EALREADY: Int32 { 114 }
public var EINPROGRESS: Int32 { 115 }
public var EDQUOT: Int32 { 122 }
public var ECANCELED: Int32 { 125 }

public enum POSIXErrorCode: Int32, Sendable {
    case EPERM = 1, ENOENT, ESRCH, EINTR, EIO, ENXIO, E2BIG, ENOEXEC, EBADF, ECHILD, EAGAIN, ENOMEM, EACCES, EFAULT,
        ENOTBLK, EBUSY, EEXIST, EXDEV, ENODEV, ENOTDIR, EISDIR, EINVAL, ENFILE, EMFILE, ENOTTY, ETXTBSY, EFBIG, ENOSPC,
        ESPIPE, EROFS, EMLINK, EPIPE, EDOM, ERANGE, EDEADLK, ENAMETOOLONG, ENOLCK, ENOSYS, ENOTEMPTY, ELOOP
    case ENODATA = 61, EOVERFLOW = 75, EILSEQ = 84, ENOTSOCK = 88, EMSGSIZE = 90, ENOTSUP = 95, EADDRINUSE = 98,
        ECONNABORTED = 103, ECONNRESET = 104, ENOBUFS = 105, ENOTCONN = 107, ETIMEDOUT = 110, ECONNREFUSED = 111,
        EALREADY = 114, EINPROGRESS = 115, EDQUOT = 122, ECANCELED = 125
}

// The exit statuses of sysexits.h.
public var EX_OK: Int32 { 0 }
public var EX_USAGE: Int32 { 64 }
public var EX_DATAERR: Int32 { 65 }
public var EX_NOINPUT: Int32 { 66 }
public var EX_UNAVAILABLE: Int32 { 69 }
public var EX_SOFTWARE: Int32 { 70 }
public var EX_OSERR: Int32 { 71 }
public var EX_CANTCREAT: Int32 { 73 }
public var EX_IOERR: Int32 { 74 }
public var EX_NOPERM: Int32 { 77 }
public var EX_CONFIG: Int32 { 78 }
