//! Which calls may suspend.
//!
//! SIL does not mark async functions. Those that can reach the runtime's one way to suspend become state machines,
//! and the others stay plain functions.

use apus_lir as lir;
use apus_sil::{self as sil, Callee, Op, TerminatorKind};
use apus_types::Type;
use rustc_hash::{FxHashMap, FxHashSet};

const UNWIND: &str = "apus_task_unwind";

#[derive(Default)]
pub(crate) struct Suspension {
    /// `Callee::Value` stands for every async function value.
    callees: FxHashSet<Callee>,
}

impl Suspension {
    pub fn new(module: &sil::Module) -> Suspension {
        let unwind = Callee::External(UNWIND.into());
        if !module.live_functions().any(|(_, function)| calls(function).any(|(callee, _)| *callee == unwind))
        {
            return Suspension::default();
        }
        let mut callers: FxHashMap<Callee, Vec<Callee>> = FxHashMap::default();
        for (id, function) in module.live_functions() {
            for (callee, operands) in calls(function) {
                if *callee != Callee::Value
                    || operands.last().is_some_and(|&value| is_async(function.type_of(value)))
                {
                    callers.entry(callee.clone()).or_default().push(Callee::Function(id));
                }
            }
        }
        for (id, slot) in &module.slots {
            for &entry in slot.entries.values() {
                callers.entry(Callee::Function(entry)).or_default().push(Callee::Table(id));
            }
        }
        let (mut callees, mut pending) = (FxHashSet::default(), vec![unwind, Callee::Value]);
        while let Some(callee) = pending.pop() {
            pending.extend(callers.remove(&callee).unwrap_or_default());
            callees.insert(callee);
        }
        Suspension { callees }
    }

    pub fn is_possible(&self) -> bool {
        !self.callees.is_empty()
    }

    /// For a function value, whose type is `ty`.
    pub fn of_value(&self, ty: Type) -> bool {
        self.is_possible() && is_async(ty)
    }

    pub fn of(&self, callee: &Callee) -> bool {
        self.callees.contains(callee)
    }
}

/// `signature`, for a call that `suspends` or one that does not.
pub(crate) fn with_suspension(mut signature: lir::Signature, suspends: bool) -> lir::Signature {
    if suspends {
        signature.convention = lir::Convention::Suspending;
        signature.results.iter_mut().for_each(|result| result.non_null = false);
    }
    signature
}

fn is_async(ty: Type) -> bool {
    ty.as_function().is_some_and(|function| function.is_async)
}

fn calls(function: &sil::Function) -> impl Iterator<Item = (&Callee, &sil::Values)> {
    function.reverse_postorder().into_iter().map(|block| &function.blocks[block]).flat_map(|block| {
        let plain = block.insts.iter().filter_map(|inst| match &inst.op {
            Op::Call(callee) => Some((callee, &inst.operands)),
            _ => None,
        });
        plain.chain(match &block.terminator.kind {
            TerminatorKind::TryCall(callee) => Some((callee, &block.terminator.operands)),
            _ => None,
        })
    })
}
