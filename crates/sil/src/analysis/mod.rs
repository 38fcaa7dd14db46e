//! Facts about the control flow of one function, about C functions, and about a program's threads.

mod confinement;
mod dominators;
mod externals;
mod loops;
mod shapes;
mod threads;

pub use confinement::Confinement;
pub use dominators::Dominators;
pub use externals::{is_pure_maths, may_synchronize};
pub use loops::{Loops, blocks_that_can_exit};
pub use shapes::Shape;
pub use threads::may_start_threads;
