//! Mutable global variables.

use core::cell::UnsafeCell;

/// A variable of the program's only thread. Generated code sees an exported one as a plain `T`.
#[repr(transparent)]
pub struct Global<T>(UnsafeCell<T>);

// SAFETY: a program has one thread.
unsafe impl<T> Sync for Global<T> {}

impl<T> Global<T> {
    pub const fn new(value: T) -> Self {
        Global(UnsafeCell::new(value))
    }

    /// # Safety
    /// Nothing else uses the variable while the reference lives. Swift code may use any, so the
    /// reference must not outlive a call to it.
    #[allow(clippy::mut_from_ref)]
    pub unsafe fn borrow(&self) -> &mut T {
        &mut *self.0.get()
    }
}

impl<T: Copy> Global<T> {
    pub fn get(&self) -> T {
        // SAFETY: there is one thread, and `borrow` requires that no reference is in use.
        unsafe { *self.0.get() }
    }

    pub fn set(&self, value: T) {
        // SAFETY: as in `get`.
        unsafe { *self.0.get() = value }
    }
}
