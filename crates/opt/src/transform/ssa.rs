//! Turns stack slots that are only loaded and stored into values, with block parameters at the iterated
//! dominance frontiers of the stores (Cytron and others). The function is relaxed.

use apus_sil::analysis::Dominators;
use apus_sil::{Block, Function, Inst, LoadKind, Location, Op, Ownership, Replacements, Value};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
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

/// Whether a copy of the instruction serves where its result cannot be a block parameter, or is better a constant.
pub fn is_recomputed(inst: &Inst) -> bool {
    let is_constant = matches!(
        inst.op,
        Op::Integer(_) | Op::Float(_) | Op::String(_) | Op::Metatype | Op::GlobalAddress(_)
    );
    is_constant
        || matches!(
            inst.op,
            Op::PointerToAddress
                | Op::FieldAddress(_)
                | Op::BoxAddress
                | Op::ElementAddress(_)
                | Op::PayloadAddress
        )
}

/// Prepares `blocks` for being copied. A value that is used outside its block
/// passes through a slot, or is computed again. Gives the slots, which are to be promoted afterwards.
pub fn demote(function: &mut Function, flow: &ControlFlow, blocks: &EntitySet<Block>) -> EntitySet<Value> {
    let mut demoter =
        Demoter { homes: SecondaryMap::new(), recipes: FxHashMap::default(), slots: SecondaryMap::new() };
    for &block in flow.order.iter().filter(|&&block| blocks.contains(block)) {
        let data = &function.blocks[block];
        data.params
            .iter()
            .chain(data.insts.iter().flat_map(|inst| &inst.results))
            .for_each(|&value| demoter.homes[value] = Some(block));
        demoter.recipes.extend(
            data.insts.iter().filter(|inst| is_recomputed(inst)).map(|inst| (inst.results[0], inst.clone())),
        );
    }
    for &block in &flow.order {
        for mut inst in std::mem::take(&mut function.blocks[block].insts) {
            inst.operands.iter_mut().for_each(|operand| demoter.reload(function, block, operand));
            function.blocks[block].insts.push(inst);
        }
        let mut terminator = function.blocks[block].terminator.clone();
        terminator.uses_mut().for_each(|used| demoter.reload(function, block, used));
        function.blocks[block].terminator = terminator;
    }
    let (mut slots, mut allocations) = (EntitySet::new(), Vec::new());
    for (value, slot, home) in
        demoter.slots.iter().filter_map(|(value, slot)| Some((value, (*slot)?, demoter.homes[value]?)))
    {
        allocations.push(Inst::new(Op::AllocStack, &[], &[slot], Location::NONE));
        function.at_end(home, Location::NONE).store(value, slot);
        slots.insert(slot);
    }
    function.blocks[Function::ENTRY].insts.splice(..0, allocations);
    slots
}

struct Demoter {
    /// Of the values of the blocks.
    homes: SecondaryMap<Value, Option<Block>>,
    recipes: FxHashMap<Value, Inst>,
    slots: SecondaryMap<Value, Option<Value>>,
}

impl Demoter {
    /// Makes `used` a value that is defined at the end of `block`, if it is from another of them.
    fn reload(&mut self, function: &mut Function, block: Block, used: &mut Value) {
        if self.homes[*used].is_none_or(|home| home == block) {
            return;
        }
        if let Some(recipe) = self.recipes.get(used) {
            let mut copy = function.copy_inst(recipe, &mut FxHashMap::default());
            copy.operands.iter_mut().for_each(|operand| self.reload(function, block, operand));
            *used = copy.results[0];
            function.blocks[block].insts.push(copy);
        } else {
            let slot = *self.slots[*used]
                .get_or_insert_with(|| function.add_value(function.type_of(*used), Ownership::Address));
            *used = function.at_end(block, Location::NONE).load(LoadKind::Borrow, slot);
        }
    }
}
