//! Inlines a small recursive function into itself once, which halves its calls. Above all it spares the calls
//! that only find the base case, which in a tree are the majority.

use apus_sil::{Callee, Function, FunctionId, Module};
use apus_source::activity;
use apus_types::Inline;

use crate::analysis::calls::steps;
use crate::transform::inline_calls;
use crate::{Context, Level};

/// The most instructions that a function may grow by.
const MOST_GROWTH: usize = 300;

pub fn run(module: &mut Module, context: &Context<'_>) {
    if context.options.level == Level::Size {
        return;
    }
    for (id, function) in module.functions.iter_mut() {
        let Some(function) = function.as_mut().filter(|function| is_worthwhile(id, function)) else {
            continue;
        };
        if context.may_rewrite(&function.name) {
            let _note = activity::function(&function.name);
            let original = &*function;
            let is_own = |callee: &Callee| *callee == Callee::Function(id);
            *function = inline_calls(original, &context.facts, &mut |site| {
                (site.depth == 0 && is_own(site.callee)).then_some(original)
            });
        }
    }
}

/// A single recursive call is a loop or a walk down one path, which gains little.
fn is_worthwhile(id: FunctionId, function: &Function) -> bool {
    let calls = steps(function)
        .filter(|step| step.as_call().is_some_and(|(callee, _)| *callee == Callee::Function(id)))
        .count();
    calls > 1
        && calls * function.size() <= MOST_GROWTH
        && function.inline != Inline::Never
        && function.signature.yields.is_none()
}
