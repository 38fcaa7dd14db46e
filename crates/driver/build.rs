//! Has Cargo embed the library again when a file is added to it or removed.

fn main() {
    println!("cargo::rerun-if-changed=../../library");
}
