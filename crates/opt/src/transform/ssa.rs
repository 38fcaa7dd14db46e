//! Turns stack slots that are only loaded and stored into values, with block parameters at the iterated
//! dominance frontiers of the stores (Cytron and others). The function is relaxed.

use apus_sil::analysis::Dominators;
use apus_sil::{Block, Function, Inst, Location, Op, Ownership, Replacements, Value};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::analysis::flow::ControlFlow;

type Blocks = SmallVec<[Block; 2]>;

/// Parameters that turn out not to be needed are left for the removal of dead values.
pub fn promote(function: &mut Function, flow: &ControlFlow, slots: &EntitySet<Value>) {
    let dominators = flow.dominators();
    let merges = add_params(function, flow, &dominators, slots);
    let mut current: SecondaryMap<Value, Option<Value>> = SecondaryMap::new();
    // Each assignment that is in force, with its block and what the slot held before it.
    let mut assignments: Vec<(Block, Value, Option<Value>)> = Vec::new();
    let mut replacements = Replacements::default();
    for block in dominators.preorder() {
        while let Some((_, slot, earlier)) =
            assignments.pop_if(|(home, ..)| !dominators.dominates(*home, block))
        {
            current[slot] = earlier;
        }
        let mut assign = |current: &mut SecondaryMap<Value, Option<Value>>, slot: Value, value: Value| {
            assignments.push((block, slot, current[slot].replace(value)));
        };
        merges[block].iter().for_each(|&(slot, param)| assign(&mut current, slot, param));
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.retain_mut(|inst| {
            match inst.op {
                Op::AllocStack if slots.contains(inst.results[0]) => {
                    let slot = inst.results[0];
                    let undefined = function.add_value(function.type_of(slot), Ownership::Borrowed);
                    *inst = Inst::new(Op::Undefined, &[], &[undefined], Location::NONE);
                    assign(&mut current, slot, undefined);
                    return true;
                }
                Op::Store if slots.contains(inst.operands[1]) => {
                    assign(&mut current, inst.operands[1], inst.operands[0])
                }
                Op::Load(_) if slots.contains(inst.operands[0]) => {
                    replacements.extend(current[inst.operands[0]].map(|value| (inst.results[0], value)))
                }
                _ => return true,
            }
            false
        });
        function.blocks[block].insts = insts;
        for target in &mut function.blocks[block].terminator.targets {
            target.args.extend(merges[target.block].iter().filter_map(|&(slot, _)| current[slot]));
        }
    }
    function.replace_uses(&replacements);
}

/// For each block, the slots that get a parameter there, and the parameters.
fn add_params(
    function: &mut Function,
    flow: &ControlFlow,
    dominators: &Dominators,
    slots: &EntitySet<Value>,
) -> SecondaryMap<Block, Vec<(Value, Value)>> {
    let mut homes = Vec::new();
    let mut stores: SecondaryMap<Value, Blocks> = SecondaryMap::new();
    for &block in &flow.order {
        for inst in &function.blocks[block].insts {
            match inst.op {
                Op::AllocStack if slots.contains(inst.results[0]) => homes.push((inst.results[0], block)),
                Op::Store if slots.contains(inst.operands[1]) => stores[inst.operands[1]].push(block),
                _ => {}
            }
        }
    }
    let frontiers = frontiers(flow, dominators);
    let mut merges: SecondaryMap<Block, Vec<(Value, Value)>> = SecondaryMap::new();
    for (slot, home) in homes {
        let mut pending = std::mem::take(&mut stores[slot]);
        pending.retain(|block| *block != home);
        let mut seen = FxHashSet::default();
        while let Some(block) = pending.pop() {
            for &merge in &frontiers[block] {
                if merge != home && dominators.dominates(home, merge) && seen.insert(merge) {
                    let param = function.add_value(function.type_of(slot), Ownership::Borrowed);
                    function.blocks[merge].params.push(param);
                    merges[merge].push((slot, param));
                    pending.push(merge);
                }
            }
        }
    }
    merges
}

fn frontiers(flow: &ControlFlow, dominators: &Dominators) -> SecondaryMap<Block, Blocks> {
    let mut frontiers: SecondaryMap<Block, Blocks> = SecondaryMap::new();
    for &merge in &flow.order {
        for &from in &flow.predecessors[merge] {
            let mut next = Some(from);
            while let Some(block) = next.filter(|&block| Some(block) != dominators.parent(merge)) {
                if frontiers[block].last() == Some(&merge) {
                    break;
                }
                frontiers[block].push(merge);
                next = dominators.parent(block);
            }
        }
    }
    frontiers
}
