//! Keeps freed blocks of a few kilobytes for reuse. They are too large for a size class, and `malloc` is slow to
//! split and merge them.

use core::ptr;

use super::runs::FreeBlock;
use crate::global::Global;

/// `malloc`'s blocks are a word less than a multiple of this.
const STEP: usize = 16;
const LARGEST_BLOCK: usize = 8 << 10;
/// When the spare blocks add up to this, all are freed, so that sizes that are no longer used do not stay.
const MOST_BYTES: usize = 1 << 20;

/// List `n` has blocks of at least `n * STEP - 8` bytes.
static LISTS: [Global<*mut FreeBlock>; LARGEST_BLOCK / STEP] = [const { Global::new(ptr::null_mut()) }; _];
static BYTES: Global<usize> = Global::new(0);

/// A block from `malloc` of at least `size` bytes, if one is spare.
pub unsafe fn take(size: usize) -> Option<*mut u8> {
    let index = size.saturating_add(size_of::<usize>()).div_ceil(STEP);
    let list = LISTS.get(index)?;
    let block = ptr::NonNull::new(list.get())?.as_ptr();
    list.set((*block).next);
    BYTES.set(BYTES.get() - index * STEP);
    Some(block.cast())
}

/// Keeps or frees a block from `malloc`.
pub unsafe fn give(block: *mut u8) {
    let index = (libc::malloc_usable_size(block.cast()) + size_of::<usize>()) / STEP;
    let Some(list) = LISTS.get(index) else { return libc::free(block.cast()) };
    if BYTES.get() >= MOST_BYTES {
        free_all();
    }
    block.cast::<FreeBlock>().write(FreeBlock { next: list.get() });
    list.set(block.cast());
    BYTES.set(BYTES.get() + index * STEP);
}

#[cold]
unsafe fn free_all() {
    for list in &LISTS {
        while let Some(block) = ptr::NonNull::new(list.get()) {
            list.set(block.as_ref().next);
            libc::free(block.as_ptr().cast());
        }
    }
    BYTES.set(0);
}
