//! What the compiler prints about its own work, such as dumps and times.

/// As `eprintln!`, but a reader that has seen enough, as `head` does, is no reason to panic.
#[macro_export]
macro_rules! trace {
    ($($argument:tt)*) => {{
        use std::io::Write as _;
        writeln!(std::io::stderr(), $($argument)*).ok();
    }};
}
