// POSIX mutexes, read-write locks, conditions, barriers, spin locks and semaphores.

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

public struct pthread_rwlockattr_t {
    private var state: Int = 0

    public init() {}
}

public var PTHREAD_MUTEX_DEFAULT: Int { 0 }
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
    _ lock: UnsafeMutablePointer<pthread_rwlock_t>, _ attributes: UnsafePointer<pthread_rwlockattr_t>?
) -> Int32

@_silgen_name("pthread_rwlock_destroy") @discardableResult
public func pthread_rwlock_destroy(_ lock: UnsafeMutablePointer<pthread_rwlock_t>) -> Int32

@_silgen_name("pthread_rwlock_rdlock") @discardableResult
public func pthread_rwlock_rdlock(_ lock: UnsafeMutablePointer<pthread_rwlock_t>) -> Int32

@_silgen_name("pthread_rwlock_wrlock") @discardableResult
public func pthread_rwlock_wrlock(_ lock: UnsafeMutablePointer<pthread_rwlock_t>) -> Int32

@_silgen_name("pthread_rwlock_unlock") @discardableResult
public func pthread_rwlock_unlock(_ lock: UnsafeMutablePointer<pthread_rwlock_t>) -> Int32

@_silgen_name("pthread_rwlock_tryrdlock") @discardableResult
public func pthread_rwlock_tryrdlock(_ lock: UnsafeMutablePointer<pthread_rwlock_t>) -> Int32

@_silgen_name("pthread_rwlock_trywrlock") @discardableResult
public func pthread_rwlock_trywrlock(_ lock: UnsafeMutablePointer<pthread_rwlock_t>) -> Int32

@_silgen_name("pthread_rwlockattr_init") @discardableResult
public func pthread_rwlockattr_init(_ attributes: UnsafeMutablePointer<pthread_rwlockattr_t>) -> Int32

@_silgen_name("pthread_rwlockattr_destroy") @discardableResult
public func pthread_rwlockattr_destroy(_ attributes: UnsafeMutablePointer<pthread_rwlockattr_t>) -> Int32

@_silgen_name("pthread_mutex_timedlock") @discardableResult
public func pthread_mutex_timedlock(
    _ lock: UnsafeMutablePointer<pthread_mutex_t>, _ deadline: UnsafePointer<timespec>
) -> Int32

public struct pthread_cond_t {
    private var state: (Int, Int, Int, Int, Int, Int) = (0, 0, 0, 0, 0, 0)

    public init() {}
}

public struct pthread_condattr_t {
    private var state: Int32 = 0

    public init() {}
}

@_silgen_name("pthread_condattr_init") @discardableResult
public func pthread_condattr_init(_ attributes: UnsafeMutablePointer<pthread_condattr_t>) -> Int32

@_silgen_name("pthread_condattr_destroy") @discardableResult
public func pthread_condattr_destroy(_ attributes: UnsafeMutablePointer<pthread_condattr_t>) -> Int32

@_silgen_name("pthread_condattr_setclock") @discardableResult
public func pthread_condattr_setclock(
    _ attributes: UnsafeMutablePointer<pthread_condattr_t>, _ clock: clockid_t
) -> Int32

@_silgen_name("pthread_cond_init") @discardableResult
public func pthread_cond_init(
    _ condition: UnsafeMutablePointer<pthread_cond_t>, _ attributes: UnsafePointer<pthread_condattr_t>?
) -> Int32

@_silgen_name("pthread_cond_destroy") @discardableResult
public func pthread_cond_destroy(_ condition: UnsafeMutablePointer<pthread_cond_t>) -> Int32

@_silgen_name("pthread_cond_wait") @discardableResult
public func pthread_cond_wait(
    _ condition: UnsafeMutablePointer<pthread_cond_t>, _ lock: UnsafeMutablePointer<pthread_mutex_t>
) -> Int32

@_silgen_name("pthread_cond_timedwait") @discardableResult
public func pthread_cond_timedwait(
    _ condition: UnsafeMutablePointer<pthread_cond_t>,
    _ lock: UnsafeMutablePointer<pthread_mutex_t>,
    _ deadline: UnsafePointer<timespec>
) -> Int32

@_silgen_name("pthread_cond_signal") @discardableResult
public func pthread_cond_signal(_ condition: UnsafeMutablePointer<pthread_cond_t>) -> Int32

@_silgen_name("pthread_cond_broadcast") @discardableResult
public func pthread_cond_broadcast(_ condition: UnsafeMutablePointer<pthread_cond_t>) -> Int32

public struct pthread_barrier_t {
    private var state: (Int, Int, Int, Int) = (0, 0, 0, 0)

    public init() {}
}

public struct pthread_barrierattr_t {
    private var state: Int32 = 0

    public init() {}
}

public var PTHREAD_BARRIER_SERIAL_THREAD: Int32 { -1 }

@_silgen_name("pthread_barrier_init") @discardableResult
public func pthread_barrier_init(
    _ barrier: UnsafeMutablePointer<pthread_barrier_t>,
    _ attributes: UnsafePointer<pthread_barrierattr_t>?,
    _ count: UInt32
) -> Int32

@_silgen_name("pthread_barrier_destroy") @discardableResult
public func pthread_barrier_destroy(_ barrier: UnsafeMutablePointer<pthread_barrier_t>) -> Int32

@_silgen_name("pthread_barrier_wait") @discardableResult
public func pthread_barrier_wait(_ barrier: UnsafeMutablePointer<pthread_barrier_t>) -> Int32

public typealias pthread_spinlock_t = Int32

public var PTHREAD_PROCESS_PRIVATE: Int { 0 }
public var PTHREAD_PROCESS_SHARED: Int { 1 }

@_silgen_name("pthread_spin_init") @discardableResult
public func pthread_spin_init(_ lock: UnsafeMutablePointer<pthread_spinlock_t>, _ isShared: Int32) -> Int32

@_silgen_name("pthread_spin_destroy") @discardableResult
public func pthread_spin_destroy(_ lock: UnsafeMutablePointer<pthread_spinlock_t>) -> Int32

@_silgen_name("pthread_spin_lock") @discardableResult
public func pthread_spin_lock(_ lock: UnsafeMutablePointer<pthread_spinlock_t>) -> Int32

@_silgen_name("pthread_spin_trylock") @discardableResult
public func pthread_spin_trylock(_ lock: UnsafeMutablePointer<pthread_spinlock_t>) -> Int32

@_silgen_name("pthread_spin_unlock") @discardableResult
public func pthread_spin_unlock(_ lock: UnsafeMutablePointer<pthread_spinlock_t>) -> Int32

public struct sem_t {
    private var state: (Int, Int, Int, Int) = (0, 0, 0, 0)

    public init() {}
}

@_silgen_name("sem_init") @discardableResult
public func sem_init(_ semaphore: UnsafeMutablePointer<sem_t>, _ isShared: Int32, _ value: UInt32) -> Int32

@_silgen_name("sem_destroy") @discardableResult
public func sem_destroy(_ semaphore: UnsafeMutablePointer<sem_t>) -> Int32

@_silgen_name("sem_post") @discardableResult
public func sem_post(_ semaphore: UnsafeMutablePointer<sem_t>) -> Int32

@_silgen_name("sem_wait") @discardableResult
public func sem_wait(_ semaphore: UnsafeMutablePointer<sem_t>) -> Int32

@_silgen_name("sem_trywait") @discardableResult
public func sem_trywait(_ semaphore: UnsafeMutablePointer<sem_t>) -> Int32

@_silgen_name("sem_timedwait") @discardableResult
public func sem_timedwait(_ semaphore: UnsafeMutablePointer<sem_t>, _ deadline: UnsafePointer<timespec>) -> Int32

@_silgen_name("sem_getvalue") @discardableResult
public func sem_getvalue(_ semaphore: UnsafeMutablePointer<sem_t>, _ value: UnsafeMutablePointer<Int32>) -> Int32
