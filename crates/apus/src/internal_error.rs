//! Reports a fault in apus itself, with the stage and the function that the failing thread was working on.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::panic::{self, PanicHookInfo};
use std::sync::atomic::{AtomicBool, Ordering};

use apus_driver::activity;

/// `EX_SOFTWARE`: the fault is in apus, not in the program.
pub const STATUS: u8 = 70;

/// One thread's fault makes those that wait for it fail too, and only the first is the cause.
static IS_REPORTED: AtomicBool = AtomicBool::new(false);

pub fn install_reporters() {
    panic::set_hook(Box::new(report_panic));
}

fn report_panic(panic: &PanicHookInfo) {
    if IS_REPORTED.swap(true, Ordering::Relaxed) {
        return;
    }
    let place = panic.location().map(|place| format!("{place}: ")).unwrap_or_default();
    report(&(place + panic.payload_as_str().unwrap_or("unknown cause")));
    let backtrace = Backtrace::capture();
    if backtrace.status() == BacktraceStatus::Captured {
        write(&backtrace.to_string());
    }
}

/// It neither allocates nor locks.
fn report(cause: &str) {
    write("apus: internal error");
    activity::inspect(|stage, function| {
        for (lead, name) in [(" in '", stage), (" while compiling '", function)] {
            if !name.is_empty() {
                [lead, name, "'"].into_iter().for_each(write);
            }
        }
    });
    ["\n", cause.trim_end(), "\n"].into_iter().for_each(write);
    write("This is a fault in apus. Please report it, with the program that causes it.\n");
}

fn write(text: &str) {
    let mut rest = text.as_bytes();
    while !rest.is_empty()
        && let Ok(written) = rustix::io::write(rustix::stdio::stderr(), rest)
    {
        rest = &rest[written..];
    }
}
