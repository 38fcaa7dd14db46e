//! Counting, for a program that `apus explain` has built. Its own code does most of that.

use core::cell::Cell;
use core::ptr;
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

use apus_layout::counters::{Cost, FILE_VARIABLE, Row};

use crate::global::Global;
use crate::threads::per_thread::per_thread;
use crate::trap::fatal;

/// Null in an ordinary program.
static ROWS: Global<*mut Row> = Global::new(ptr::null_mut());

per_thread! {
    /// The offset in bytes of the row of the user's instruction that is running.
    fn current_row() -> Cell<usize> = "apus_current_row"
}

/// Maps a file over the rows, so that the counts are there however the program ends. `rows` is aligned to a
/// page, and `size` is in whole pages.
#[unsafe(no_mangle)]
unsafe extern "C" fn apus_start_counting(rows: *mut Row, size: usize) {
    ROWS.set(rows);
    let path = libc::getenv(FILE_VARIABLE.as_ptr());
    if path.is_null() {
        return;
    }
    let file = libc::open(path, libc::O_RDWR);
    let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_FIXED);
    if file < 0
        || libc::ftruncate(file, size as libc::off_t) != 0
        || libc::mmap(rows.cast(), size, access, flags, file, 0) == libc::MAP_FAILED
    {
        fatal!("The file for the counters cannot be used");
    }
    libc::close(file);
    libc::unsetenv(FILE_VARIABLE.as_ptr());
}

/// Counts memory that the runtime allocates on the program's behalf.
pub fn count_allocation(size: usize, is_box: bool) {
    if ROWS.get().is_null() {
        return;
    }
    // SAFETY: the offset is that of a row, and wherever there are threads they add to rows atomically.
    unsafe {
        let row = ROWS.get().byte_add(current_row().get());
        let (cost, bytes) = if is_box {
            (Cost::ExistentialBox, &raw mut (*row).box_bytes)
        } else {
            (Cost::Allocation, &raw mut (*row).allocation_bytes)
        };
        AtomicU64::from_ptr(bytes).fetch_add(size as u64, Relaxed);
        AtomicU64::from_ptr(&raw mut (*row).counts[cost as usize]).fetch_add(1, Relaxed);
    }
}
