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
        let mut pending = VecDeque::new();
        for site in build.sites.iter().filter(|site| site.row.is_none()) {
            reach
                .callees(build.step(site))
                .into_iter()
                .for_each(|callee| callers[callee].push(site.function));
            pending.extend(site.costs.iter().map(|&cost| (site.function, cost, site)));
        }
        while let Some((function, cost, site)) = pending.pop_front() {
            if reach.nearest[function][cost as usize].is_none() {
                reach.nearest[function][cost as usize] = Some(site);
                pending.extend(callers[function].iter().map(|&caller| (caller, cost, site)));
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
