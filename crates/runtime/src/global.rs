//! Variables that are set while the program starts.

use core::cell::Cell;

/// Only the code that runs before the program's own sets one.
pub struct Global<T>(Cell<T>);

// SAFETY: it is set before there is a second thread.
unsafe impl<T> Sync for Global<T> {}

impl<T: Copy> Global<T> {
    pub const fn new(value: T) -> Self {
        Global(Cell::new(value))
    }

    pub fn get(&self) -> T {
        self.0.get()
    }

    pub fn set(&self, value: T) {
        self.0.set(value);
    }
}
