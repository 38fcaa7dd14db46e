//! Natural loops, and the blocks from which a function can still be left.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::Dominators;
use crate::{Block, Function, Predecessors, TerminatorKind};

pub struct Loops {
    /// The header of the innermost loop around each block. A header is in its own loop.
    headers: SecondaryMap<Block, Option<Block>>,
}

impl Loops {
    /// `order` is the function's reverse postorder.
    pub fn new(order: &[Block], predecessors: &Predecessors, dominators: &Dominators) -> Loops {
        let mut headers: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
        let mut nested = EntitySet::new();
        // Inner loops come first, and an outer one steps over them from header to predecessors.
        for &header in order.iter().rev() {
            let latches = predecessors[header].iter().filter(|&&from| dominators.dominates(header, from));
            let mut pending: Vec<Block> = latches.copied().collect();
            if !pending.is_empty() {
                headers[header] = Some(header);
            }
            while let Some(block) = pending.pop() {
                match headers[block] {
                    None => {
                        headers[block] = Some(header);
                        pending.extend(&predecessors[block]);
                    }
                    Some(inner) if inner != header && nested.insert(inner) => {
                        pending.extend(&predecessors[inner])
                    }
                    Some(_) => {}
                }
            }
        }
        Loops { headers }
    }

    pub fn contains(&self, block: Block) -> bool {
        self.headers[block].is_some()
    }
}

/// The blocks that lead to a return or a throw.
pub fn blocks_that_can_exit(
    function: &Function,
    order: &[Block],
    predecessors: &Predecessors,
) -> EntitySet<Block> {
    let exits = |&block: &Block| {
        matches!(function.blocks[block].terminator.kind, TerminatorKind::Return | TerminatorKind::Throw)
    };
    let mut pending: Vec<Block> = order.iter().copied().filter(exits).collect();
    let mut exiting = EntitySet::new();
    while let Some(block) = pending.pop() {
        if exiting.insert(block) {
            pending.extend(&predecessors[block]);
        }
    }
    exiting
}
