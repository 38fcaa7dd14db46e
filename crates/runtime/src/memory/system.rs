//! Memory from the C library.

use core::ptr;

use super::leaks;
use crate::trap::fatal;

/// The alignment of every block from `malloc`.
pub const MALLOC_ALIGNMENT: usize = 16;
const PAGE_SIZE: usize = 4096;
pub const HUGE_PAGE_SIZE: usize = 2 << 20;

/// Objects of this size are aligned to huge pages, so that their contents can be moved without being copied.
pub const LEAST_REMAPPED_SIZE: usize = 16 << 20;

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

/// Returns the pages of `malloc`'s free blocks to the system.
pub fn release_free_pages() {
    // SAFETY: no block that is in use changes.
    unsafe { libc::malloc_trim(0) };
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

/// Maps zeroed memory with the size and alignment of a huge page.
pub fn map_huge_page(is_backed_by_one: bool) -> *mut u8 {
    const FLAGS: i32 = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    // SAFETY: the mapping is new, and only what lies around its aligned part is unmapped.
    unsafe {
        let wide =
            libc::mmap(ptr::null_mut(), 2 * HUGE_PAGE_SIZE, libc::PROT_READ | libc::PROT_WRITE, FLAGS, -1, 0);
        if wide == libc::MAP_FAILED {
            fatal!("failed to allocate {HUGE_PAGE_SIZE} bytes of memory with alignment {HUGE_PAGE_SIZE}");
        }
        // The higher of two aligned places adjoins the previous chunk, and the system merges their mappings.
        let before = HUGE_PAGE_SIZE - wide.addr() % HUGE_PAGE_SIZE;
        let page = wide.byte_add(before);
        libc::munmap(wide, before);
        libc::munmap(page.byte_add(HUGE_PAGE_SIZE), HUGE_PAGE_SIZE - before);
        if is_backed_by_one {
            libc::madvise(page, HUGE_PAGE_SIZE, libc::MADV_HUGEPAGE);
        }
        page.cast()
    }
}

/// Where the two blocks are aligned alike, moves the pages in between rather than their contents.
#[unsafe(no_mangle)]
unsafe extern "C" fn apus_move_out(destination: *mut u8, source: *mut u8, size: usize) {
    const FLAGS: i32 = libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED | libc::MREMAP_DONTUNMAP;
    let mut done = 0;
    if size >= LEAST_REMAPPED_SIZE && destination.addr() % HUGE_PAGE_SIZE == source.addr() % HUGE_PAGE_SIZE {
        done = source.align_offset(HUGE_PAGE_SIZE);
        destination.copy_from_nonoverlapping(source, done);
        // A page at a time, since one call cannot span the mappings that earlier moves have left.
        while size - done >= HUGE_PAGE_SIZE
            && libc::mremap(
                source.add(done).cast(),
                HUGE_PAGE_SIZE,
                HUGE_PAGE_SIZE,
                FLAGS,
                destination.add(done),
            ) != libc::MAP_FAILED
        {
            done += HUGE_PAGE_SIZE;
        }
    }
    destination.add(done).copy_from_nonoverlapping(source.add(done), size - done);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn apus_allocate_raw(size: usize, alignment: usize) -> *mut u8 {
    crate::costs::count_allocation(size, false);
    let block = allocate(size.max(1), alignment);
    if leaks::is_on() {
        leaks::add(block, size, leaks::Role::Raw);
    }
    block
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn apus_free_raw(block: *mut u8) {
    if leaks::is_on() {
        leaks::remove_raw(block);
    }
    libc::free(block.cast());
}
