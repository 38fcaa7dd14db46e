//! Sleeping until a word changes. All the library's locks and conditions are built on it.

use core::ptr;
use core::sync::atomic::AtomicU32;

/// The deadline that never passes.
pub const NEVER: u64 = u64::MAX;
const NANOSECONDS: u64 = 1_000_000_000;

/// Sleeps if `word` holds `expected`, and may wake for no reason. False if `deadline` has passed, in nanoseconds
/// on the monotonic clock.
#[unsafe(no_mangle)]
pub extern "C" fn apus_wait(word: &AtomicU32, expected: u32, deadline: u64) -> bool {
    const WAIT: i32 = libc::FUTEX_WAIT_BITSET | libc::FUTEX_PRIVATE_FLAG;
    let time =
        libc::timespec { tv_sec: (deadline / NANOSECONDS) as i64, tv_nsec: (deadline % NANOSECONDS) as i64 };
    let time = if deadline == NEVER { ptr::null() } else { &raw const time };
    // SAFETY: the system only reads the word and the time.
    unsafe {
        libc::syscall(libc::SYS_futex, word, WAIT, expected, time, 0usize, libc::FUTEX_BITSET_MATCH_ANY) == 0
            || *libc::__errno_location() != libc::ETIMEDOUT
    }
}

/// Wakes up to `count` threads. The word may have been freed.
#[unsafe(no_mangle)]
pub extern "C" fn apus_wake(word: *const AtomicU32, count: i32) {
    // SAFETY: the system uses the address only as a key.
    unsafe { libc::syscall(libc::SYS_futex, word, libc::FUTEX_WAKE | libc::FUTEX_PRIVATE_FLAG, count) };
}

#[unsafe(no_mangle)]
extern "C" fn apus_pause() {
    core::hint::spin_loop();
}

#[unsafe(no_mangle)]
pub extern "C" fn apus_uptime() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes one `timespec`.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec as u64 * NANOSECONDS + time.tv_nsec as u64
}
