//! Explains a memory fault, above all a stack overflow, before the signal ends the process.

use core::cell::Cell;
use core::ffi::{c_int, c_void};
use core::{mem, ptr};

use crate::memory::system;
use crate::threads::per_thread::per_thread;
use crate::trap;

/// Enough for the unwinder and the line table. Its pages are touched only by a fault.
const HANDLER_STACK_SIZE: usize = 128 << 10;
/// A fault this close to the stack pointer is a call or a probe that ran off the stack.
const STACK_REACH: usize = 64 << 10;

per_thread!(fn handler_stack() -> Cell<*mut c_void> = "apus_handler_stack");

pub fn add_handler_stack() {
    handler_stack().set(system::allocate(HANDLER_STACK_SIZE, system::MALLOC_ALIGNMENT).cast());
    let stack = libc::stack_t { ss_sp: handler_stack().get(), ss_flags: 0, ss_size: HANDLER_STACK_SIZE };
    // SAFETY: the memory stays until `remove_handler_stack`.
    unsafe { libc::sigaltstack(&stack, ptr::null_mut()) };
}

pub fn remove_handler_stack() {
    let none = libc::stack_t { ss_sp: ptr::null_mut(), ss_flags: libc::SS_DISABLE, ss_size: 0 };
    // SAFETY: the memory is from `malloc`, and no handler uses it any more.
    unsafe {
        libc::sigaltstack(&none, ptr::null_mut());
        libc::free(handler_stack().take());
    }
}

pub fn install_handler() {
    // SAFETY: zeros are a valid `sigaction`, and the handler has the signature that `SA_SIGINFO` asks for.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = handle as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESETHAND;
        libc::sigaction(libc::SIGSEGV, &action, ptr::null_mut());
    }
}

unsafe extern "C" fn handle(signal: c_int, info: &libc::siginfo_t, context: *mut c_void) {
    /// The fault may have been inside the C library, which may then hold a lock that reporting needs.
    const SECONDS_TO_REPORT: u32 = 5;
    libc::alarm(SECONDS_TO_REPORT);

    let address = info.si_addr();
    let stack_pointer = (*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs[libc::REG_RSP as usize];
    if address.addr().abs_diff(stack_pointer as usize) < STACK_REACH {
        trap::report_fatal(format_args!("Stack overflow"));
    } else {
        trap::report_fatal(format_args!("Bad pointer dereference at {address:p}"));
    }
    libc::raise(signal);
}
