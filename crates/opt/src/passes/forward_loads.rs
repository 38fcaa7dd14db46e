//! Replaces a load by an earlier load of the same address, or by the trivial value that was stored there.
//!
//! ```text
//! %a = load_borrow %p
//! call @pure                =>    %b is %a
//! %b = load_borrow %p
//! ```
//!
//! A stored reference is not forwarded: to use it after the store would take a copy.

use apus_sil::{Block, Function, LoadKind, Op, Replacements, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::calls::steps_from;
use crate::analysis::effects::Memory;
use crate::analysis::flow::ControlFlow;
use crate::ownership::Scope;

/// How many steps are searched for a write between two accesses. The back end finds the distant pairs.
const MOST_STEPS: usize = 150;

/// A block, and the index of an instruction in it.
type Position = (Block, usize);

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
                && stays(
                    function,
                    &flow,
                    memory.get_or_insert_with(|| scope.memory(function)),
                    address,
                    start,
                    (block, index),
                )
            {
                replacements.insert(inst.results[0], known);
            }
            earlier.push(((block, index), content));
        }
    }
    function.replace_uses(&replacements);
    !replacements.is_empty()
}

/// Whether nothing writes `address` on any path from `start`, which dominates `end`, to `end`.
fn stays(
    function: &Function,
    flow: &ControlFlow,
    memory: &Memory<'_>,
    address: Value,
    start: Position,
    end: Position,
) -> bool {
    let mut budget = MOST_STEPS;
    let mut seen = FxHashSet::default();
    let mut pending = vec![end];
    while let Some((block, limit)) = pending.pop() {
        let first = if block == start.0 { start.1 + 1 } else { 0 };
        for step in steps_from(function, block, first).take(limit - first) {
            budget -= 1;
            if budget == 0 || memory.may_write(step, address) {
                return false;
            }
        }
        if block != start.0 {
            let unseen = flow.predecessors[block].iter().filter(|&&from| seen.insert(from));
            pending.extend(unseen.map(|&from| (from, usize::MAX)));
        }
    }
    true
}
