//! Chooses the calls that are replaced by their callee's body.

use apus_lir::{FunctionId, Inline, Module};
use cranelift_entity::EntitySet;

use crate::Options;

pub(crate) struct Inlining {
    candidates: EntitySet<FunctionId>,
}

impl Inlining {
    pub fn new(module: &Module, options: Options) -> Self {
        let mut candidates = EntitySet::new();
        for (id, function) in module.functions().filter(|(_, function)| function.body.is_some()) {
            let is_wanted = match function.attributes.inline {
                Inline::Always => true,
                Inline::WhenOptimizing => options.optimizes,
                Inline::Default | Inline::Never => false,
            };
            if is_wanted {
                candidates.insert(id);
            }
        }
        Inlining { candidates }
    }

    pub fn is_candidate(&self, function: FunctionId) -> bool {
        self.candidates.contains(function)
    }
}
