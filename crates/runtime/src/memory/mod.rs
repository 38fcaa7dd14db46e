//! Allocating, counting and destroying objects.

pub mod heap;
pub mod leaks;
pub mod objects;
pub mod system;
pub mod weak;
