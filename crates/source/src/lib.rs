//! Files, spans, interned names and diagnostics. Knows nothing of Swift's grammar.

mod diagnostic;
mod file;
mod numbering;
mod render;
mod span;

pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use file::{LineColumn, SourceFile, SourceMap};
pub use numbering::{NumberTable, Numbered};
pub use span::{FileId, Span};

/// An interned string: `Copy`, compared by address, ordered by text. Make one with `Name::from`.
pub type Name = ustr::Ustr;
