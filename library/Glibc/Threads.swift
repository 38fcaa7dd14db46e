// Locks.

public struct pthread_mutex_t {
    private var state: (Int, Int, Int, Int, Int) = (0, 0, 0, 0, 0)

    public init() {}
}

public struct pthread_rwlock_t {
    private var state: (Int, Int, Int, Int, Int, Int, Int) = (0, 0, 0, 0, 0, 0, 0)

    public init() {}
}

public struct pthread_mutexattr_t {
    private var state: Int32 = 0

    public init() {}
}

public var PTHREAD_MUTEX_NORMAL: Int { 0 }
public var PTHREAD_MUTEX_RECURSIVE: Int { 1 }
public var PTHREAD_MUTEX_ERRORCHECK: Int { 2 }

@_silgen_name("pthread_mutexattr_init") @discardableResult
public func pthread_mutexattr_init(_ attributes: UnsafeMutablePointer<pthread_mutexattr_t>) -> Int32

@_silgen_name("pthread_mutexattr_settype") @discardableResult
public func pthread_mutexattr_settype(_ attributes: UnsafeMutablePointer<pthread_mutexattr_t>, _ kind: Int32) -> Int32

@_silgen_name("pthread_mutexattr_destroy") @discardableResult
public func pthread_mutexattr_destroy(_ attributes: UnsafeMutablePointer<pthread_mutexattr_t>) -> Int32

@_silgen_name("pthread_mutex_init") @discardableResult
public func pthread_mutex_init(
    _ lock: UnsafeMutablePointer<pthread_mutex_t>, _ attributes: UnsafePointer<pthread_mutexattr_t>?
) -> Int32

@_silgen_name("pthread_mutex_destroy") @discardableResult
public func pthread_mutex_destroy(_ lock: UnsafeMutablePointer<pthread_mutex_t>) -> Int32

@_silgen_name("pthread_mutex_lock") @discardableResult
public func pthread_mutex_lock(_ lock: UnsafeMutablePointer<pthread_mutex_t>) -> Int32

@_silgen_name("pthread_mutex_trylock") @discardableResult
public func pthread_mutex_trylock(_ lock: UnsafeMutablePointer<pthread_mutex_t>) -> Int32

@_silgen_name("pthread_mutex_unlock") @discardableResult
public func pthread_mutex_unlock(_ lock: UnsafeMutablePointer<pthread_mutex_t>) -> Int32

@_silgen_name("pthread_rwlock_init") @discardableResult
public func pthread_rwlock_init(
    _ lock: UnsafeMutablePointer<pthread_rwlock_t>, _ attributes: UnsafeRawPointer?
) -> Int32

@_silgen_name("pthread_rwlock_destroy") @discardableResult
public func pthread_rwlock_destroy(_ lock: UnsafeMutablePointer<pthread_rwlock_t>) -> Int32

@_silgen_name("pthread_rwlock_rdlock") @discardableResult
public func pthread_rwlock_rdlock(_ lock: UnsafeMutablePointer<pthread_rwlock_t>) -> Int32

@_silgen_name("pthread_rwlock_wrlock") @discardableResult
public func pthread_rwlock_wrlock(_ lock: UnsafeMutablePointer<pthread_rwlock_t>) -> Int32

@_silgen_name("pthread_rwlock_unlock") @discardableResult
public func pthread_rwlock_unlock(_ lock: UnsafeMutablePointer<pthread_rwlock_t>) -> Int32
