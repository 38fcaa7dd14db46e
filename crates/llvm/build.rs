//! Records where the Rust toolchain is, since it holds the LLVM that apus prefers.

use std::env;
use std::process::Command;

fn main() {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let output = Command::new(rustc).args(["--print", "sysroot"]).output();
    let sysroot = output.map(|output| output.stdout).unwrap_or_default();
    println!("cargo::rustc-env=APUS_RUST_SYSROOT={}", String::from_utf8_lossy(&sysroot).trim());
    println!("cargo::rerun-if-changed=build.rs");
}
