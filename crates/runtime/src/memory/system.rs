//! Memory from the C library.

use core::ptr;

use super::leaks;
use crate::trap::fatal;

/// The alignment of every block from `malloc`.
pub const MALLOC_ALIGNMENT: usize = 16;
const PAGE_SIZE: usize = 4096;
pub const HUGE_PAGE_SIZE: usize = 2 << 20;

/// Makes `malloc` keep freed memory. By default it returns large blocks to the system at once, and a
/// program that builds one large array after another then faults every page in again.
pub fn configure() {
    /// The most that glibc accepts.
    const LEAST_MAPPED_SIZE: i32 = 32 << 20;
    const MOST_KEPT_SIZE: i32 = 256 << 20;
    const GROWTH: i32 = 1 << 20;
    // SAFETY: these only set parameters.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, LEAST_MAPPED_SIZE);
        libc::mallopt(libc::M_TRIM_THRESHOLD, MOST_KEPT_SIZE);
        libc::mallopt(libc::M_TOP_PAD, GROWTH);
    }
}

/// A block for `free`, or null. The alignment is a power of two.
pub fn try_allocate(size: usize, alignment: usize) -> *mut u8 {
    let mut block = ptr::null_mut();
    // SAFETY: any size may be asked for, and `posix_memalign` leaves `block` alone if it fails.
    unsafe {
        if alignment <= MALLOC_ALIGNMENT {
            block = libc::malloc(size);
        } else {
            libc::posix_memalign(&mut block, alignment, size);
        }
    }
    block.cast()
}

/// A block for `free`. Traps if there is no memory.
pub fn allocate(size: usize, alignment: usize) -> *mut u8 {
    let block = try_allocate(size, alignment);
    if block.is_null() {
        fatal!("failed to allocate {size} bytes of memory with alignment {alignment}");
    }
    if size >= HUGE_PAGE_SIZE {
        // Huge pages save faults and misses in address translation.
        let skipped = block.addr() % PAGE_SIZE;
        // SAFETY: the advice changes no contents, and the pages that the block touches are mapped.
        unsafe { libc::madvise(block.wrapping_sub(skipped).cast(), size + skipped, libc::MADV_HUGEPAGE) };
    }
    block
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_allocate_raw(size: usize, alignment: usize) -> *mut u8 {
    let block = allocate(size.max(1), alignment);
    if leaks::is_on() {
        leaks::add(block, size, leaks::Role::Raw);
    }
    block
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_free_raw(block: *mut u8) {
    if leaks::is_on() {
        leaks::remove_raw(block);
    }
    libc::free(block.cast());
}
