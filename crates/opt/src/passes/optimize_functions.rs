//! Optimizes each function after its callees: inlines calls, then repeats the rewrites until nothing changes.
//!
//! The rewrites work on the relaxed function, so their copies and destroys are placed afresh afterwards.

use apus_sil::{Function, Module};
use apus_source::activity;

use super::inline::{self, Inliner};
use super::{REWRITES, empty_before_update};
use crate::Context;
use crate::analysis::frequency::CallGraph;
use crate::ownership::{Scope, relax, restore};
use crate::parallel::for_each_function;
use crate::transform::remove_dead_values;

/// Changes a relaxed function, and tells whether it did.
pub type Rewrite = fn(&mut Function, &Scope<'_>) -> bool;

/// Rewrites turn calls of closures and methods into calls that can be inlined. This is how many times over.
const MOST_INLINING_ROUNDS: usize = 5;
/// Each round finds less, and nearly all functions need three at most.
const MOST_REWRITE_ROUNDS: usize = 8;
/// In instructions. A larger function is generated code, on which the rewrites would take seconds.
const LARGEST_FUNCTION: usize = 100_000;

/// Leaves the calls that `empty-before-update` looks for, so that it sees them once their callers are inlined.
pub fn run_first(module: &mut Module, context: &Context<'_>) {
    optimize(module, context, empty_before_update::looks_for);
}

pub fn run(module: &mut Module, context: &Context<'_>) {
    optimize(module, context, |_, _| false);
}

fn optimize(module: &mut Module, context: &Context<'_>, stays_called: fn(&Function, &Scope<'_>) -> bool) {
    let rewrites: Vec<_> = REWRITES.iter().filter_map(|pass| pass.as_rewrite(context)).collect();
    let graph = CallGraph::new(module);
    for_each_function(module, context, &graph.waves, &|id, function, scope, costs| {
        if function.blocks.values().map(|block| block.insts.len()).sum::<usize>() > LARGEST_FUNCTION {
            return None;
        }
        // The fetch and the store are closest together before anything is inlined between them.
        if empty_before_update::may_apply(function, scope) {
            improve(function, &rewrites, scope);
        }
        let inliner = Inliner::new(&graph, costs, scope.context);
        for round in 0..MOST_INLINING_ROUNDS {
            if !inliner.run(id, function, scope) && round > 0 {
                break;
            }
            improve(function, &rewrites, scope);
        }
        inline::cost_as_callee(id, function).filter(|_| !stays_called(function, scope))
    });
}

/// Runs one rewrite and no inlining.
pub fn run_alone(rewrite: Rewrite, module: &mut Module, context: &Context<'_>) {
    let waves = CallGraph::new(module).waves;
    for_each_function::<()>(module, context, &waves, &|_, function, scope, _| {
        improve(function, &[(scope.context.pass, rewrite)], scope);
        None
    });
}

fn improve(function: &mut Function, rewrites: &[(&'static str, Rewrite)], scope: &Scope<'_>) {
    if !scope.context.may_rewrite(&function.name) {
        return;
    }
    relax(function, scope);
    // The number of rewrites in a row that have found nothing to do.
    let mut idle = 0;
    for (name, rewrite) in rewrites.iter().cycle().take(rewrites.len() * MOST_REWRITE_ROUNDS) {
        let _note = activity::stage(name);
        if rewrite(function, scope) {
            remove_dead_values(function, scope.facts);
            idle = 0;
        } else {
            idle += 1;
        }
        if idle == rewrites.len() {
            break;
        }
    }
    restore(function, scope);
    function.compact();
}
