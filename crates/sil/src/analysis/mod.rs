//! Facts about the control flow of one function, about C functions, and about a program's threads.

mod dominators;
mod externals;
mod loops;
mod threads;

pub use dominators::Dominators;
pub use externals::{is_pure_maths, may_synchronize};
pub use loops::{Loops, blocks_that_can_exit};
pub use threads::may_start_threads;
