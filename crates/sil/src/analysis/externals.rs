//! What is known of C functions by their names.

/// The functions of libm, also with the suffix `f`, whose only effect is on `errno`. As under swiftc, a
/// program cannot count on that effect.
const PURE_MATHS: [&str; 22] = [
    "acos", "asin", "atan", "atan2", "cbrt", "ceil", "cos", "cosh", "exp", "exp2", "floor", "fmod", "hypot",
    "log", "log10", "log2", "pow", "sin", "sinh", "sqrt", "tan", "tanh",
];

pub fn is_pure_maths(name: &str) -> bool {
    PURE_MATHS.contains(&name.strip_suffix('f').unwrap_or(name))
}

/// Whether it is an entry point of the runtime's executor.
pub(super) fn runs_tasks(name: &str) -> bool {
    name.starts_with("apus_task")
}

/// Whether the work of another thread may show once it has returned, or this thread's work show there.
pub fn may_synchronize(name: &str) -> bool {
    let only_touches_arguments =
        matches!(name, "memchr" | "memcmp" | "memcpy" | "memmove" | "memset" | "strlen");
    runs_tasks(name) || !(name.starts_with("apus_") || is_pure_maths(name) || only_touches_arguments)
}
