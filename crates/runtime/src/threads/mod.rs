//! What threads need. Any C code may start one, so a thread is set up when it first takes a slow path.

pub mod futex;
pub mod lock;
mod once;
pub mod per_thread;
pub mod snapshot;

use core::cell::Cell;
use core::ffi::{c_int, c_void};
use core::mem::MaybeUninit;
use core::ops::Range;
use core::ptr;
use core::sync::atomic::{AtomicU8, Ordering};

use crate::memory::system::{apus_allocate_raw, apus_free_raw};
use crate::memory::{heap, objects};
use crate::{fault, types};
use lock::Lock;
use per_thread::per_thread;

/// Assumed when the system allows more.
const LARGEST_STACK: usize = 8 << 20;

unsafe extern "C" {
    safe static __libc_single_threaded: AtomicU8;
}

per_thread!(fn is_main() -> Cell<bool> = "apus_is_main");
per_thread!(fn is_set_up() -> Cell<bool> = "apus_is_set_up");

/// Whether no second thread has ever been started. While that holds, only this thread can change it.
#[inline(always)]
pub fn is_alone() -> bool {
    __libc_single_threaded.load(Ordering::Relaxed) != 0
}

/// Those that this thread may run on.
#[unsafe(no_mangle)]
pub extern "C" fn apus_processor_count() -> usize {
    // SAFETY: zeros are an empty set, and the call writes at most its size.
    unsafe {
        let mut allowed: libc::cpu_set_t = core::mem::zeroed();
        libc::sched_getaffinity(0, size_of_val(&allowed), &mut allowed);
        libc::CPU_COUNT(&allowed).max(1) as usize
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn apus_is_main_thread() -> bool {
    is_main().get()
}

pub fn set_up_main() {
    is_main().set(true);
    let mut limit = libc::rlimit { rlim_cur: LARGEST_STACK as u64, rlim_max: LARGEST_STACK as u64 };
    // SAFETY: it writes one `rlimit`, or nothing.
    unsafe { libc::getrlimit(libc::RLIMIT_STACK, &mut limit) };
    set_up_with_stack(limit.rlim_cur as usize);
}

/// The main thread is about to go on at the end of `stack`, for good.
pub fn move_main_to(stack: Range<usize>) {
    objects::limit_recursion_to(stack.end - LARGEST_STACK / 2);
    snapshot::moved_stack_end().set(stack.end);
}

#[inline]
pub fn set_up() {
    if !is_set_up().get() {
        set_up_other();
    }
}

type Body = extern "C" fn(*mut c_void) -> *mut c_void;
type Parcel = (Body, *mut c_void);

/// `pthread_create`, for a thread that is set up from its start, and so can report a stack overflow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn apus_create_thread(
    thread: *mut libc::pthread_t,
    attributes: *const libc::pthread_attr_t,
    body: Body,
    argument: *mut c_void,
) -> c_int {
    extern "C" fn start(parcel: *mut c_void) -> *mut c_void {
        // SAFETY: the parcel was made for this thread alone.
        let (body, argument) = unsafe {
            let contents = parcel.cast::<Parcel>().read();
            apus_free_raw(parcel.cast());
            contents
        };
        set_up();
        body(argument)
    }

    // The leak check reads raw memory, and so finds the argument of a thread that has yet to start.
    let parcel = apus_allocate_raw(size_of::<Parcel>(), align_of::<Parcel>());
    parcel.cast::<Parcel>().write((body, argument));
    let status = libc::pthread_create(thread, attributes, start, parcel.cast());
    if status != 0 {
        apus_free_raw(parcel);
    }
    status
}

fn set_up_with_stack(size: usize) {
    is_set_up().set(true);
    objects::limit_recursion(size.min(LARGEST_STACK) / 2);
    fault::add_handler_stack();
}

#[cold]
fn set_up_other() {
    static KEY: Lock<Option<libc::pthread_key_t>> = Lock::new(None);
    let (mut attributes, mut lowest, mut size) = (MaybeUninit::uninit(), ptr::null_mut(), 0);
    // SAFETY: each call gets the variables that it fills, and the attributes are read only once they are.
    unsafe {
        let key = *KEY.lock().get_or_insert_with(|| {
            let mut key = 0;
            libc::pthread_key_create(&mut key, Some(tear_down));
            key
        });
        // The C library calls `tear_down` for any value but null.
        libc::pthread_setspecific(key, ptr::dangling());
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut lowest, &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    set_up_with_stack((&raw const size).addr() - lowest.addr());
}

/// If the destructor of another key runs Swift code after this, the thread is set up and torn down again.
unsafe extern "C" fn tear_down(_: *mut c_void) {
    types::end_thread();
    objects::end_thread();
    heap::end_thread();
    fault::remove_handler_stack();
    is_set_up().set(false);
}
