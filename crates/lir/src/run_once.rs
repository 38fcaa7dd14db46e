//! Finds the code of a huge program that is not worth optimizing, since it runs only once.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::outline::size_of_block;
use crate::{Block, Body, Callee, FunctionId, Instruction};

/// As `outline` counts size: how much such code a program may have and still be optimized throughout.
const MOST_WITHOUT_LOOPS: usize = 12_000;
/// Any one loop may be where the time goes, so it takes far more of these.
const MOST_WITH_LOOPS: usize = 150_000;

/// `has_one_use` tells whether a function is called from one place, and by nothing else.
pub(crate) fn not_worth_optimizing<'m>(
    entries: Vec<FunctionId>,
    body_of: &dyn Fn(FunctionId) -> Option<&'m Body>,
    has_one_use: &dyn Fn(FunctionId) -> bool,
) -> EntitySet<FunctionId> {
    // By how deeply their loops nest. Those with deeper ones are always optimized.
    let mut groups = [MOST_WITHOUT_LOOPS, MOST_WITH_LOOPS].map(|most| (Vec::new(), 0, most));
    let mut pending = entries;
    while let Some(id) = pending.pop() {
        let Some(body) = body_of(id) else { continue };
        let (mut size, mut deepest) = (0, 0);
        for (block, depth) in loop_depths(body) {
            let statements = &body.blocks[block].statements;
            size += size_of_block(&body.blocks[block]);
            deepest = deepest.max(depth);
            pending.extend(statements.iter().filter_map(|statement| match statement.instruction {
                Instruction::Call { callee: Callee::Direct(callee), .. } if depth == 0 => {
                    has_one_use(callee).then_some(callee)
                }
                _ => None,
            }));
        }
        if let Some((functions, total, _)) = groups.get_mut(deepest) {
            functions.push(id);
            *total += size;
        }
    }
    let mut chosen = EntitySet::new();
    chosen.extend(groups.into_iter().filter(|(_, total, most)| total > most).flat_map(|group| group.0));
    chosen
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
