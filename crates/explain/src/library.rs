//! The costs that a call leads to in code that the user did not write.

use std::collections::VecDeque;

use apus_lower::Site;
use apus_sil::{Callee, FunctionId};
use cranelift_entity::SecondaryMap;

use crate::findings::Step;
use crate::{Build, Cost};

type Nearest<'a> = [Option<&'a Site>; Cost::ALL.len()];

pub(crate) struct Reach<'a, 'b> {
    build: &'b Build<'a>,
    /// For each function and cost, the nearest site that charges it to the function's caller.
    nearest: SecondaryMap<FunctionId, Nearest<'a>>,
}

impl<'a, 'b> Reach<'a, 'b> {
    pub fn new(build: &'b Build<'a>) -> Self {
        let mut reach = Reach { build, nearest: SecondaryMap::new() };
        let mut callers: SecondaryMap<FunctionId, Vec<FunctionId>> = SecondaryMap::new();
        let (mut typed, mut untyped) = (VecDeque::new(), VecDeque::new());
        for site in build.sites.iter().filter(|site| site.row.is_none()) {
            let step = build.step(site);
            reach.callees(step).into_iter().for_each(|callee| callers[callee].push(site.function));
            // A call of the runtime says less about what it is for, so any other site explains a cost better.
            let pending =
                if matches!(step.callee, Some(Callee::External(_))) { &mut untyped } else { &mut typed };
            pending.extend(site.costs.iter().map(|&cost| (site.function, cost, site)));
        }
        for mut pending in [typed, untyped] {
            while let Some((function, cost, site)) = pending.pop_front() {
                if reach.nearest[function][cost as usize].is_none() {
                    reach.nearest[function][cost as usize] = Some(site);
                    pending.extend(callers[function].iter().map(|&caller| (caller, cost, site)));
                }
            }
        }
        reach
    }

    pub fn within(&self, call: Step<'_>, cost: Cost) -> Option<&'a Site> {
        self.callees(call).into_iter().find_map(|callee| self.nearest[callee][cost as usize])
    }

    /// Leaves out those that only report a failure.
    fn callees(&self, call: Step<'_>) -> Vec<FunctionId> {
        let Build { module, program, .. } = *self.build;
        let mut callees = match call.callee {
            Some(&Callee::Function(id)) => vec![id],
            Some(&Callee::Table(slot)) => module.slots[slot].entries.values().copied().collect(),
            _ => Vec::new(),
        };
        callees.retain(|&id| {
            module.functions[id].as_ref().is_some_and(|it| !program.is_uninhabited(it.signature.result))
        });
        callees
    }
}
