//! Ends the specialization of a program whose set of instances has no end.

use apus_sil::{Function, Instance, Symbol};
use apus_source::Diagnostic;
use apus_types::Type;
use rustc_hash::FxHashMap;

use super::Specializer;

/// How deeply a generic argument may nest, and how many types it may be written with. A type that doubles
/// at each call is shallow, yet soon too large to lay out or to name.
const DEPTH_LIMIT: u32 = 64;
const SIZE_LIMIT: u32 = 2_000;

/// How many instances one function may have. Recursion that branches gets here before it gets deep.
const COUNT_LIMIT: u32 = 10_000;

#[derive(Default)]
pub struct Budget {
    counts: FxHashMap<Symbol, u32>,
    is_spent: bool,
}

impl Specializer<'_> {
    /// `None`, with a diagnostic, if `instance` is one too many.
    pub(super) fn spend_budget(&mut self, instance: &Instance, generic: &Function) -> Option<()> {
        if self.budget.is_spent {
            return None;
        }
        let count = self.budget.counts.entry(instance.symbol).or_default();
        *count += 1;
        let mut size = 0;
        instance.args.iter().for_each(|&arg| measure(arg, &mut size));
        let problem = if *count > COUNT_LIMIT {
            format!("is used with more than {COUNT_LIMIT} lists of generic arguments")
        } else if size > SIZE_LIMIT || instance.args.iter().any(|arg| arg.depth() > DEPTH_LIMIT) {
            "is used with generic arguments that grow without end".to_owned()
        } else {
            return Some(());
        };
        self.budget.is_spent = true;
        let message =
            format!("`{}` {problem}; generic code that cannot be specialized is not supported", generic.name);
        let help =
            "pass an existential such as `any P` where the recursion wraps its argument in another type";
        self.fail(Diagnostic::error(generic.span, message).with_help(help));
        None
    }
}

/// Stops counting past the limit.
fn measure(ty: Type, size: &mut u32) {
    *size += 1;
    if *size <= SIZE_LIMIT && ty.depth() > 0 {
        ty.for_each_child(&mut |child| measure(child, size));
    }
}
