//! Swift source text to a syntax tree. Knows nothing of what names refer to.
//!
//! The parser evaluates `#if`, unescapes literals and expands shorthands, so that later stages see one
//! spelling of each construct. Operators need the declarations of every file, so binary expressions come
//! out flat, and `fold_operators` gives them their shape once an `OperatorTable` exists.

mod tree;
mod walk;

pub use tree::*;
pub use walk::Node;
