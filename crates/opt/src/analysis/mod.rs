//! Facts about the whole program that passes share.

pub mod calls;
pub mod closures;
pub mod definitions;
pub mod effects;
pub mod escapes;
pub mod flow;
pub mod frequency;
pub mod globals;
pub mod lifetimes;
pub mod places;
