//! The optional passes, in the order in which they run.

use crate::pipeline::Pass;
use crate::transform;

pub const OPTIONAL: &[Pass] =
    &[Pass::function("simplify", |function, _, context| transform::simplify(function, &context.facts))];
