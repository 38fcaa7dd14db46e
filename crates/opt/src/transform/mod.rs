//! Rewrites of one function that both required and optional passes use.

pub mod casts;
pub mod constants;
mod dead_values;
mod inline;
mod rebuilt;
pub mod ssa;

use apus_sil::{Function, TypeFacts};

pub use dead_values::{remove_dead_values, remove_dead_values_despite};
pub use inline::{CallSite, inline_calls};

/// Folds constants and the branches on them, merges blocks, and removes dead values. Renumbers everything.
pub fn simplify(function: &mut Function, facts: &TypeFacts<'_>) {
    *function = inline_calls(function, facts, &mut |_| None::<&Function>);
}
