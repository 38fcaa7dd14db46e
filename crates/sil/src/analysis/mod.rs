//! Facts about the control flow of one function.

mod dominators;

pub use dominators::Dominators;
