//! Swift packages, as SwiftPM describes them.
//!
//! ```text
//! Package.swift -> evaluate -> Manifest -> resolve (git, pins) -> graph (sources, resources) -> Compiler
//! ```
//!
//! A manifest is a program: it is compiled against the library's PackageDescription, kept, and run on every build.
//! Only the dependencies that the goal needs are resolved, so a package's plugins and benchmarks cost nothing. Each
//! executable is one compilation of all the modules that it uses; a library alone is checked.
//!
//! Everything is written under `.build/apus`, by one process at a time, and put in place by renaming.

mod evaluate;
mod files;
mod git;
mod graph;
mod init;
mod manifest;
mod pins;
mod resolve;
mod resources;
mod sources;
mod store;
mod workspace;

use apus_driver::Failure;

pub use init::{Template, create_package};
pub use manifest::Configuration;
pub use store::Host;
pub use store::remove_products;
pub use workspace::{Request, Workspace, find_root};

type Outcome<T> = Result<T, Failure>;

fn problem<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Failure::Package(message.into()))
}
