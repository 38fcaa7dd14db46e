//! Seeded searches for faults in apus. They drive its executable, and know nothing of the compiler's crates.
//!
//! A [`Search`] makes a program from a seed and judges it. A [`Campaign`] tries many seeds, and shrinks what fails.

mod campaign;
mod differential;
mod generator;
mod mutation;
pub mod process;
mod shrink;

pub use campaign::{Campaign, Fault, Finding, Search};
pub use differential::Differential;
pub use mutation::Mutation;
