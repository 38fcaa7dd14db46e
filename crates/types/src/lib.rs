//! What the stages after checking share: declarations, types, generic signatures and the typed tree.
//!
//! This crate knows nothing of syntax. Later stages see the program through [`Program`], whose
//! queries the checker answers on demand, so a library declaration costs nothing until it is reached.

mod decl;
mod describe;
mod generics;
mod interner;
pub mod limits;
mod program;
mod queries;
mod serialize;
pub mod tree;
mod ty;
pub mod walk;

pub use decl::*;
pub use generics::*;
pub use program::*;
pub use ty::*;
