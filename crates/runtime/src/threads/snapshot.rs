//! Stops the other threads at the end of the program, so that the leak check can read their stacks.

use alloc::vec::Vec;
use core::cell::Cell;
use core::ffi::{CStr, c_int};
use core::ops::Range;
use core::sync::atomic::Ordering::SeqCst;
use core::sync::atomic::{AtomicBool, AtomicUsize};
use core::{mem, ptr};

use super::per_thread::per_thread;

/// How much of the C library's record of a thread is read. It has the thread's argument and its first keys' values.
const RECORD_SIZE: usize = 2048;
const PAUSE_MICROSECONDS: u32 = 200;
/// A thread that blocks signals never answers.
const MOST_PAUSES: u32 = 5000;

/// The start and the end of what the thread that stopped last can reach. The end is zero until one has.
static ANSWER: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];
static IS_OVER: AtomicBool = AtomicBool::new(false);

per_thread! {
    /// Zero unless the thread has left the stack that it began on.
    pub fn moved_stack_end() -> Cell<usize> = "apus_moved_stack_end"
}

pub struct Snapshot(Vec<libc::pid_t>);

impl Snapshot {
    /// Lists the other threads.
    pub fn prepare() -> Snapshot {
        let mut others = Vec::new();
        // SAFETY: each entry is read before the next call.
        unsafe {
            let folder = libc::opendir(c"/proc/self/task".as_ptr());
            if !folder.is_null() {
                while let Some(entry) = libc::readdir(folder).as_ref() {
                    let id =
                        CStr::from_ptr(entry.d_name.as_ptr()).to_str().ok().and_then(|id| id.parse().ok());
                    others.extend(id.filter(|&id: &libc::pid_t| id != libc::gettid()));
                }
                libc::closedir(folder);
            }
        }
        Snapshot(others)
    }

    /// Stops each for as long as the snapshot lives, and shows `visit` its registers, stack and own variables.
    /// A stopped thread may hold a lock of `malloc`, so nothing may be allocated meanwhile.
    pub fn stop_others(&self, mut visit: impl FnMut(Range<usize>)) {
        // SAFETY: zeros are a valid `sigaction`, and the handler does only what a handler may.
        unsafe {
            visit(record_of_this_thread());
            let mut action: libc::sigaction = mem::zeroed();
            action.sa_sigaction = stop as *const () as usize;
            action.sa_flags = libc::SA_RESTART;
            libc::sigaction(libc::SIGRTMAX(), &action, ptr::null_mut());
            for &thread in &self.0 {
                let send =
                    |signal: c_int| libc::syscall(libc::SYS_tgkill, libc::getpid(), thread, signal) == 0;
                send(libc::SIGRTMAX());
                for _ in (0..MOST_PAUSES).take_while(|_| ANSWER[1].load(SeqCst) == 0 && send(0)) {
                    libc::usleep(PAUSE_MICROSECONDS);
                }
                let end = ANSWER[1].swap(0, SeqCst);
                visit(ANSWER[0].load(SeqCst)..end);
            }
        }
    }
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        IS_OVER.store(true, SeqCst);
    }
}

/// In any thread but the first, the thread's own variables lie just below it, and below them the stack.
fn record_of_this_thread() -> Range<usize> {
    // SAFETY: it only reads a register.
    let start = unsafe { libc::pthread_self() } as usize;
    start..start + RECORD_SIZE
}

/// The system has saved the registers on the stack.
extern "C" fn stop(signal: c_int) {
    /// The process mostly ends in this time, so that the thread does not see a sleep cut short.
    const LAST_PAUSE_MICROSECONDS: u32 = 100_000;
    ANSWER[0].store((&raw const signal).addr().next_multiple_of(size_of::<usize>()), SeqCst);
    let moved_end = moved_stack_end().get();
    ANSWER[1].store(if moved_end == 0 { record_of_this_thread().end } else { moved_end }, SeqCst);
    // SAFETY: sleeping takes no lock.
    unsafe {
        while !IS_OVER.load(SeqCst) {
            libc::usleep(50 * PAUSE_MICROSECONDS);
        }
        libc::usleep(LAST_PAUSE_MICROSECONDS);
    }
}
