//! Runs the initializer of a lazy global on one thread, while any other that needs it waits.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Release};

use super::futex::{NEVER, apus_wait, apus_wake};

const UNTOUCHED: u32 = 0;
const RUNNING: u32 = 1;
const AWAITED: u32 = 2;
const DONE: u32 = 3;

/// Whether the caller is to run the initializer. If not, that has ended.
#[unsafe(no_mangle)]
extern "C" fn apus_begin_once(state: &AtomicU32) -> bool {
    if state.compare_exchange(UNTOUCHED, RUNNING, Acquire, Acquire).is_ok() {
        return true;
    }
    while state.compare_exchange(RUNNING, AWAITED, Acquire, Acquire) != Err(DONE) {
        apus_wait(state, AWAITED, NEVER);
    }
    false
}

#[unsafe(no_mangle)]
extern "C" fn apus_end_once(state: &AtomicU32) {
    if state.swap(DONE, Release) == AWAITED {
        apus_wake(state, i32::MAX);
    }
}
