//! The optional passes, in the order in which they run.

mod devirtualize;
mod empty_before_update;
mod own_arguments;

mod exclusivity;
mod fold_globals;
mod fold_values;
mod forward_loads;
mod initialize_globals;
mod inline;
mod linger_on_actors;
mod localize_globals;
mod move_out;
mod narrow_loads;
mod optimize_functions;
mod promote_slots;
mod promote_to_stack;
mod simplify_blocks;
mod specialize_closures;
mod thread_jumps;
mod unroll_recursion;

use crate::pipeline::Pass;
use crate::required::remove_unreached;
use crate::transform;
pub use optimize_functions::{Rewrite, run_alone};

const OPTIMIZE_FUNCTIONS: Pass = Pass::module("optimize-functions", optimize_functions::run);
const REMOVE_UNREACHED: Pass = Pass::module("remove-unreached", remove_unreached::run);
const FOLD_GLOBALS: Pass = Pass::module("fold-globals", fold_globals::run).needs_closed_world();
const EXCLUSIVITY: Pass = Pass::module("exclusivity", exclusivity::run);
const OWN_ARGUMENTS: Pass = Pass::module("own-arguments", own_arguments::run)
    .needs_closed_world()
    .after("promote-to-stack", "an object that is given away cannot be on the stack");
const PROMOTE_TO_STACK: Pass = Pass::module("promote-to-stack", promote_to_stack::run)
    .needs_closed_world()
    .after("optimize-functions", "an object escapes into its initializer until that is inlined");

const SPECIALIZE_CLOSURES: Pass = Pass::module("specialize-closures", specialize_closures::run)
    .after("optimize-functions", "most functions that take a closure are better inlined");

pub const OPTIONAL: &[Pass] = &[
    FOLD_GLOBALS,
    Pass::function("simplify", |function, _, context| transform::simplify(function, &context.facts)),
    EXCLUSIVITY,
    Pass::module("optimize-functions", optimize_functions::run_first),
    REMOVE_UNREACHED,
    FOLD_GLOBALS,
    EXCLUSIVITY,
    Pass::module("initialize-globals", initialize_globals::run).needs_closed_world(),
    Pass::module("localize-globals", localize_globals::run).needs_closed_world(),
    PROMOTE_TO_STACK,
    SPECIALIZE_CLOSURES,
    OWN_ARGUMENTS,
    OPTIMIZE_FUNCTIONS,
    REMOVE_UNREACHED,
    EXCLUSIVITY,
    PROMOTE_TO_STACK,
    SPECIALIZE_CLOSURES,
    OWN_ARGUMENTS,
    Pass::module("unroll-recursion", unroll_recursion::run),
    OPTIMIZE_FUNCTIONS,
    Pass::module("linger-on-actors", linger_on_actors::run)
        .after("optimize-functions", "the steps of a loop are calls until they are inlined"),
];

/// What `optimize-functions` repeats on each function.
pub const REWRITES: &[Pass] = &[
    Pass::rewrite("promote-slots", promote_slots::run),
    Pass::rewrite("fold-values", fold_values::run),
    Pass::rewrite("simplify-blocks", simplify_blocks::run),
    Pass::rewrite("thread-jumps", thread_jumps::run),
    Pass::rewrite("devirtualize", devirtualize::run),
    Pass::rewrite("narrow-loads", narrow_loads::run),
    Pass::rewrite("forward-loads", forward_loads::run),
    Pass::rewrite("empty-before-update", empty_before_update::run),
    Pass::rewrite("move-out", move_out::run),
];
