//! The start and end of the program, and its arguments, streams and randomness.

use core::cell::Cell;
use core::ffi::{CStr, c_char, c_int};
use core::ptr;
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

use apus_layout::metadata::LibraryCast;
use apus_layout::object::HeapType;
use libc::FILE;

use crate::fault;
use crate::global::Global;
use crate::memory::{heap, leaks, objects, system};
use crate::threads::{self, per_thread::per_thread};
use crate::trap::fatal;
use crate::types::cast;

unsafe extern "C" {
    static stdin: *mut FILE;
    static stdout: *mut FILE;
    static stderr: *mut FILE;
    fn fwrite_unlocked(bytes: *const u8, size: usize, count: usize, stream: *mut FILE) -> usize;
    fn flockfile(stream: *mut FILE);
    fn funlockfile(stream: *mut FILE);
}

static ARGUMENT_COUNT: Global<c_int> = Global::new(0);
static ARGUMENTS: Global<*mut *mut c_char> = Global::new(ptr::null_mut());

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_start(
    argument_count: c_int,
    arguments: *mut *mut c_char,
    heap_types: *const HeapType,
    library_cast: Option<LibraryCast>,
) {
    ARGUMENT_COUNT.set(argument_count);
    ARGUMENTS.set(arguments);
    cast::LIBRARY_CAST.set(library_cast);
    system::configure();
    objects::start(heap_types);
    threads::set_up_main();
    fault::install_handler();
    if is_switched_on(c"APUS_LEAK_CHECK") {
        leaks::start();
    }
    if leaks::is_on() || is_switched_on(c"APUS_SYSTEM_MALLOC") {
        heap::use_only_malloc();
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn apus_finish() {
    if leaks::is_on() {
        leaks::check();
        if is_switched_on(c"APUS_COUNT_ALLOCATIONS") {
            crate::trap::report(format_args!("{} allocations\n", leaks::allocation_count()));
        }
    }
}

fn is_switched_on(variable: &CStr) -> bool {
    // SAFETY: `getenv` gives null or a C string, which is read at once.
    unsafe {
        let value = libc::getenv(variable.as_ptr());
        !value.is_null() && !matches!(CStr::from_ptr(value).to_bytes(), b"" | b"0")
    }
}

#[unsafe(no_mangle)]
extern "C" fn apus_argument_count() -> isize {
    ARGUMENT_COUNT.get() as isize
}

#[unsafe(no_mangle)]
extern "C" fn apus_arguments() -> *mut *mut c_char {
    ARGUMENTS.get()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn apus_standard_stream(descriptor: isize) -> *mut FILE {
    match descriptor {
        0 => stdin,
        1 => stdout,
        _ => stderr,
    }
}

/// Returns whether there was a need to. The same thread may lock it again.
#[unsafe(no_mangle)]
pub extern "C" fn apus_lock_output() -> bool {
    let is_needed = !threads::is_alone();
    if is_needed {
        // SAFETY: the stream is the C library's.
        unsafe { flockfile(stdout) };
    }
    is_needed
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn apus_unlock_output() {
    funlockfile(stdout);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_write_output(bytes: *const u8, count: usize) {
    if threads::is_alone() {
        fwrite_unlocked(bytes, 1, count, stdout);
    } else {
        libc::fwrite(bytes.cast(), 1, count, stdout);
    }
}

/// The most that `getrandom` is certain to deliver in one call.
const RANDOM_WORDS: usize = 256 / size_of::<u64>();

per_thread! {
    /// Random words, and how many of them are unused.
    fn random_pool() -> Cell<([u64; RANDOM_WORDS], usize)> = "apus_random_pool"
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_random() -> u64 {
    let (words, left) = &mut *random_pool().as_ptr();
    if *left == 0 {
        while libc::getrandom(words.as_mut_ptr().cast(), size_of_val(words), 0) < 0 {
            if *libc::__errno_location() != libc::EINTR {
                fatal!("The system gave no random bytes");
            }
        }
        *left = RANDOM_WORDS;
    }
    *left -= 1;
    words[*left]
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_hash_seed() -> u64 {
    const FIXED_SEED: u64 = 0x9E37_79B9_7F4A_7C15;
    /// Zero until it is chosen.
    static SEED: AtomicU64 = AtomicU64::new(0);
    if SEED.load(Relaxed) == 0 {
        let chosen =
            if is_switched_on(c"SWIFT_DETERMINISTIC_HASHING") { FIXED_SEED } else { apus_random() | 1 };
        // Of two threads, the first has its way.
        let _ = SEED.compare_exchange(0, chosen, Relaxed, Relaxed);
    }
    SEED.load(Relaxed)
}

per_thread!(fn last_serial_number() -> Cell<u64> = "apus_last_serial_number");

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_next_hash_seed() -> u64 {
    /// Each thread counts in a range of its own.
    static NEXT_RANGE: AtomicU64 = AtomicU64::new(0);
    let last = match last_serial_number().get() {
        0 => NEXT_RANGE.fetch_add(1 << 40, Relaxed),
        last => last,
    };
    last_serial_number().set(last + 1);
    apus_hash_seed().wrapping_add(last + 1)
}
