//! Traps: flush the program's output, say why and where, and die on a signal.

use core::ffi::{CStr, c_char};
use core::fmt::{self, Write};
use core::{ptr, slice};

use crate::backtrace::{Backtrace, Frame};
use crate::process::{apus_lock_output, apus_standard_stream};
use crate::threads;

/// Traps at the user's line that led here.
macro_rules! fatal {
    ($($message:tt)*) => { $crate::trap::fail(format_args!($($message)*)) };
}
pub(crate) use fatal;

/// Messages that start with one of these are not called fatal errors.
const OWN_PREFIXES: [&str; 3] = ["Fatal error", "Precondition failed", "Assertion failed"];

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_trap(message: *const c_char, file: *const c_char, line: u32) -> ! {
    apus_trap_with_text(message.cast(), libc::strlen(message), file, line)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_trap_with_text(
    message: *const u8,
    count: usize,
    file: *const c_char,
    line: u32,
) -> ! {
    let message = slice::from_raw_parts(message, count);
    silence_other_threads();
    let backtrace = Backtrace::capture();
    if file.is_null() {
        report_location(&backtrace);
    } else {
        report(format_args!("{}:{line}: ", Text::from_c(file)));
    }
    if !OWN_PREFIXES.iter().any(|prefix| message.starts_with(prefix.as_bytes())) {
        report(format_args!("Fatal error{}", if message.is_empty() { "" } else { ": " }));
    }
    report(format_args!("{}\n{backtrace}", Text(message)));
    die()
}

#[cold]
pub fn fail(message: fmt::Arguments) -> ! {
    report_fatal(message);
    die()
}

pub fn report_fatal(message: fmt::Arguments) {
    silence_other_threads();
    let backtrace = Backtrace::capture();
    report_location(&backtrace);
    report(format_args!("Fatal error: {message}\n{backtrace}"));
}

/// From here on no other thread prints, or reports a trap of its own.
fn silence_other_threads() {
    apus_lock_output();
}

fn flush() {
    // SAFETY: null stands for every stream. Another thread may hold any other than `stdout` while it waits for input.
    unsafe { libc::fflush(if threads::is_alone() { ptr::null_mut() } else { apus_standard_stream(1) }) };
}

fn report_location(backtrace: &Backtrace) {
    if let Some(Frame { location, .. }) = backtrace.frames.first() {
        report(format_args!("{location}: "));
    }
}

/// Writes to standard error, after all that the program has printed.
pub fn report(text: fmt::Arguments) {
    struct StandardError;

    impl Write for StandardError {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            // SAFETY: the stream is the C library's, and the length is the text's.
            unsafe { libc::fwrite(text.as_ptr().cast(), 1, text.len(), apus_standard_stream(2)) };
            Ok(())
        }
    }

    flush();
    // The writer never fails.
    let _ = StandardError.write_fmt(text);
}

/// Ends the process with the signal of an illegal instruction, as swiftc's programs do.
pub fn die() -> ! {
    flush();
    // SAFETY: neither takes an address.
    unsafe {
        libc::raise(libc::SIGILL);
        libc::abort()
    }
}

/// Bytes that are shown as UTF-8.
pub struct Text<'a>(pub &'a [u8]);

impl Text<'_> {
    /// # Safety
    /// `text` is a C string that outlives the result.
    pub unsafe fn from_c(text: *const c_char) -> Self {
        Text(CStr::from_ptr(text).to_bytes())
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.utf8_chunks().try_for_each(|chunk| {
            f.write_str(chunk.valid())?;
            f.write_str(if chunk.invalid().is_empty() { "" } else { "\u{FFFD}" })
        })
    }
}
