// The process, its environment, its clocks and C's random numbers.

public typealias size_t = Int
public typealias ssize_t = Int
public typealias time_t = Int
public typealias clock_t = Int
public typealias clockid_t = Int32
public typealias pid_t = Int32
public typealias useconds_t = UInt32

public var EXIT_SUCCESS: Int32 { 0 }
public var EXIT_FAILURE: Int32 { 1 }

@_silgen_name("exit") public func exit(_ status: Int32) -> Never
@_silgen_name("abort") public func abort() -> Never
@_silgen_name("atexit") @discardableResult public func atexit(_ action: @convention(c) () -> Void) -> Int32
@_silgen_name("getpid") public func getpid() -> pid_t
@_silgen_name("getenv") public func getenv(_ name: UnsafePointer<CChar>) -> UnsafeMutablePointer<CChar>!
@_silgen_name("unsetenv") @discardableResult public func unsetenv(_ name: UnsafePointer<CChar>) -> Int32

@_silgen_name("setenv") @discardableResult
public func setenv(_ name: UnsafePointer<CChar>, _ value: UnsafePointer<CChar>, _ overwrite: Int32) -> Int32

@_silgen_name("strerror") public func strerror(_ code: Int32) -> UnsafeMutablePointer<CChar>!

public var environ: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?> {
    dlsym(nil, "environ").load(as: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>.self)
}

public var SIGINT: Int32 { 2 }
public var SIGKILL: Int32 { 9 }
public var SIGTERM: Int32 { 15 }
public var WNOHANG: Int32 { 1 }

public var _SC_PAGESIZE: Int { 30 }
public var _SC_NPROCESSORS_ONLN: Int { 84 }

@_silgen_name("sysconf") public func sysconf(_ name: Int32) -> Int
@_silgen_name("kill") @discardableResult public func kill(_ process: pid_t, _ signal: Int32) -> Int32

@_silgen_name("waitpid") @discardableResult
public func waitpid(_ process: pid_t, _ status: UnsafeMutablePointer<Int32>?, _ options: Int32) -> pid_t

// MARK: Time

public struct timespec {
    public var tv_sec: Int
    public var tv_nsec: Int

    public init(tv_sec: Int = 0, tv_nsec: Int = 0) {
        self.tv_sec = tv_sec
        self.tv_nsec = tv_nsec
    }
}

public struct timeval {
    public var tv_sec: Int
    public var tv_usec: Int

    public init(tv_sec: Int = 0, tv_usec: Int = 0) {
        self.tv_sec = tv_sec
        self.tv_usec = tv_usec
    }
}

public var CLOCKS_PER_SEC: Int { 1_000_000 }
public var CLOCK_REALTIME: clockid_t { 0 }
public var CLOCK_MONOTONIC: clockid_t { 1 }
public var CLOCK_PROCESS_CPUTIME_ID: clockid_t { 2 }
public var CLOCK_THREAD_CPUTIME_ID: clockid_t { 3 }
public var CLOCK_MONOTONIC_RAW: clockid_t { 4 }

@_silgen_name("clock") public func clock() -> clock_t
@_silgen_name("time") @discardableResult public func time(_ result: UnsafeMutablePointer<time_t>?) -> time_t
@_silgen_name("difftime") public func difftime(_ end: time_t, _ start: time_t) -> Double
@_silgen_name("sleep") @discardableResult public func sleep(_ seconds: UInt32) -> UInt32
@_silgen_name("usleep") @discardableResult public func usleep(_ microseconds: useconds_t) -> Int32

@_silgen_name("clock_gettime") @discardableResult
public func clock_gettime(_ clock: clockid_t, _ result: UnsafeMutablePointer<timespec>) -> Int32

@_silgen_name("gettimeofday") @discardableResult
public func gettimeofday(_ result: UnsafeMutablePointer<timeval>, _ zone: UnsafeMutableRawPointer?) -> Int32

@_silgen_name("nanosleep") @discardableResult
public func nanosleep(_ duration: UnsafePointer<timespec>, _ remaining: UnsafeMutablePointer<timespec>?) -> Int32

public struct tm {
    public var tm_sec: Int32 = 0
    public var tm_min: Int32 = 0
    public var tm_hour: Int32 = 0
    public var tm_mday: Int32 = 0
    public var tm_mon: Int32 = 0
    public var tm_year: Int32 = 0
    public var tm_wday: Int32 = 0
    public var tm_yday: Int32 = 0
    public var tm_isdst: Int32 = 0
    public var tm_gmtoff = 0
    public var tm_zone: UnsafePointer<CChar>! = nil

    public init() {}
}

@_silgen_name("localtime") public func localtime(_ time: UnsafePointer<time_t>) -> UnsafeMutablePointer<tm>!

@_silgen_name("localtime_r") @discardableResult
public func localtime_r(_ time: UnsafePointer<time_t>, _ result: UnsafeMutablePointer<tm>) -> UnsafeMutablePointer<tm>!

@_silgen_name("gmtime") public func gmtime(_ time: UnsafePointer<time_t>) -> UnsafeMutablePointer<tm>!

@_silgen_name("gmtime_r") @discardableResult
public func gmtime_r(_ time: UnsafePointer<time_t>, _ result: UnsafeMutablePointer<tm>) -> UnsafeMutablePointer<tm>!

@_silgen_name("mktime") @discardableResult public func mktime(_ time: UnsafeMutablePointer<tm>) -> time_t
@_silgen_name("timegm") @discardableResult public func timegm(_ time: UnsafeMutablePointer<tm>) -> time_t

@_silgen_name("strftime") @discardableResult
public func strftime(
    _ buffer: UnsafeMutablePointer<CChar>, _ size: Int, _ format: UnsafePointer<CChar>, _ time: UnsafePointer<tm>
) -> Int

// MARK: Random numbers

public var RAND_MAX: Int32 { Int32.max }

@_silgen_name("rand") public func rand() -> Int32
@_silgen_name("srand") public func srand(_ seed: UInt32)
@_silgen_name("random") public func random() -> Int
@_silgen_name("srandom") public func srandom(_ seed: UInt32)
@_silgen_name("drand48") public func drand48() -> Double
@_silgen_name("lrand48") public func lrand48() -> Int
@_silgen_name("mrand48") public func mrand48() -> Int
@_silgen_name("srand48") public func srand48(_ seed: Int)

public func arc4random() -> UInt32 { UInt32(truncatingIfNeeded: _randomBits()) }
public func arc4random_uniform(_ bound: UInt32) -> UInt32 { bound == 0 ? 0 : UInt32.random(in: 0..<bound) }

public var LC_ALL: Int32 { 6 }
public var LC_CTYPE: Int32 { 0 }

@_silgen_name("_exit") public func _exit(_ status: Int32) -> Never
@_silgen_name("getppid") public func getppid() -> pid_t
@_silgen_name("getpagesize") public func getpagesize() -> Int32

@_silgen_name("gethostname") @discardableResult
public func gethostname(_ buffer: UnsafeMutablePointer<CChar>, _ size: Int) -> Int32

@_silgen_name("execv") @discardableResult
public func execv(_ path: UnsafePointer<CChar>, _ arguments: UnsafePointer<UnsafeMutablePointer<CChar>?>) -> Int32

@_silgen_name("execvp") @discardableResult
public func execvp(_ name: UnsafePointer<CChar>, _ arguments: UnsafePointer<UnsafeMutablePointer<CChar>?>) -> Int32

@_silgen_name("setlocale") @discardableResult
public func setlocale(_ category: Int32, _ name: UnsafePointer<CChar>?) -> UnsafeMutablePointer<CChar>!

@_silgen_name("strptime") @discardableResult
public func strptime(
    _ text: UnsafePointer<CChar>, _ format: UnsafePointer<CChar>, _ result: UnsafeMutablePointer<tm>
) -> UnsafeMutablePointer<CChar>!

// MARK: Starting programs

public struct posix_spawn_file_actions_t {
    private var words = (0, 0, 0, 0, 0, 0, 0, 0, 0, 0)

    public init() {}
}

@_silgen_name("posix_spawn_file_actions_init") @discardableResult
public func posix_spawn_file_actions_init(_ actions: UnsafeMutablePointer<posix_spawn_file_actions_t>) -> Int32

@_silgen_name("posix_spawn_file_actions_destroy") @discardableResult
public func posix_spawn_file_actions_destroy(_ actions: UnsafeMutablePointer<posix_spawn_file_actions_t>) -> Int32

@_silgen_name("posix_spawn_file_actions_adddup2") @discardableResult
public func posix_spawn_file_actions_adddup2(
    _ actions: UnsafeMutablePointer<posix_spawn_file_actions_t>, _ descriptor: Int32, _ copy: Int32
) -> Int32

@_silgen_name("posix_spawn_file_actions_addclose") @discardableResult
public func posix_spawn_file_actions_addclose(
    _ actions: UnsafeMutablePointer<posix_spawn_file_actions_t>, _ descriptor: Int32
) -> Int32

@_silgen_name("posix_spawn_file_actions_addchdir_np") @discardableResult
public func posix_spawn_file_actions_addchdir_np(
    _ actions: UnsafeMutablePointer<posix_spawn_file_actions_t>, _ path: UnsafePointer<CChar>
) -> Int32

@_silgen_name("posix_spawn") @discardableResult
public func posix_spawn(
    _ child: UnsafeMutablePointer<pid_t>?, _ path: UnsafePointer<CChar>,
    _ actions: UnsafePointer<posix_spawn_file_actions_t>?, _ attributes: UnsafeRawPointer?,
    _ arguments: UnsafePointer<UnsafeMutablePointer<CChar>?>,
    _ environment: UnsafePointer<UnsafeMutablePointer<CChar>?>?
) -> Int32

@_silgen_name("posix_spawnp") @discardableResult
public func posix_spawnp(
    _ child: UnsafeMutablePointer<pid_t>?, _ path: UnsafePointer<CChar>,
    _ actions: UnsafePointer<posix_spawn_file_actions_t>?, _ attributes: UnsafeRawPointer?,
    _ arguments: UnsafePointer<UnsafeMutablePointer<CChar>?>,
    _ environment: UnsafePointer<UnsafeMutablePointer<CChar>?>?
) -> Int32

@_silgen_name("execve") @discardableResult
public func execve(
    _ path: UnsafePointer<CChar>, _ arguments: UnsafePointer<UnsafeMutablePointer<CChar>?>,
    _ environment: UnsafePointer<UnsafeMutablePointer<CChar>?>?
) -> Int32
