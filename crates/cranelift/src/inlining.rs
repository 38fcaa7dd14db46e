//! Chooses the calls that are replaced by their callee's body.

use apus_lir::{Block, Body, FunctionId, Inline, Module, Terminator};
use cranelift_entity::EntitySet;

use crate::Options;

/// In statements. Straight code of this size compiles as quickly as a call does, and then needs no function.
const LARGEST_FREE: usize = 6;

pub(crate) struct Inlining {
    candidates: EntitySet<FunctionId>,
}

pub(crate) fn is_free(body: &Body) -> bool {
    let entry = &body.blocks[Block::ENTRY];
    entry.statements.len() <= LARGEST_FREE && matches!(entry.terminator, Some(Terminator::Return(_)))
}

impl Inlining {
    /// A function that has locations keeps its frame, for backtraces and debuggers.
    pub fn new(module: &Module, options: Options) -> Self {
        let mut candidates = EntitySet::new();
        for (id, function) in module.functions() {
            let is_wanted = |body: &Body| match function.attributes.inline {
                Inline::Always => true,
                Inline::WhenOptimizing if options.optimizes => true,
                Inline::WhenOptimizing | Inline::Default => is_free(body),
                Inline::Never => false,
            };
            if function.body.as_ref().is_some_and(|body| body.location.is_none() && is_wanted(body)) {
                candidates.insert(id);
            }
        }
        Inlining { candidates }
    }

    pub fn is_candidate(&self, function: FunctionId) -> bool {
        self.candidates.contains(function)
    }
}
