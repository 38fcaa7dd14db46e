//! Finds the values and the stack slots that a function needs on both sides of a suspension.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Point;
use crate::slot_uses::slot_uses;
use crate::{Block, Body, Module, Value};

pub(super) struct Survivors {
    /// Each with the positions of the points that it outlives. A point's own results do not count.
    pub values: Vec<(Value, Vec<usize>)>,
    pub slots: Vec<Value>,
}

impl Survivors {
    /// `homes` has the block that defines each value.
    pub fn find(
        body: &mut Body,
        module: &Module,
        points: &[Point],
        homes: &FxHashMap<Value, Block>,
    ) -> Survivors {
        let order = body.reachable_blocks();
        let mut predecessors: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
        for &block in &order {
            body.successors(block).into_iter().for_each(|next| predecessors[next].push(block));
        }
        let resumed_at: FxHashMap<Block, usize> = points.iter().map(|point| point.after).zip(0..).collect();
        let before_points =
            walk_back(points.iter().map(|point| point.block).collect(), &predecessors, |_| false);
        let outlived = |uses: Vec<Block>, is_defined_in: &dyn Fn(Block) -> bool| {
            let live = walk_back(uses, &predecessors, is_defined_in);
            let mut outlived: Vec<usize> =
                live.iter().filter_map(|block| resumed_at.get(block).copied()).collect();
            outlived.sort_unstable();
            outlived
        };

        let mut users: BTreeMap<Value, Vec<Block>> = BTreeMap::new();
        for &block in &order {
            body.blocks[block].for_each_operand(&mut |&mut operand| {
                if homes.get(&operand).is_some_and(|&home| home != block && before_points.contains(&home)) {
                    users.entry(operand).or_default().push(block);
                }
            });
        }
        let mut survivors = Survivors { values: Vec::new(), slots: Vec::new() };
        for (value, users) in users {
            let mut outlived = outlived(users, &|block| block == homes[&value]);
            outlived.retain(|&index| !points[index].results.contains(&value));
            survivors.values.extend((!outlived.is_empty()).then_some((value, outlived)));
        }
        for (slot, uses) in slot_uses(body, module, &order) {
            let mut touched = uses.blocks.iter().chain(&uses.beginnings);
            if uses.escapes.iter().any(|block| before_points.contains(block))
                || touched.any(|block| before_points.contains(block))
                    && !outlived(uses.blocks, &|block| uses.beginnings.contains(&block)).is_empty()
            {
                survivors.slots.push(slot);
            }
        }
        survivors
    }
}

/// `starts`, and the blocks from whose start a path leads to one without passing one that `stops`.
fn walk_back(
    mut starts: Vec<Block>,
    predecessors: &SecondaryMap<Block, Vec<Block>>,
    stops: impl Fn(Block) -> bool,
) -> FxHashSet<Block> {
    let mut reached = FxHashSet::default();
    while let Some(block) = starts.pop() {
        if reached.insert(block) {
            starts.extend(predecessors[block].iter().filter(|&&earlier| !stops(earlier)));
        }
    }
    reached
}
