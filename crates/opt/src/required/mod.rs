//! The passes that run at every level.

mod reach;
pub mod remove_unreached;
pub mod specialize;
pub mod split_coroutines;
mod type_flow;
