//! Mutual exclusion, on the C library's mutexes. They take no atomic instruction while there is one thread.

use core::cell::UnsafeCell;
use core::ops::{Deref, DerefMut};
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use super::futex;

/// It must not move once it has been locked. Swift code may take any lock, so none is held while that runs.
pub struct Lock<T> {
    mutex: UnsafeCell<libc::pthread_mutex_t>,
    value: UnsafeCell<T>,
}

// SAFETY: one thread at a time reaches the value, and the runtime's pointers are valid on every thread.
unsafe impl<T> Sync for Lock<T> {}

pub struct Guard<'a, T>(&'a Lock<T>);

impl<T> Lock<T> {
    pub const fn new(value: T) -> Self {
        Lock { mutex: UnsafeCell::new(libc::PTHREAD_MUTEX_INITIALIZER), value: UnsafeCell::new(value) }
    }

    pub fn lock(&self) -> Guard<'_, T> {
        // SAFETY: the mutex is initialized.
        unsafe { libc::pthread_mutex_lock(self.mutex.get()) };
        Guard(self)
    }
}

impl Lock<()> {
    /// One that its holder may take again.
    pub const fn recursive() -> Self {
        Lock {
            mutex: UnsafeCell::new(libc::PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP),
            value: UnsafeCell::new(()),
        }
    }
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the lock is held.
        unsafe { &*self.0.value.get() }
    }
}

impl<T> DerefMut for Guard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the lock is held, and by this guard alone unless the value has no bytes.
        unsafe { &mut *self.0.value.get() }
    }
}

impl<T> Drop for Guard<'_, T> {
    fn drop(&mut self) {
        // SAFETY: this thread holds the mutex.
        unsafe { libc::pthread_mutex_unlock(self.0.mutex.get()) };
    }
}

/// Something to wait for under a lock. It counts the times that it was signalled.
pub struct Condition(AtomicU32);

impl Condition {
    pub const fn new() -> Self {
        Condition(AtomicU32::new(0))
    }

    /// Gives up the lock while it sleeps, and may wake for no reason.
    pub fn wait_until<T>(&self, guard: &mut Guard<'_, T>, deadline: u64) {
        let seen = self.0.load(Relaxed);
        // SAFETY: this thread holds the mutex, and the guard is borrowed until it does so again.
        unsafe {
            libc::pthread_mutex_unlock(guard.0.mutex.get());
            futex::apus_wait(&self.0, seen, deadline);
            libc::pthread_mutex_lock(guard.0.mutex.get());
        }
    }

    /// Requires the lock.
    pub fn wake_one(&self) {
        self.0.fetch_add(1, Relaxed);
        futex::apus_wake(&self.0, 1);
    }
}
