//! The report of `apus explain`: what each line costs, why, and what to change.
//!
//! `lower` notes each cost as it emits the code for it, and gives every instruction of the user's a row of
//! counters. [`Build::findings`] turns those sites into findings: `library` adds what the calls into the library
//! lead to, `reasons` words why each cost stays, and `advice` what would remove it. `render` writes a [`Report`]
//! as text, JSON or a page. This crate neither compiles nor runs anything; the driver does.

mod advice;
mod findings;
mod layouts;
mod library;
mod reasons;
mod removed;
mod render;
mod report;

pub use apus_layout::counters::{Cost, Row};

pub use advice::Hints;
pub use findings::{Build, read_rows, totals};
pub use layouts::TypeDrawing;
pub use render::{Appearance, Format};
pub use report::{Configuration, Count, Finding, Position, Report, SourceText, Totals, Variant};
