//! The passes that run at every level.

pub mod remove_unreached;
pub mod specialize;
pub mod split_coroutines;
