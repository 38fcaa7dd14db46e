//! Counting, for a program that `apus explain` has built. Its own code does most of that.

use core::ptr;

use apus_layout::counters::{Cost, FILE_VARIABLE, Row, STARTUP_ROW};

use crate::global::Global;
use crate::trap::fatal;

/// The row of the user's instruction that is running. Null in an ordinary program.
#[unsafe(export_name = "apus_current_row")]
static CURRENT_ROW: Global<*mut Row> = Global::new(ptr::null_mut());

/// Maps a file over the rows, so that the counts are there however the program ends. `rows` is aligned to a
/// page, and `size` is in whole pages.
#[unsafe(no_mangle)]
unsafe extern "C" fn apus_start_counting(rows: *mut Row, size: usize) {
    CURRENT_ROW.set(rows.add(STARTUP_ROW as usize));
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
    // SAFETY: it is null or a row, and nothing else runs meanwhile.
    let Some(row) = (unsafe { CURRENT_ROW.get().as_mut() }) else { return };
    let (cost, bytes) = if is_box {
        (Cost::ExistentialBox, &mut row.box_bytes)
    } else {
        (Cost::Allocation, &mut row.allocation_bytes)
    };
    *bytes += size as u64;
    row.counts[cost as usize] += 1;
}
