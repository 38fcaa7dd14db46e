//! The dominator tree, by Cooper, Harvey and Kennedy's iteration over reverse postorder.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::{Block, Function, Predecessors};

pub struct Dominators {
    nodes: SecondaryMap<Block, Node>,
}

#[derive(Clone, Default)]
struct Node {
    parent: Option<Block>,
    children: SmallVec<[Block; 2]>,
    /// The subtree holds the blocks whose preorder number is in `preorder..preorder + size`.
    preorder: u32,
    size: u32,
}

impl Dominators {
    /// `order` is the function's reverse postorder.
    pub fn new(order: &[Block], predecessors: &Predecessors) -> Dominators {
        let parents = immediate_dominators(order, predecessors);
        let mut nodes: SecondaryMap<Block, Node> = SecondaryMap::new();
        for (index, &block) in order.iter().enumerate().rev() {
            nodes[block].size += 1;
            if index > 0 {
                let parent = order[parents[index]];
                nodes[block].parent = Some(parent);
                nodes[parent].size += nodes[block].size;
                nodes[parent].children.push(block);
            }
        }
        for &block in order {
            nodes[block].children.reverse();
            let mut next = nodes[block].preorder + 1;
            for child in nodes[block].children.clone() {
                nodes[child].preorder = next;
                next += nodes[child].size;
            }
        }
        Dominators { nodes }
    }

    pub fn of(function: &Function) -> Dominators {
        let order = function.reverse_postorder();
        Dominators::new(&order, &function.predecessors(&order))
    }

    /// Whether every path to the reachable `block` passes `dominator`. A block dominates itself.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let dominator = &self.nodes[dominator];
        (dominator.preorder..dominator.preorder + dominator.size).contains(&self.nodes[block].preorder)
    }

    /// The immediate dominator; the entry has none.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    /// The reachable blocks, each subtree together. Apart from loops, a block follows its predecessors.
    pub fn preorder(&self) -> Vec<Block> {
        let mut order = Vec::new();
        let mut pending = vec![Function::ENTRY];
        while let Some(block) = pending.pop() {
            order.push(block);
            pending.extend(self.children(block).iter().rev());
        }
        order
    }

    /// In reverse postorder.
    pub fn children(&self, block: Block) -> &[Block] {
        &self.nodes[block].children
    }
}

/// For each position in `order`, the position of its immediate dominator.
fn immediate_dominators(order: &[Block], predecessors: &Predecessors) -> Vec<usize> {
    const UNKNOWN: usize = usize::MAX;
    let mut positions: SecondaryMap<Block, usize> = SecondaryMap::new();
    order.iter().enumerate().for_each(|(position, &block)| positions[block] = position);
    let mut parents = vec![UNKNOWN; order.len()];
    parents[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (position, &block) in order.iter().enumerate().skip(1) {
            let common = |mut a: usize, mut b: usize| {
                while a != b {
                    if a > b { a = parents[a] } else { b = parents[b] }
                }
                a
            };
            // Latest first, so that a join of many blocks along one chain walks that chain once.
            let known = predecessors[block].iter().rev().map(|&from| positions[from]);
            let parent = known.filter(|&from| parents[from] != UNKNOWN).reduce(common).unwrap_or(UNKNOWN);
            changed |= std::mem::replace(&mut parents[position], parent) != parent;
        }
    }
    parents
}
