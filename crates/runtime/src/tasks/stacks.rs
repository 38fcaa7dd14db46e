//! The stacks that jobs run on. Async calls nest on them until one suspends, where Swift would use the heap, so they
//! are far larger than a thread's usual stack. Only the pages that are touched cost memory.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr;

use crate::threads;
use crate::trap::fatal;

const SIZE: usize = 256 << 20;
const GUARD_SIZE: usize = 64 << 10;

pub fn start_thread(run: extern "C" fn(*mut c_void) -> *mut c_void, argument: usize) {
    let (mut attributes, mut thread) = (MaybeUninit::uninit(), 0);
    // SAFETY: the attributes are initialized before they are used, and `run` does not read through its argument.
    let status = unsafe {
        libc::pthread_attr_init(attributes.as_mut_ptr());
        libc::pthread_attr_setstacksize(attributes.as_mut_ptr(), SIZE);
        let status = threads::apus_create_thread(
            &mut thread,
            attributes.as_ptr(),
            run,
            ptr::without_provenance_mut(argument),
        );
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        status
    };
    if status != 0 {
        fatal!("The system refused a thread to run tasks on");
    }
}

/// Moves this thread to such a stack for good.
pub fn switch(run: extern "C" fn()) -> ! {
    let mut context = MaybeUninit::<libc::ucontext_t>::uninit();
    // SAFETY: the mapping is new and is never given back, and `getcontext` fills the context.
    unsafe {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_STACK;
        let stack = libc::mmap(ptr::null_mut(), SIZE, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0);
        if stack != libc::MAP_FAILED && libc::getcontext(context.as_mut_ptr()) == 0 {
            libc::mprotect(stack, GUARD_SIZE, libc::PROT_NONE);
            (*context.as_mut_ptr()).uc_stack = libc::stack_t { ss_sp: stack, ss_flags: 0, ss_size: SIZE };
            (*context.as_mut_ptr()).uc_link = ptr::null_mut();
            libc::makecontext(context.as_mut_ptr(), run, 0);
            threads::move_main_to(stack.addr()..stack.addr() + SIZE);
            libc::setcontext(context.as_ptr());
        }
    }
    fatal!("The system refused a stack to run tasks on")
}
