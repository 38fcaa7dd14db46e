//! Finds the code of a huge program that is not worth optimizing, mostly because it runs only once.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::outline::size_of_block;
use crate::{Block, Body, Callee, FunctionId, Instruction, Symbol, ValueKind};

/// As `outline` counts size: how much such code a program may have and still be optimized throughout.
const MOST_WITHOUT_LOOPS: usize = 12_000;
/// Any one loop may be where the time goes, so it takes far more of these.
const MOST_WITH_LOOPS: usize = 150_000;
/// Only a loop keeps a function this large from being cut into pieces.
const LARGEST_OPTIMIZED: usize = 150_000;
/// What such code calls in a loop, or makes a value of, may run often. Only generated code has more of those.
const MOST_REPEATABLE: usize = 1000;

/// `has_one_user` tells whether a function is named by one other function, and by no data.
pub(crate) fn not_worth_optimizing<'m>(
    entries: Vec<FunctionId>,
    all: &[FunctionId],
    body_of: &dyn Fn(FunctionId) -> Option<&'m Body>,
    has_one_user: &dyn Fn(FunctionId) -> bool,
) -> EntitySet<FunctionId> {
    let size_of =
        |id: FunctionId| body_of(id).map_or(0, |body| body.blocks.values().map(size_of_block).sum());
    // By how deeply their loops nest. Those with deeper ones are left out.
    let mut groups = [MOST_WITHOUT_LOOPS, MOST_WITH_LOOPS].map(|most| (Vec::new(), most));
    let mut seen = EntitySet::new();
    seen.extend(entries.iter().copied());
    let (mut pending, mut repeatable) = (entries, Vec::new());
    let mut chosen = EntitySet::new();
    while let Some(id) = pending.pop() {
        if let Some(body) = body_of(id) {
            let (uses, deepest) = functions_in(body);
            let known = pending.len() + repeatable.len();
            for (used, is_repeatable) in uses {
                if has_one_user(used) && seen.insert(used) {
                    if is_repeatable { &mut repeatable } else { &mut pending }.push(used);
                }
            }
            if pending.len() + repeatable.len() - known > MOST_REPEATABLE {
                chosen.insert(id);
            }
            groups.get_mut(deepest).into_iter().for_each(|(functions, _)| functions.push(id));
        }
        if pending.is_empty() && repeatable.len() > MOST_REPEATABLE {
            pending.append(&mut repeatable);
        }
    }
    let is_large =
        |(functions, most): &(Vec<_>, usize)| functions.iter().copied().map(size_of).sum::<usize>() > *most;
    chosen.extend(groups.into_iter().filter(is_large).flat_map(|(functions, _)| functions));
    chosen.extend(all.iter().copied().filter(|&id| size_of(id) > LARGEST_OPTIMIZED));
    chosen
}

/// The functions that it names, each with whether it may run repeatedly, those first. And how deeply its loops nest.
fn functions_in(body: &Body) -> (Vec<(FunctionId, bool)>, usize) {
    let values = body.values.values().filter_map(|&(_, kind)| match kind {
        ValueKind::Address(Symbol::Function(id)) => Some((id, true)),
        _ => None,
    });
    let (mut uses, mut deepest): (Vec<_>, _) = (values.collect(), 0);
    for (block, depth) in loop_depths(body) {
        deepest = deepest.max(depth);
        uses.extend(body.blocks[block].statements.iter().filter_map(
            |statement| match statement.instruction {
                Instruction::Call { callee: Callee::Direct(callee), .. } => Some((callee, depth > 0)),
                _ => None,
            },
        ));
    }
    uses.sort_by_key(|&(_, is_repeatable)| !is_repeatable);
    (uses, deepest)
}

/// The reachable blocks, each with no less than the number of loops around it.
fn loop_depths(body: &Body) -> impl Iterator<Item = (Block, usize)> {
    let order = body.reachable_blocks();
    let mut last_jumps: SecondaryMap<Block, Option<usize>> = SecondaryMap::new();
    for (rank, &block) in order.iter().enumerate() {
        body.successors(block).into_iter().for_each(|next| last_jumps[next] = Some(rank));
    }
    let (mut loops_ending, mut depth) = (vec![0; order.len()], 0);
    order.into_iter().enumerate().map(move |(rank, block)| {
        if let Some(end) = last_jumps[block].filter(|&end| end >= rank) {
            loops_ending[end] += 1;
            depth += 1;
        }
        let own = depth;
        depth -= loops_ending[rank];
        (block, own)
    })
}
