//! Variables that each thread has for itself. Stable Rust has none without `std`, so they are defined in assembly.

use core::cell::Cell;

use apus_layout::THREAD_WORDS;

/// Defines a thread-local variable that starts as zero bytes, which must be a value of its type, and a function that
/// gives this thread's copy. Generated code can import it by its symbol.
macro_rules! per_thread {
    ($(#[$attribute:meta])* $visibility:vis fn $name:ident() -> $ty:ty = $symbol:literal) => {
        core::arch::global_asm!(
            concat!(".pushsection .tbss.", $symbol, ",\"awT\",@nobits"),
            concat!(".globl ", $symbol),
            concat!(".type ", $symbol, ",@tls_object"),
            ".balign 8",
            concat!($symbol, ": .zero {size}"),
            ".popsection",
            size = const size_of::<$ty>(),
        );

        $(#[$attribute])*
        #[inline(always)]
        $visibility fn $name() -> &'static $ty {
            let address: *const $ty;
            // SAFETY: the runtime is linked into executables, where the variable lies at a fixed distance from the
            // thread pointer. Its type is not `Sync`, so the reference stays on the thread, which it cannot outlive.
            unsafe {
                core::arch::asm!(
                    "mov {address}, fs:0",
                    concat!("lea {address}, [{address} + ", $symbol, "@tpoff]"),
                    address = out(reg) address,
                    options(pure, nomem, nostack, preserves_flags),
                );
                &*address
            }
        }
    };
}
pub(crate) use per_thread;

per_thread! {
    /// What `Builtin.threadWords` points at.
    pub fn library_words() -> [Cell<*mut u8>; THREAD_WORDS] = "apus_thread_words"
}
