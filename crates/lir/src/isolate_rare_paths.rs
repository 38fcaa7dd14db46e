//! Moves the rare paths of innermost loops out of them.
//!
//! A rare path that makes a call, such as the one that copies a shared array before a write, may change any
//! memory. While it is in the loop, no load is invariant and nothing stays in a register. So it gets a copy of the
//! rest of the iteration, and then enters the loop afresh:
//!
//! ```text
//!                                 again:  (a copy of the first iteration)
//! loop:  a                        loop:   a
//!        if rare { call }   =>            if rare { call; b; goto again }
//!        b                                b
//!        goto loop                        goto loop
//! ```
//!
//! The first iteration is copied too. It passes each check on invariant values and makes each invariant load,
//! which a back end could not move above the checks before them, so those in the loop become redundant.
//!
//! Values that pass between the copied blocks go through stack slots, for the back end to promote.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::slots::{definitions, pass_through_slots};
use crate::{Block, BlockData, Body, Instruction, Likelihood, Terminator, Value, Values};

/// In a loop of more statements than this, the loads that are saved do not pay for the copies.
const LARGEST_LOOP: usize = 400;

struct Loop {
    header: Block,
    blocks: Vec<Block>,
    /// The blocks outside that jump to the header.
    entries: Vec<Block>,
}

/// The rewritten body, or `None` if no loop has a rare path.
pub fn isolate_rare_paths(body: &Body) -> Option<Body> {
    let mut loops = innermost_loops(body);
    loops.retain(|found| has_rare_call(body, found));
    if loops.is_empty() {
        return None;
    }
    let mut body = body.clone();
    let homes = definitions(&body, loops.iter().flat_map(|found| &found.blocks).copied());
    pass_through_slots(&mut body, &homes);
    // A copy of one loop may be a new entry of the next, so all are given their new headers first.
    let restarts: Vec<Block> = loops.iter().map(|found| add_restart(&mut body, found)).collect();
    for (found, restart) in loops.iter().zip(restarts) {
        split(&mut body, found, restart);
    }
    Some(body)
}

fn rare_successor(body: &Body, block: Block) -> Option<Block> {
    match body.blocks[block].terminator.as_ref()? {
        Terminator::Branch { likelihood: Likelihood::Likely, if_false: rare, .. }
        | Terminator::Branch { likelihood: Likelihood::Unlikely, if_true: rare, .. } => Some(rare.block),
        _ => None,
    }
}

fn innermost_loops(body: &Body) -> Vec<Loop> {
    let order = body.reachable_blocks();
    let mut ranks: SecondaryMap<Block, usize> = SecondaryMap::new();
    let mut predecessors: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
    for (rank, &block) in order.iter().enumerate() {
        ranks[block] = rank;
        body.successors(block).into_iter().for_each(|next| predecessors[next].push(block));
    }
    let is_header = |block: Block| predecessors[block].iter().any(|&from| ranks[from] >= ranks[block]);
    let find = |&header: &Block| {
        let (mut pending, entries): (Vec<Block>, _) =
            predecessors[header].iter().partition(|&&from| ranks[from] >= ranks[header]);
        let (mut blocks, mut seen) = (vec![header], FxHashSet::from_iter([header]));
        let mut size = body.blocks[header].statements.len();
        while let Some(block) = pending.pop() {
            if seen.insert(block) {
                size += body.blocks[block].statements.len() + 1;
                // An earlier block means a second way in.
                if size > LARGEST_LOOP || is_header(block) || ranks[block] < ranks[header] {
                    return None;
                }
                blocks.push(block);
                pending.extend(&predecessors[block]);
            }
        }
        Some(Loop { header, blocks, entries })
    };
    order.iter().filter(|&&block| is_header(block)).filter_map(find).collect()
}

impl Loop {
    /// The blocks that one iteration reaches from `starts`, in the order found.
    fn reach(&self, body: &Body, starts: Vec<Block>, takes_rare_paths: bool) -> Vec<Block> {
        let (mut reached, mut pending) = (Vec::new(), starts);
        while let Some(block) = pending.pop() {
            if self.blocks.contains(&block) && !reached.contains(&block) {
                reached.push(block);
                let skipped = rare_successor(body, block).filter(|_| !takes_rare_paths);
                pending.extend(
                    body.successors(block)
                        .into_iter()
                        .filter(|&next| next != self.header && Some(next) != skipped),
                );
            }
        }
        reached
    }

    fn usual_blocks(&self, body: &Body) -> Vec<Block> {
        self.reach(body, vec![self.header], false)
    }
}

fn has_rare_call(body: &Body, found: &Loop) -> bool {
    let usual = found.usual_blocks(body);
    let calls = |&block: &Block| {
        body.blocks[block]
            .statements
            .iter()
            .any(|statement| matches!(statement.instruction, Instruction::Call { .. }))
    };
    usual.iter().any(|&block| body.successors(block).contains(&found.header))
        && found.blocks.iter().filter(|block| !usual.contains(block)).any(calls)
}

fn retarget(body: &mut Body, block: Block, map: impl Fn(Block) -> Block) {
    for target in body.blocks[block].terminator.iter_mut().flat_map(Terminator::targets_mut) {
        target.block = map(target.block);
    }
}

/// Adds the empty block that the loop is entered through from now on.
fn add_restart(body: &mut Body, found: &Loop) -> Block {
    let restart = body.blocks.push(BlockData::default());
    for &entry in &found.entries {
        retarget(body, entry, |target| if target == found.header { restart } else { target });
    }
    restart
}

fn split(body: &mut Body, found: &Loop, restart: Block) {
    let header = found.header;
    let usual = found.usual_blocks(body);
    let rare_starts = usual
        .iter()
        .filter_map(|&block| rare_successor(body, block))
        .filter(|&block| block != header)
        .collect();
    let rest = found.reach(body, rare_starts, true);

    let mut rare = copy_blocks(body, &rest);
    rare.insert(header, restart);
    for block in &rest {
        retarget(body, rare[block], |target| rare.get(&target).copied().unwrap_or(target));
    }
    for &block in &usual {
        if let Some(start) = rare_successor(body, block).filter(|start| rare.contains_key(start)) {
            retarget(body, block, |target| if target == start { rare[&start] } else { target });
        }
    }

    let mut first = copy_blocks(body, &usual);
    let first_header = first.remove(&header).expect("the header is a usual block");
    for &copy in first.values().chain([&first_header]) {
        retarget(body, copy, |target| first.get(&target).copied().unwrap_or(target));
    }
    body.blocks[restart] = std::mem::take(&mut body.blocks[first_header]);
}

/// Copies blocks whose values are local to them. The copies still jump to the originals.
fn copy_blocks(body: &mut Body, blocks: &[Block]) -> FxHashMap<Block, Block> {
    let mut copy = |&block: &Block| {
        let mut data = body.blocks[block].clone();
        let mut renamed: FxHashMap<Value, Value> = FxHashMap::default();
        let results = data.statements.iter_mut().map(|statement| &mut statement.results);
        for value in results.chain([&mut data.params]).flat_map(|values: &mut Values| values.iter_mut()) {
            *value = *renamed.entry(*value).or_insert(body.values.push(body.values[*value]));
        }
        data.for_each_operand(&mut |operand| *operand = renamed.get(operand).copied().unwrap_or(*operand));
        (block, body.blocks.push(data))
    };
    blocks.iter().map(&mut copy).collect()
}
