//! Suspends and resumes the frames of one task. `apus-lir` says how functions take part.

use core::cell::Cell;
use core::mem::MaybeUninit;
use core::ptr;

use apus_layout::frame::{Frame, RESULTS_SIZE};
use apus_layout::object::AccessRecord;

use crate::exclusivity::latest_access;
use crate::threads::per_thread::per_thread;

per_thread! {
    /// Null unless the stack is unwinding. Then it is where the next frame is to be recorded.
    fn next_link() -> Cell<*mut *mut Frame> = "apus_next_link"
}

/// What a task keeps while it is suspended.
#[repr(C)]
pub struct Saved {
    innermost: *mut Frame,
    latest_access: *mut AccessRecord,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_task_unwind(task: *mut Saved) {
    next_link().set(&raw mut (*task).innermost);
}

/// `start` and `context` are a Swift function value.
#[unsafe(no_mangle)]
unsafe extern "C" fn apus_task_advance(
    task: *mut Saved,
    start: extern "C" fn(*mut Saved, *mut u8),
    context: *mut u8,
) -> bool {
    let outer_access = latest_access().replace((*task).latest_access);
    let innermost = ptr::replace(&raw mut (*task).innermost, ptr::null_mut());
    let is_suspended = if innermost.is_null() {
        start(task, context);
        next_link().take().as_mut().map(|last| *last = ptr::null_mut()).is_some()
    } else {
        resume(innermost)
    };
    (*task).latest_access = latest_access().replace(outer_access);
    is_suspended
}

/// Gives whether a frame suspended again. It still has its caller then.
unsafe fn resume(mut frame: *mut Frame) -> bool {
    let mut results = MaybeUninit::<[u128; RESULTS_SIZE / size_of::<u128>()]>::uninit();
    while !frame.is_null() {
        let caller = (*frame).caller;
        ((*frame).resume)(frame, results.as_mut_ptr().cast());
        if !next_link().take().is_null() {
            return true;
        }
        frame = caller;
    }
    false
}
