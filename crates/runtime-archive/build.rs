//! Builds `apus-runtime` as an optimized static library, whatever the profile of apus itself.

use std::env;
use std::path::PathBuf;
use std::process::Command;

/// Flags and tools that were meant for the outer build, such as coverage, sanitizers and clippy.
const OUTER_SETTINGS: [&str; 4] =
    ["CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER", "CARGO_BUILD_BUILD_DIR"];

/// Link-time optimization leaves one small object file, with none of Rust's unwinding.
const PROFILE: [(&str, &str); 5] =
    [("PANIC", "abort"), ("LTO", "fat"), ("CODEGEN_UNITS", "1"), ("OPT_LEVEL", "3"), ("DEBUG", "false")];

fn main() {
    for input in ["build.rs", "../runtime/Cargo.toml", "../runtime/src", "../layout/src"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let variable = |name| env::var_os(name).unwrap_or_else(|| panic!("cargo sets {name}"));
    let folder = PathBuf::from(variable("OUT_DIR"));
    let target = variable("TARGET");

    let mut cargo = Command::new(variable("CARGO"));
    cargo.args(["rustc", "--release", "--manifest-path", "../runtime/Cargo.toml"]);
    cargo.args(["--crate-type", "staticlib", "--features", "standalone"]);
    cargo.arg("--target").arg(&target).arg("--target-dir").arg(&folder);
    cargo.envs(PROFILE.map(|(setting, value)| (format!("CARGO_PROFILE_RELEASE_{setting}"), value)));
    for name in OUTER_SETTINGS {
        cargo.env_remove(name);
    }
    let status = cargo.status().expect("cargo can be run");
    assert!(status.success(), "the runtime did not build");

    let archive = folder.join(target).join("release/libapus_runtime.a");
    println!("cargo::rustc-env=APUS_RUNTIME_ARCHIVE={}", archive.display());
}
