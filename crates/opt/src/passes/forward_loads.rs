//! Replaces a load by an earlier load of the same address, or by the trivial value that was stored there.
//!
//! ```text
//! %a = load_borrow %p
//! call @pure                =>    %b is %a
//! %b = load_borrow %p
//! ```
//!
//! A stored reference is not forwarded: to use it after the store would take a copy.

use apus_sil::{Function, LoadKind, Op, Replacements, Value};
use rustc_hash::FxHashMap;

use crate::analysis::flow::{ControlFlow, Position};
use crate::ownership::Scope;

/// How many steps are searched for a write between two accesses. The back end finds the distant pairs.
const MOST_STEPS: usize = 150;

pub fn run(function: &mut Function, scope: &Scope<'_>) -> bool {
    let flow = ControlFlow::new(function);
    let dominators = flow.dominators();
    let mut memory = None;
    let mut accesses: FxHashMap<Value, Vec<(Position, Option<Value>)>> = FxHashMap::default();
    let mut replacements = Replacements::default();
    for block in dominators.preorder() {
        for (index, inst) in function.blocks[block].insts.iter().enumerate() {
            let (address, content) = match inst.op {
                Op::Load(LoadKind::Borrow) => (inst.operands[0], Some(inst.results[0])),
                Op::Store => (
                    inst.operands[1],
                    Some(inst.operands[0]).filter(|&value| !scope.is_counted(function, value)),
                ),
                _ => continue,
            };
            let earlier = accesses.entry(address).or_default();
            while earlier.pop_if(|((home, _), _)| !dominators.dominates(*home, block)).is_some() {}
            if inst.op != Op::Store
                && let Some(&(start, Some(known))) = earlier.last()
                && let Some(steps) = flow.between(function, start, (block, index), MOST_STEPS)
                && let memory = memory.get_or_insert_with(|| scope.memory(function))
                && !steps.iter().any(|&(_, step)| memory.may_write(step, address))
            {
                replacements.insert(inst.results[0], known);
            }
            earlier.push(((block, index), content));
        }
    }
    function.replace_uses(&replacements);
    !replacements.is_empty()
}
