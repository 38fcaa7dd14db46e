//! Files, spans, interned names and diagnostics. Knows nothing of Swift's grammar.

pub mod activity;
mod diagnostic;
mod file;
mod name;
mod numbering;
mod render;
mod span;
mod trace;

pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use file::{LineColumn, SourceFile, SourceMap};
pub use name::Name;
pub use numbering::{NumberTable, Numbered};
pub use span::{FileId, Span};
