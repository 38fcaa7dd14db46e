//! The optional passes, in the order in which they run.

mod exclusivity;
mod fold_globals;
mod initialize_globals;
mod localize_globals;
mod promote_to_stack;

use crate::pipeline::Pass;
use crate::transform;

pub const OPTIONAL: &[Pass] = &[
    Pass::module("fold-globals", fold_globals::run),
    Pass::function("simplify", |function, _, context| transform::simplify(function, &context.facts)),
    Pass::module("exclusivity", exclusivity::run),
    Pass::module("initialize-globals", initialize_globals::run),
    Pass::module("localize-globals", localize_globals::run),
    Pass::module("promote-to-stack", promote_to_stack::run),
];
