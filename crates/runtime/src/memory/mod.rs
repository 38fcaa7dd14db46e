//! Allocating, counting and destroying objects.

pub mod heap;
pub mod leaks;
pub mod objects;
mod runs;
mod spares;
pub mod system;
pub mod weak;
