//! Follows the set of live owned values forwards through the blocks.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;

use super::{Checked, Verifier, at, require};
use crate::analysis::blocks_that_can_exit;
use crate::{Block, Inst, Op, Ownership, TerminatorKind, Value, Values};

type Live = FxHashSet<Value>;

/// The owned values that must be alive wherever a value is used: itself, or what it is a view of.
type Owners = SecondaryMap<Value, Values>;

impl Verifier<'_> {
    pub(super) fn check_lifetimes(&self) -> Checked {
        // Elsewhere values may be left alive.
        let exiting = blocks_that_can_exit(self.function, &self.order, &self.predecessors);
        let mut owners = Owners::new();
        let mut live_in: SecondaryMap<Block, Option<Live>> = SecondaryMap::new();
        let mut visited = EntitySet::new();
        for &block in &self.order {
            visited.insert(block);
            let data = &self.function.blocks[block];
            // Only a loop header is compared with again.
            let is_header =
                self.predecessors[block].iter().any(|&from| from == block || !visited.contains(from));
            let mut live =
                if is_header { live_in[block].clone() } else { live_in[block].take() }.unwrap_or_default();
            self.define(&data.params, &mut live, &mut owners);
            for (index, inst) in data.insts.iter().enumerate() {
                let consumes = |operand| inst.consumes(operand, self.function, self.callees);
                self.use_values(&inst.operands, consumes, &mut live, &owners).map_err(at(block, index))?;
                self.define(&inst.results, &mut live, &mut owners);
                self.define_views(inst, &mut owners);
            }
            let (terminator, here) = (&data.terminator, at(block, data.insts.len()));
            let consumes = |operand| terminator.consumes(operand, self.function, self.callees);
            self.use_values(&terminator.uses().collect::<Values>(), consumes, &mut live, &owners)
                .map_err(&here)?;
            if let (TerminatorKind::Return | TerminatorKind::Throw, Some(leaked)) =
                (&terminator.kind, live.iter().min())
            {
                return Err(here(format!("{leaked} is never consumed")));
            }
            for target in self.function.successors(block) {
                for (&param, &arg) in
                    self.function.blocks[target].params.iter().zip(terminator.targets[0].args.iter())
                {
                    if self.function.ownership(param) == Ownership::Borrowed && !self.is_exempt(param) {
                        let lent: Values = owners[arg]
                            .iter()
                            .copied()
                            .filter(|owner| !owners[param].contains(owner))
                            .collect();
                        owners[param].extend(lent);
                    }
                }
                let Some(known) = &mut live_in[target] else {
                    live_in[target] = Some(live.clone());
                    continue;
                };
                let disputed = match (exiting.contains(target), visited.contains(target)) {
                    (true, _) => known.symmetric_difference(&live).min().copied(),
                    (false, true) => known.difference(&live).min().copied(),
                    (false, false) => None,
                };
                if let Some(value) = disputed {
                    return Err(here(format!("{value} is consumed on only some of the paths to {target}")));
                }
                known.retain(|value| live.contains(value));
            }
        }
        Ok(())
    }

    fn define(&self, values: &[Value], live: &mut Live, owners: &mut Owners) {
        for &value in values.iter().filter(|&&value| self.facts.needs_consuming(self.function, value)) {
            live.insert(value);
            owners[value].push(value);
        }
    }

    fn define_views(&self, inst: &Inst, owners: &mut Owners) {
        if !inst.is_view(self.function) {
            return;
        }
        let lent =
            (0..inst.operands.len()).filter(|&index| !inst.consumes(index, self.function, self.callees));
        let mut sources: Values = lent.flat_map(|index| &owners[inst.operands[index]]).copied().collect();
        sources.sort_unstable();
        sources.dedup();
        for (index, &result) in inst.results.iter().enumerate() {
            let is_coroutine_token = matches!(inst.op, Op::BeginCall(_)) && index == 1;
            if is_coroutine_token || !self.is_exempt(result) {
                owners[result] = sources.clone();
            }
        }
    }

    fn is_exempt(&self, value: Value) -> bool {
        self.function.ownership(value) != Ownership::Address
            && self.facts.is_trivial(self.function.type_of(value))
    }

    /// What is consumed goes first, since the callee may destroy it while it still uses what it borrows.
    fn use_values(
        &self,
        values: &[Value],
        consumes: impl Fn(usize) -> bool,
        live: &mut Live,
        owners: &Owners,
    ) -> Checked<String> {
        let checked = || values.iter().enumerate().filter(|(_, value)| !self.is_exempt(**value));
        for (_, &value) in checked().filter(|(index, _)| consumes(*index)) {
            require(self.function.ownership(value) == Ownership::Owned, || {
                format!("{value} is consumed but not owned")
            })?;
            require(live.remove(&value), || format!("{value} is consumed twice"))?;
        }
        for (_, &value) in values.iter().enumerate().filter(|(index, _)| !consumes(*index)) {
            match owners[value].iter().find(|owner| !live.contains(owner)) {
                Some(&owner) if owner == value => {
                    return Err(format!("{value} is used after it is consumed"));
                }
                Some(owner) => {
                    return Err(format!("{value} is used after {owner}, which it is a view of, is consumed"));
                }
                None => {}
            }
        }
        Ok(())
    }
}
