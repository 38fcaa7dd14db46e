//! The allocator of objects.
//!
//! Each size class has a list of free blocks, which generated code pops and pushes without a call. It
//! comes here when a list is empty, and for objects that are too large for any class, which get a
//! block from `malloc`. While the leak check is on every object does, so the lists stay empty and
//! the check needs no test in generated code.

use apus_layout::object::{
    DEAD_COUNT, ERROR_BOX_TYPE, Header, LARGEST_SIZE_CLASS, SIZE_CLASS_STEP, SYSTEM_SIZE_CLASS,
    UNALLOCATED_SIZE_CLASS, VALUE_BOX_TYPE, WEAK_COUNT_MASK,
};

use super::runs::{self, FreeBlock, FreeLists};
use super::system::{self, HUGE_PAGE_SIZE, MALLOC_ALIGNMENT};
use super::{leaks, spares};
use crate::per_thread::per_thread;

const STEP: usize = SIZE_CLASS_STEP as usize;

per_thread!(fn free_lists() -> FreeLists = "apus_free_lists");

pub unsafe fn allocate_object(size: usize, type_number: u32) -> *mut Header {
    crate::costs::count_allocation(size, matches!(type_number, VALUE_BOX_TYPE | ERROR_BOX_TYPE));
    apus_allocate_object(size, type_number, free_lists())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_allocate_object(size: usize, type_number: u32, lists: &FreeLists) -> *mut Header {
    let class = size.div_ceil(STEP);
    let (block, class) = if class > LARGEST_SIZE_CLASS as usize || leaks::is_on() {
        (allocate_large(lists, size), SYSTEM_SIZE_CLASS)
    } else {
        (pop(lists, class as u32), class as u32)
    };
    let object = block.cast::<Header>();
    object.write(Header::new(1, type_number, class));
    object
}

unsafe fn allocate_large(lists: &FreeLists, size: usize) -> *mut u8 {
    if let Some(block) = spares::take(size) {
        return block;
    }
    runs::prepare_for_large_object(lists, size);
    let alignment = if size >= system::LEAST_REMAPPED_SIZE { HUGE_PAGE_SIZE } else { MALLOC_ALIGNMENT };
    let block = system::allocate(size, alignment);
    if leaks::is_on() {
        leaks::add(block, libc::malloc_usable_size(block.cast()), leaks::Role::Object);
    }
    block
}

unsafe fn pop(lists: &FreeLists, class: u32) -> *mut u8 {
    let list = &lists[class as usize];
    if list.get().is_null() {
        runs::refill(lists, class);
    }
    let block = list.get();
    list.set((*block).next);
    block.cast()
}

/// Frees a destroyed object, unless weak references still need its header.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn apus_free_object(object: *mut Header) {
    if (*object).info & WEAK_COUNT_MASK != 0 {
        (*object).count = DEAD_COUNT;
        return;
    }
    match (*object).size_class() {
        UNALLOCATED_SIZE_CLASS => {}
        SYSTEM_SIZE_CLASS if leaks::is_on() => leaks::free_object(object),
        SYSTEM_SIZE_CLASS => spares::give(object.cast()),
        class => {
            let (list, block) = (&free_lists()[class as usize], object.cast::<FreeBlock>());
            block.write(FreeBlock { next: list.get() });
            list.set(block);
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_usable_size(object: *mut Header) -> usize {
    match (*object).size_class() {
        SYSTEM_SIZE_CLASS => libc::malloc_usable_size(object.cast()),
        UNALLOCATED_SIZE_CLASS => 0,
        class => class as usize * STEP,
    }
}
