//! Splits stack slots into their fields, and turns those that are only loaded and stored into values.
//!
//! ```text
//! %slot = alloc_stack
//! store %range, %slot                     %end = extract 1 %range
//! %field = element_address 1 %slot   =>
//! %end = load_borrow %field
//! ```
//!
//! A slot stays if its address is used in any other way, or if it holds references on only some of the paths
//! to a load.

use apus_sil::{Block, Builder, Function, Inst, LoadKind, Op, Replacements, Value, Values};
use cranelift_entity::EntitySet;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::analysis::flow::ControlFlow;
use crate::ownership::{Scope, leaves_values_alive};
use crate::transform::ssa;

/// Moving a wider struct field by field takes too much code.
const MOST_FIELDS: usize = 32;

#[derive(Default)]
struct Slot {
    has_element_use: bool,
    has_other_use: bool,
    /// In order within each block.
    accesses: Vec<(Block, Access)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Allocate,
    Store,
    Read,
    Take,
}

type Slots = IndexMap<Value, Slot, FxBuildHasher>;

pub fn run(function: &mut Function, scope: &Scope<'_>) -> bool {
    let flow = ControlFlow::new(function);
    let mut changed = false;
    let mut slots = find_slots(function, &flow);
    while split(function, &flow, &slots, scope) {
        changed = true;
        slots = find_slots(function, &flow);
    }
    let mut promoted = EntitySet::new();
    for (&address, slot) in slots.iter().filter(|(_, slot)| !slot.has_element_use && !slot.has_other_use) {
        if scope.facts.is_trivial(function.type_of(address))
            || prepare_counted(function, &flow, address, slot, scope)
        {
            promoted.insert(address);
        }
    }
    if !promoted.is_empty() {
        ssa::promote(function, &flow, &promoted);
    }
    changed || !promoted.is_empty()
}

fn find_slots(function: &Function, flow: &ControlFlow) -> Slots {
    let mut slots = Slots::default();
    for &block in &flow.order {
        let data = &function.blocks[block];
        for inst in &data.insts {
            if inst.op == Op::AllocStack {
                slots.insert(
                    inst.results[0],
                    Slot { accesses: vec![(block, Access::Allocate)], ..Slot::default() },
                );
            }
            for operand in &inst.operands {
                let Some(slot) = slots.get_mut(operand) else { continue };
                match inst.op {
                    Op::Store => slot.accesses.push((block, Access::Store)),
                    Op::Load(LoadKind::Take) => slot.accesses.push((block, Access::Take)),
                    Op::Load(_) => slot.accesses.push((block, Access::Read)),
                    Op::ElementAddress(_) => slot.has_element_use = true,
                    _ => slot.has_other_use = true,
                }
            }
        }
        for operand in &data.terminator.operands {
            slots.entry(*operand).and_modify(|slot| slot.has_other_use = true);
        }
    }
    slots
}

/// Whether it split any slot.
fn split(function: &mut Function, flow: &ControlFlow, slots: &Slots, scope: &Scope<'_>) -> bool {
    let mut fields: FxHashMap<Value, Values> = FxHashMap::default();
    for (&address, _) in slots.iter().filter(|(_, slot)| slot.has_element_use && !slot.has_other_use) {
        let types = scope.facts.program.field_types(function.type_of(address), None);
        if types.len() <= MOST_FIELDS {
            fields.insert(
                address,
                types.iter().map(|&ty| function.add_value(ty, apus_sil::Ownership::Address)).collect(),
            );
        }
    }
    if fields.is_empty() {
        return false;
    }
    let mut replacements = Replacements::default();
    for &block in &flow.order {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            let address = if inst.op == Op::AllocStack { inst.results.first() } else { inst.operands.last() };
            match address.and_then(|address| fields.get(address)) {
                Some(fields) => {
                    let mut builder = function.at_end(block, inst.location.clone());
                    replacements
                        .extend(split_access(&mut builder, &inst, fields).map(|new| (inst.results[0], new)));
                }
                None => function.blocks[block].insts.push(inst),
            }
        }
    }
    function.replace_uses(&replacements);
    true
}

/// Gives what stands for the instruction's result.
fn split_access(builder: &mut Builder<'_>, inst: &Inst, fields: &[Value]) -> Option<Value> {
    match inst.op {
        Op::ElementAddress(index) => return Some(fields[index as usize]),
        Op::Load(kind) => {
            let parts: Values = fields.iter().map(|&field| builder.load(kind, field)).collect();
            return Some(builder.borrowed(Op::Aggregate, &parts, builder.function.type_of(inst.results[0])));
        }
        Op::Store => {
            for (index, &field) in (0..).zip(fields) {
                let part = builder.borrowed(
                    Op::Extract(index),
                    &inst.operands[..1],
                    builder.function.type_of(field),
                );
                builder.store(part, field);
            }
        }
        _ => fields.iter().for_each(|&field| builder.push(Op::AllocStack, &[], &[field])),
    }
    None
}

/// Whether every load finds the slot initialized. If so, marks its value wherever it may be left alive.
fn prepare_counted(
    function: &mut Function,
    flow: &ControlFlow,
    address: Value,
    slot: &Slot,
    scope: &Scope<'_>,
) -> bool {
    let mut is_full_at_end: IndexMap<Block, bool, FxBuildHasher> = IndexMap::default();
    for &(block, access) in slot.accesses.iter().filter(|(_, access)| *access != Access::Read) {
        is_full_at_end.insert(block, access == Access::Store);
    }
    let sources: Vec<Block> =
        is_full_at_end.iter().filter(|(_, is_full)| **is_full).map(|(&block, _)| block).collect();
    let full = flow.region(function, &sources, |block| !is_full_at_end.contains_key(&block));
    for accesses in slot.accesses.chunk_by(|a, b| a.0 == b.0) {
        let mut is_full = full.contains(&accesses[0].0);
        for &(_, access) in accesses {
            if !is_full && matches!(access, Access::Read | Access::Take) {
                return false;
            }
            is_full = matches!(access, Access::Store | Access::Read);
        }
    }
    for &block in full.iter().filter(|block| !is_full_at_end.contains_key(*block)).chain(&sources) {
        if leaves_values_alive(function, flow, block, function.type_of(address), scope) {
            let mut builder = function.at_end(block, function.blocks[block].terminator.location.clone());
            let value = builder.load(LoadKind::Borrow, address);
            builder.destroy(value);
        }
    }
    true
}
