//! The start and end of the program, and its arguments, streams and randomness.

use core::ffi::{CStr, c_char, c_int};
use core::ptr;

use apus_layout::metadata::LibraryCast;
use apus_layout::object::HeapType;
use libc::FILE;

use crate::fault;
use crate::global::Global;
use crate::memory::{leaks, objects, system};
use crate::trap::fatal;
use crate::types::cast;

unsafe extern "C" {
    static stdin: *mut FILE;
    static stdout: *mut FILE;
    static stderr: *mut FILE;
    fn fwrite_unlocked(bytes: *const u8, size: usize, count: usize, stream: *mut FILE) -> usize;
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
    fault::install_handler();
    if is_switched_on(c"APUS_LEAK_CHECK") {
        leaks::start();
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_finish() {
    if leaks::is_on() {
        leaks::check();
        if is_switched_on(c"APUS_COUNT_ALLOCATIONS") {
            crate::trap::report(format_args!("{} allocations\n", leaks::ALLOCATION_COUNT.get()));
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

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_write_output(bytes: *const u8, count: usize) {
    fwrite_unlocked(bytes, 1, count, stdout);
}

/// The most that `getrandom` is certain to deliver in one call.
const RANDOM_WORDS: usize = 256 / size_of::<u64>();

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_random() -> u64 {
    static POOL: Global<([u64; RANDOM_WORDS], usize)> = Global::new(([0; RANDOM_WORDS], 0));
    let (words, left) = POOL.borrow();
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
    static SEED: Global<Option<u64>> = Global::new(None);
    let choose = || if is_switched_on(c"SWIFT_DETERMINISTIC_HASHING") { FIXED_SEED } else { apus_random() };
    *SEED.borrow().get_or_insert_with(choose)
}
