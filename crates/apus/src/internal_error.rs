//! Reports a fault in apus itself, with the stage and the function that the failing thread was working on.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::panic::{self, PanicHookInfo};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use apus_driver::activity;
use signal_hook::consts::SIGABRT;

use crate::complain;

/// `EX_SOFTWARE`: the fault is in apus, not in the program.
pub const STATUS: u8 = 70;

/// One thread's fault makes those that wait for it fail too, and only the first is the cause.
static IS_REPORTED: AtomicBool = AtomicBool::new(false);

pub fn install_reporters() {
    panic::set_hook(Box::new(report_panic));
    // Rust and LLVM print why they abort, and leave only the status to set.
    let always = Arc::new(AtomicBool::new(true));
    signal_hook::flag::register_conditional_shutdown(SIGABRT, STATUS.into(), always).ok();
}

fn report_panic(panic: &PanicHookInfo) {
    if IS_REPORTED.swap(true, Ordering::Relaxed) {
        return;
    }
    let (stage, function) = activity::current();
    let quote = |lead, name: &str| if name.is_empty() { String::new() } else { format!(" {lead} '{name}'") };
    let place = panic.location().map(|place| format!("{place}: ")).unwrap_or_default();
    complain(&format!(
        "apus: internal error{}{}\n{place}{}\n\
         This is a fault in apus. Please report it, with the program that causes it.\n",
        quote("in", stage),
        quote("while compiling", &function),
        panic.payload_as_str().unwrap_or("unknown cause").trim_end(),
    ));
    let backtrace = Backtrace::capture();
    if backtrace.status() == BacktraceStatus::Captured {
        complain(&backtrace.to_string());
    }
    // Unwinding millions of frames would take far longer than making them did.
    if activity::is_stack_spent() {
        std::process::exit(STATUS.into());
    }
}
