//! How often blocks and functions are expected to run, and the order that puts callees before callers.

use std::cmp::Reverse;

use apus_sil::analysis::Loops;
use apus_sil::{Block, Builtin, Callee, Function, FunctionId, Module, Op, SlotId, TerminatorKind, Value};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::calls::steps_from;
use super::flow::ControlFlow;

/// Of a block, for each call of its function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Frequency {
    /// It leads only to a trap or a throw, or is behind a condition that is not expected.
    #[default]
    Rare,
    Once,
    Repeated,
}

pub fn block_frequencies(function: &Function) -> SecondaryMap<Block, Frequency> {
    let flow = ControlFlow::new(function);
    let loops = Loops::new(&flow.order, &flow.predecessors, &flow.dominators());
    let mut goes_on = EntitySet::new();
    for &block in flow.order.iter().rev() {
        let continues = |next: Block| flow.goes_back(block, next) || goes_on.contains(next);
        if function.blocks[block].terminator.kind == TerminatorKind::Return
            || function.successors(block).any(continues)
        {
            goes_on.insert(block);
        }
    }

    let mut frequencies = SecondaryMap::new();
    let mut constants: FxHashMap<Value, bool> = FxHashMap::default();
    let mut expectations: FxHashMap<Value, bool> = FxHashMap::default();
    let mut expected = EntitySet::new();
    expected.insert(Function::ENTRY);
    for &block in &flow.order {
        let data = &function.blocks[block];
        for inst in &data.insts {
            match inst.op {
                Op::Integer(value @ 0..=1) => drop(constants.insert(inst.results[0], value == 1)),
                Op::Builtin(Builtin::Expect, _) => expectations
                    .extend(constants.get(&inst.operands[1]).map(|&usual| (inst.results[0], usual))),
                _ => {}
            }
        }
        if !expected.contains(block) {
            continue;
        }
        frequencies[block] = if loops.contains(block) { Frequency::Repeated } else { Frequency::Once };
        let condition =
            data.terminator.operands.first().filter(|_| data.terminator.kind == TerminatorKind::Branch);
        let usual = condition.and_then(|condition| expectations.get(condition));
        for (index, next) in function.successors(block).enumerate() {
            let is_usual = usual.is_none_or(|&usual| usual == (index == 0));
            if is_usual && (goes_on.contains(next) || !goes_on.contains(block)) {
                expected.insert(next);
            }
        }
    }
    frequencies
}

pub struct CallGraph {
    /// Callees come before their callers, except around a cycle.
    pub bottom_up: Vec<FunctionId>,
    /// Those of them that are not shared code. Each is in a later wave than the callees that come before it, and the
    /// largest of a wave is first.
    pub waves: Vec<Vec<FunctionId>>,
    /// How many instructions and table entries name each function.
    pub references: SecondaryMap<FunctionId, u32>,
    /// The functions that a loop or a recursion may call, directly or not.
    pub repeated: EntitySet<FunctionId>,
}

impl CallGraph {
    pub fn new(module: &Module) -> CallGraph {
        let mut references: SecondaryMap<FunctionId, u32> = SecondaryMap::new();
        let mut callees: SecondaryMap<FunctionId, Vec<FunctionId>> = SecondaryMap::new();
        let mut repeated: Vec<FunctionId> = module.classes.values().flatten().copied().collect();
        let mut slots: SecondaryMap<FunctionId, Vec<SlotId>> = SecondaryMap::new();
        let mut seen_slots = EntitySet::new();
        for (id, function) in module.live_functions() {
            let frequencies = block_frequencies(function);
            for block in function.reverse_postorder() {
                for step in steps_from(function, block, 0) {
                    let called = step.as_call().map(|(callee, _)| callee);
                    match called.or_else(|| step.op()?.callee()) {
                        Some(&Callee::Function(callee)) => {
                            references[callee] += 1;
                            callees[id].push(callee);
                            // Who calls a closure, and how often, is not known.
                            if called.is_none() || frequencies[block] == Frequency::Repeated {
                                repeated.push(callee);
                            }
                        }
                        Some(&Callee::Table(slot)) if seen_slots.insert(slot) => {
                            let entries = module.slots[slot].entries.values();
                            entries.clone().for_each(|&entry| references[entry] += 1);
                            callees[id].extend(entries.clone());
                            repeated.extend(entries);
                        }
                        Some(&Callee::Table(slot)) => slots[id].push(slot),
                        _ => {}
                    }
                }
            }
        }

        let mut bottom_up = Vec::new();
        let (mut entered, mut left) = (EntitySet::new(), EntitySet::new());
        for (root, _) in module.live_functions() {
            let mut stack = Vec::from_iter(entered.insert(root).then(|| (root, callees[root].iter())));
            while let Some((id, rest)) = stack.last_mut() {
                match rest.next() {
                    Some(&callee) if entered.insert(callee) => stack.push((callee, callees[callee].iter())),
                    Some(&callee) if !left.contains(callee) => repeated.push(callee),
                    Some(_) => {}
                    None => {
                        left.insert(*id);
                        bottom_up.push(*id);
                        stack.pop();
                    }
                }
            }
        }

        let mut waves: Vec<Vec<FunctionId>> = Vec::new();
        let mut depths: SecondaryMap<FunctionId, usize> = SecondaryMap::new();
        let mut slot_depths: SecondaryMap<SlotId, usize> = SecondaryMap::new();
        let mut slots_of_entry: SecondaryMap<FunctionId, Vec<SlotId>> = SecondaryMap::new();
        for (slot, entries) in &module.slots {
            entries.entries.values().for_each(|&entry| slots_of_entry[entry].push(slot));
        }
        for &id in bottom_up.iter().filter(|id| !module.shared.functions.contains_key(*id)) {
            let below = callees[id].iter().map(|&callee| depths[callee]);
            let wave = below.chain(slots[id].iter().map(|&slot| slot_depths[slot])).max().unwrap_or(0);
            waves.resize_with(waves.len().max(wave + 1), Vec::new);
            waves[wave].push(id);
            depths[id] = wave + 1;
            slots_of_entry[id].iter().for_each(|&slot| slot_depths[slot] = slot_depths[slot].max(wave + 1));
        }
        waves.iter_mut().for_each(|wave| wave.sort_by_cached_key(|&id| Reverse(module.function(id).size())));

        let mut graph = CallGraph { bottom_up, waves, references, repeated: EntitySet::new() };
        while let Some(id) = repeated.pop() {
            if graph.repeated.insert(id) {
                repeated.extend(&callees[id]);
            }
        }
        graph
    }
}
