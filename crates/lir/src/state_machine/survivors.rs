//! Finds the values and the stack slots that a function needs on both sides of a suspension.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Point, may_suspend};
use crate::{Block, Body, Callee, Instruction, Module, Statement, Type, Value, ValueKind};

pub(super) struct Survivors {
    /// Each with the positions of the points that it outlives. A point's own results do not count.
    pub values: Vec<(Value, Vec<usize>)>,
    pub slots: Vec<Value>,
}

/// Where a value is used, or the memory of a slot.
#[derive(Default)]
struct Uses {
    /// The blocks that need it from their start.
    blocks: Vec<Block>,
    /// For a slot: the blocks in which its lifetime begins, and those that let its address out of sight.
    beginnings: FxHashSet<Block>,
    escapes: Vec<Block>,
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

        let mut survivors = Survivors { values: Vec::new(), slots: Vec::new() };
        for (value, uses) in collect_uses(body, module, &order, homes) {
            if let Some(&home) = homes.get(&value) {
                if before_points.contains(&home) {
                    let mut outlived = outlived(uses.blocks, &|block| block == home);
                    outlived.retain(|&index| !points[index].results.contains(&value));
                    survivors.values.extend((!outlived.is_empty()).then_some((value, outlived)));
                }
                continue;
            }
            let mut touched = uses.blocks.iter().chain(&uses.beginnings);
            if uses.escapes.iter().any(|block| before_points.contains(block))
                || touched.any(|block| before_points.contains(block))
                    && !outlived(uses.blocks, &|block| uses.beginnings.contains(&block)).is_empty()
            {
                survivors.slots.push(value);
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

fn collect_uses(
    body: &mut Body,
    module: &Module,
    order: &[Block],
    homes: &FxHashMap<Value, Block>,
) -> BTreeMap<Value, Uses> {
    let mut uses: BTreeMap<Value, Uses> = BTreeMap::new();
    // The slot that each address is known to point into.
    let mut slots: FxHashMap<Value, Value> = (body.values.iter())
        .filter(|(_, (_, kind))| matches!(kind, ValueKind::StackSlot(_)))
        .map(|(slot, _)| (slot, slot))
        .collect();
    for &block in order {
        let data = &mut body.blocks[block];
        data.for_each_operand(&mut |&mut operand| {
            if homes.get(&operand).is_some_and(|&home| home != block) {
                uses.entry(operand).or_default().blocks.push(block);
            }
        });
        for statement in &mut data.statements {
            let returns_pointer = statement.results.iter().any(|&result| body.values[result].0 == Type::Ptr);
            match statement.instruction {
                Instruction::BeginLifetime(slot) => uses.entry(slot).or_default().beginnings.extend([block]),
                Instruction::EndLifetime(_) => {}
                Instruction::Index { base, .. } => {
                    if let Some(&slot) = slots.get(&base) {
                        slots.insert(statement.results[0], slot);
                    }
                }
                _ => {
                    let mut borrowed = borrowed_addresses(statement, module, returns_pointer);
                    statement.instruction.for_each_operand(&mut |operand| {
                        let Some(&slot) = slots.get(operand) else { return };
                        let uses = uses.entry(slot).or_default();
                        uses.blocks.extend((!uses.beginnings.contains(&block)).then_some(block));
                        match borrowed.iter().position(|address| address == operand) {
                            Some(position) => _ = borrowed.swap_remove(position),
                            None => uses.escapes.push(block),
                        }
                    });
                }
            }
        }
        data.terminator.iter_mut().for_each(|terminator| {
            terminator.for_each_operand(&mut |operand| {
                slots
                    .get(operand)
                    .into_iter()
                    .for_each(|&slot| uses.entry(slot).or_default().escapes.push(block))
            })
        });
    }
    uses
}

/// The operands that are used as addresses only while the statement runs.
fn borrowed_addresses(statement: &Statement, module: &Module, returns_pointer: bool) -> Vec<Value> {
    use Instruction::*;
    match statement.instruction {
        Load { address, .. }
        | Store { address, .. }
        | FillMemory { destination: address, .. }
        | MatchBytes { group: address, .. }
        | TopBitsOfBytes { group: address } => vec![address],
        CopyMemory { destination, source, .. } => vec![destination, source],
        // A callee that returns a pointer may be lending out a part of its argument.
        Call { ref callee, ref arguments }
            if !returns_pointer && !may_suspend(&statement.instruction, module) =>
        {
            let signature = match callee {
                Callee::Direct(function) => &module[*function].signature,
                Callee::Indirect { signature, .. } => signature,
            };
            arguments
                .iter()
                .zip(&signature.params)
                .filter(|(_, param)| param.no_alias)
                .map(|(&address, _)| address)
                .collect()
        }
        _ => Vec::new(),
    }
}
