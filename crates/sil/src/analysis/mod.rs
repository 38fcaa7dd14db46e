//! Facts about the control flow of one function.

mod dominators;
mod loops;

pub use dominators::Dominators;
pub use loops::{Loops, blocks_that_can_exit};
