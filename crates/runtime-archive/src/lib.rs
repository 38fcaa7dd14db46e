//! The runtime as a static library, embedded in apus so that an installed compiler is one file.
//!
//! Where apus's own linker does not serve, the command is `cc program.o libapus_runtime.a` and then [`LINK_FLAGS`].

/// The bytes of `libapus_runtime.a`.
pub static ARCHIVE: &[u8] = include_bytes!(env!("APUS_RUNTIME_ARCHIVE"));

/// Generated code is position-dependent, and what it does not use of the runtime is dropped.
pub const LINK_FLAGS: &[&str] = &["-no-pie", "-Wl,--gc-sections", "-Wl,--as-needed", "-lm"];
