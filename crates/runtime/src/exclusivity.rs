//! The slow paths of dynamic exclusivity checks. Generated code keeps the list of accesses.

use core::cell::Cell;

use apus_layout::object::AccessRecord;

use crate::threads::per_thread::per_thread;
use crate::trap::fatal;

per_thread!(pub fn latest_access() -> Cell<*mut AccessRecord> = "apus_latest_access");

/// Coroutines can end their accesses in another order than they began them.
#[unsafe(no_mangle)]
unsafe extern "C" fn apus_end_earlier_access(record: *mut AccessRecord) {
    let mut later = latest_access().get();
    while (*later).previous != record {
        later = (*later).previous;
    }
    (*later).previous = (*record).previous;
}

#[unsafe(no_mangle)]
extern "C" fn apus_report_conflict(previous: &AccessRecord, modifies: bool) -> ! {
    let describe = |modifies| if modifies { "modification" } else { "read" };
    fatal!(
        "Simultaneous accesses to {:p}, but modification requires exclusive access.\n\
         Previous access (a {}) is still in progress.\n\
         Current access (a {}) started here.\n\
         Fatal access conflict detected.",
        previous.address,
        describe(previous.modifies),
        describe(modifies)
    )
}
