//! Keeps freed blocks of a few kilobytes for reuse by the same thread. They are too large for a size class, and
//! `malloc` is slow to split and merge them.

use core::cell::Cell;
use core::ptr;

use apus_layout::object::FreeBlock;

use crate::threads::{self, per_thread::per_thread};

/// `malloc`'s blocks are a word less than a multiple of this.
const STEP: usize = 16;
const LARGEST_BLOCK: usize = 8 << 10;
/// When the spare blocks add up to this, all are freed, so that sizes that are no longer used do not stay.
const MOST_BYTES: usize = 1 << 20;

struct Spares {
    /// List `n` has blocks of at least `n * STEP - 8` bytes.
    lists: [Cell<*mut FreeBlock>; LARGEST_BLOCK / STEP],
    bytes: Cell<usize>,
}

per_thread!(fn spares() -> Spares = "apus_spares");

/// A block from `malloc` of at least `size` bytes, if one is spare.
pub unsafe fn take(size: usize) -> Option<*mut u8> {
    let index = size.saturating_add(size_of::<usize>()).div_ceil(STEP);
    let list = spares().lists.get(index)?;
    let block = ptr::NonNull::new(list.get())?.as_ptr();
    list.set((*block).next);
    spares().bytes.update(|bytes| bytes - index * STEP);
    Some(block.cast())
}

/// Keeps or frees a block from `malloc`.
pub unsafe fn give(block: *mut u8) {
    let index = (libc::malloc_usable_size(block.cast()) + size_of::<usize>()) / STEP;
    let Some(list) = spares().lists.get(index) else { return libc::free(block.cast()) };
    threads::set_up();
    if spares().bytes.get() >= MOST_BYTES {
        free_all();
    }
    block.cast::<FreeBlock>().write(FreeBlock { next: list.replace(block.cast()) });
    spares().bytes.update(|bytes| bytes + index * STEP);
}

#[cold]
pub unsafe fn free_all() {
    for list in &spares().lists {
        while let Some(block) = ptr::NonNull::new(list.get()) {
            list.set(block.as_ref().next);
            libc::free(block.as_ptr().cast());
        }
    }
    spares().bytes.set(0);
}
