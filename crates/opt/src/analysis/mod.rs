//! Facts about the whole program that passes share.

pub mod calls;
pub mod effects;
pub mod escapes;
pub mod globals;
pub mod places;
