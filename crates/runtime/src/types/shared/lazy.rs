//! What is worked out when it is first asked for, and then read by any thread without a lock.

use alloc::boxed::Box;
use core::marker::PhantomData;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Release};

use crate::threads::lock::Lock;

/// Held while anything is worked out about a type, which may take the same for others.
pub static WORKING: Lock<()> = Lock::recursive();

pub struct Lazy<T>(AtomicPtr<T>, PhantomData<T>);

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Lazy(AtomicPtr::default(), PhantomData)
    }
}

impl<T> Lazy<T> {
    pub fn get_or_init(&self, make: impl FnOnce() -> T) -> &T {
        // SAFETY: nothing else stores in it.
        unsafe { get_or_init(&self.0, make) }
    }
}

/// # Safety
/// Nothing but this function stores in `slot`.
pub unsafe fn get_or_init<'a, T>(slot: &AtomicPtr<T>, make: impl FnOnce() -> T) -> &'a T {
    #[cold]
    fn initialize<T>(slot: &AtomicPtr<T>, make: impl FnOnce() -> T) -> *mut T {
        let _working = WORKING.lock();
        if slot.load(Acquire).is_null() {
            slot.store(Box::into_raw(Box::new(make())), Release);
        }
        slot.load(Acquire)
    }
    slot.load(Acquire).as_ref().unwrap_or_else(|| &*initialize(slot, make))
}
