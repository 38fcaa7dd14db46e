//! Sends values through stack slots, so that blocks can be copied or entered from elsewhere. A back end that
//! optimizes puts them in registers again.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use crate::{Access, Block, Body, Instruction, StackSlot, Statement, Type, Value, ValueKind};

/// The values that `blocks` define, each with its block.
pub fn definitions(body: &Body, blocks: impl Iterator<Item = Block>) -> FxHashMap<Value, Block> {
    let defined = |block: Block| {
        let data = &body.blocks[block];
        let results = data.statements.iter().flat_map(|statement| &statement.results);
        data.params.iter().chain(results).map(move |&value| (value, block))
    };
    blocks.flat_map(defined).collect()
}

/// Memory for one value.
pub fn room_for(ty: Type) -> StackSlot {
    let size = ty.bytes().next_power_of_two();
    StackSlot { size: size.into(), alignment: size }
}

/// Memory that is handed out in order.
#[derive(Clone, Copy, Default)]
pub struct Space {
    pub size: u64,
    pub alignment: u32,
}

impl Space {
    pub fn take(&mut self, room: StackSlot) -> u64 {
        let offset = self.size.next_multiple_of(room.alignment.into());
        *self = Space { size: offset + room.size, alignment: self.alignment.max(room.alignment) };
        offset
    }
}

/// Makes each of the values local to the block that defines it: that block ends by storing it, and others begin by
/// loading it. Gives the slot of each value that needed one.
pub fn pass_through_slots(body: &mut Body, homes: &FxHashMap<Value, Block>) -> FxHashMap<Value, Value> {
    let mut slots: FxHashMap<Value, Value> = FxHashMap::default();
    let mut sources = EntitySet::new();
    for block in body.reachable_blocks() {
        let mut loads = Vec::new();
        body.blocks[block].for_each_operand(&mut |operand| {
            if let Some(&home) = homes.get(operand).filter(|&&home| home != block) {
                sources.insert(home);
                let ty = body.values[*operand].0;
                let slot = ValueKind::StackSlot(room_for(ty));
                let address = *slots.entry(*operand).or_insert_with(|| body.values.push((Type::Ptr, slot)));
                *operand = body.values.push((ty, ValueKind::Computed));
                loads.push(statement(Instruction::Load { address, access: Access::ANY }, &[*operand]));
            }
        });
        body.blocks[block].statements.splice(0..0, loads);
    }
    for block in sources.iter() {
        let data = &mut body.blocks[block];
        let results = data.statements.iter().flat_map(|statement| &statement.results);
        let store = |&value: &Value| {
            Some(statement(
                Instruction::Store { value, address: *slots.get(&value)?, access: Access::ANY },
                &[],
            ))
        };
        let stores: Vec<Statement> = data.params.iter().chain(results).filter_map(store).collect();
        data.statements.extend(stores);
    }
    slots
}

fn statement(instruction: Instruction, results: &[Value]) -> Statement {
    Statement { instruction, results: results.into(), location: None }
}
