//! The allocator of objects.
//!
//! For each size class, each thread has a list of free blocks, which generated code pops and pushes without a call.
//! It comes here when a list is empty or too long, and for objects that are too large for any class, which get a
//! block from `malloc`. For the leak check and for memory checkers every object does, so the lists stay empty and
//! generated code needs no test.

use core::cell::Cell;

use apus_layout::object::{
    ERROR_BOX_TYPE, FreeBlock, FreeLists, Header, LARGEST_SIZE_CLASS, SIZE_CLASS_STEP, SYSTEM_SIZE_CLASS,
    UNALLOCATED_SIZE_CLASS, VALUE_BOX_TYPE,
};

use super::runs::{self, HEAP};
use super::system::{self, HUGE_PAGE_SIZE, MALLOC_ALIGNMENT};
use super::{leaks, spares, weak};
use crate::global::Global;
use crate::threads::{self, per_thread::per_thread};

const STEP: usize = SIZE_CLASS_STEP as usize;
/// Large objects are reported to the shared heap once they add up to this, to spare its lock.
const LEAST_REPORTED_SIZE: usize = 256 << 10;

static REUSES_BLOCKS: Global<bool> = Global::new(true);

per_thread!(fn free_lists() -> FreeLists = "apus_free_lists");
per_thread!(fn unreported_size() -> Cell<usize> = "apus_unreported_size");

/// Has every object come from `malloc` and go back to `free`. No object may have been allocated yet.
pub fn use_only_malloc() {
    REUSES_BLOCKS.set(false);
}

pub unsafe fn allocate_object(size: usize, type_number: u32) -> *mut Header {
    crate::costs::count_allocation(size, matches!(type_number, VALUE_BOX_TYPE | ERROR_BOX_TYPE));
    apus_allocate_object(size, type_number, free_lists())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_allocate_object(size: usize, type_number: u32, lists: &FreeLists) -> *mut Header {
    let class = size.div_ceil(STEP);
    let (block, class) = if class > LARGEST_SIZE_CLASS as usize || !REUSES_BLOCKS.get() {
        (allocate_large(lists, size), SYSTEM_SIZE_CLASS)
    } else {
        (pop(lists, class), class as u32)
    };
    let object = block.cast::<Header>();
    object.write(Header::new(1, type_number, class));
    object
}

unsafe fn allocate_large(lists: &FreeLists, size: usize) -> *mut u8 {
    if let Some(block) = spares::take(size) {
        return block;
    }
    threads::set_up();
    unreported_size().update(|sum| sum.saturating_add(size));
    if unreported_size().get() >= LEAST_REPORTED_SIZE {
        HEAP.lock().prepare_for_large_objects(lists, unreported_size().take());
    }
    let alignment = if size >= system::LEAST_REMAPPED_SIZE { HUGE_PAGE_SIZE } else { MALLOC_ALIGNMENT };
    let block = system::allocate(size, alignment);
    if leaks::is_on() {
        leaks::add(block, libc::malloc_usable_size(block.cast()), leaks::Role::Object);
    }
    block
}

unsafe fn pop(lists: &FreeLists, class: usize) -> *mut u8 {
    if lists.first[class].get().is_null() {
        threads::set_up();
        runs::refill(lists, class);
    }
    let block = lists.first[class].get();
    lists.first[class].set((*block).next);
    lists.room[class].update(|room| room.wrapping_add(1));
    block.cast()
}

/// Frees a destroyed object, unless weak references still need its header.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn apus_free_object(object: *mut Header) {
    if !weak::keep_header(object) {
        free_memory(object);
    }
}

pub unsafe fn free_memory(object: *mut Header) {
    match (*object).size_class() {
        UNALLOCATED_SIZE_CLASS => {}
        SYSTEM_SIZE_CLASS if REUSES_BLOCKS.get() => spares::give(object.cast()),
        SYSTEM_SIZE_CLASS if leaks::is_on() => leaks::free_object(object),
        SYSTEM_SIZE_CLASS => libc::free(object.cast()),
        class => push(free_lists(), class as usize, object.cast()),
    }
}

unsafe fn push(lists: &FreeLists, class: usize, block: *mut FreeBlock) {
    block.write(FreeBlock { next: lists.first[class].replace(block) });
    lists.room[class].update(|room| room.wrapping_sub(1));
    if lists.room[class].get() < 0 {
        apus_shorten_list(class, lists);
    }
}

#[cold]
#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shorten_list(class: usize, lists: &FreeLists) {
    threads::set_up();
    runs::shorten(lists, class);
}

/// Gives up the blocks that this thread has kept.
pub unsafe fn end_thread() {
    spares::free_all();
    HEAP.lock().adopt(free_lists());
}
