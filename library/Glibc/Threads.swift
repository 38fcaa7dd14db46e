// POSIX threads and their keys.

public typealias pthread_t = UInt
public typealias pthread_key_t = UInt32
public typealias pthread_once_t = Int32

public struct pthread_attr_t {
    private var state: (Int, Int, Int, Int, Int, Int, Int) = (0, 0, 0, 0, 0, 0, 0)

    public init() {}
}

public var PTHREAD_CREATE_JOINABLE: Int { 0 }
public var PTHREAD_CREATE_DETACHED: Int { 1 }

public var PTHREAD_ONCE_INIT: Int32 { 0 }
public var PTHREAD_STACK_MIN: Int32 { 16384 }

@_silgen_name("pthread_attr_init") @discardableResult
public func pthread_attr_init(_ attributes: UnsafeMutablePointer<pthread_attr_t>) -> Int32

@_silgen_name("pthread_attr_destroy") @discardableResult
public func pthread_attr_destroy(_ attributes: UnsafeMutablePointer<pthread_attr_t>) -> Int32

@_silgen_name("pthread_attr_setstacksize") @discardableResult
public func pthread_attr_setstacksize(_ attributes: UnsafeMutablePointer<pthread_attr_t>, _ size: Int) -> Int32

@_silgen_name("pthread_attr_getstacksize") @discardableResult
public func pthread_attr_getstacksize(
    _ attributes: UnsafePointer<pthread_attr_t>, _ size: UnsafeMutablePointer<Int>
) -> Int32

@_silgen_name("pthread_attr_setdetachstate") @discardableResult
public func pthread_attr_setdetachstate(_ attributes: UnsafeMutablePointer<pthread_attr_t>, _ state: Int32) -> Int32

@_silgen_name("pthread_attr_getdetachstate") @discardableResult
public func pthread_attr_getdetachstate(
    _ attributes: UnsafePointer<pthread_attr_t>, _ state: UnsafeMutablePointer<Int32>
) -> Int32

@_silgen_name("pthread_attr_setguardsize") @discardableResult
public func pthread_attr_setguardsize(_ attributes: UnsafeMutablePointer<pthread_attr_t>, _ size: Int) -> Int32

@_silgen_name("pthread_attr_getstack") @discardableResult
public func pthread_attr_getstack(
    _ attributes: UnsafePointer<pthread_attr_t>,
    _ lowest: UnsafeMutablePointer<UnsafeMutableRawPointer?>,
    _ size: UnsafeMutablePointer<Int>
) -> Int32

@_silgen_name("apus_create_thread") @discardableResult
public func pthread_create(
    _ thread: UnsafeMutablePointer<pthread_t>,
    _ attributes: UnsafePointer<pthread_attr_t>?,
    _ body: @convention(c) (UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer?,
    _ argument: UnsafeMutableRawPointer?
) -> Int32

@_silgen_name("pthread_join") @discardableResult
public func pthread_join(_ thread: pthread_t, _ result: UnsafeMutablePointer<UnsafeMutableRawPointer?>?) -> Int32

@_silgen_name("pthread_detach") @discardableResult
public func pthread_detach(_ thread: pthread_t) -> Int32

@_silgen_name("pthread_self") @discardableResult
public func pthread_self() -> pthread_t

@_silgen_name("pthread_equal") @discardableResult
public func pthread_equal(_ first: pthread_t, _ second: pthread_t) -> Int32

@_silgen_name("pthread_exit")
public func pthread_exit(_ result: UnsafeMutableRawPointer?) -> Never

@_silgen_name("pthread_kill") @discardableResult
public func pthread_kill(_ thread: pthread_t, _ signal: Int32) -> Int32

@_silgen_name("sched_yield") @discardableResult
public func sched_yield() -> Int32

@_silgen_name("pthread_once") @discardableResult
public func pthread_once(_ state: UnsafeMutablePointer<pthread_once_t>, _ body: @convention(c) () -> Void) -> Int32

@_silgen_name("pthread_key_create") @discardableResult
public func pthread_key_create(
    _ key: UnsafeMutablePointer<pthread_key_t>, _ destructor: (@convention(c) (UnsafeMutableRawPointer?) -> Void)?
) -> Int32

@_silgen_name("pthread_key_delete") @discardableResult
public func pthread_key_delete(_ key: pthread_key_t) -> Int32

@_silgen_name("pthread_getspecific") @discardableResult
public func pthread_getspecific(_ key: pthread_key_t) -> UnsafeMutableRawPointer!

@_silgen_name("pthread_setspecific") @discardableResult
public func pthread_setspecific(_ key: pthread_key_t, _ value: UnsafeRawPointer?) -> Int32
