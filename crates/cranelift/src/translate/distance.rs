//! Keeps the time of register allocation linear. It grows with values times the blocks that they are alive in, so a
//! value that is used far from its definition gets there through memory.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{self, InstBuilder, StackSlotData, StackSlotKind, ValueDef};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::Translator;

/// In blocks, in the order of translation.
const FARTHEST_IN_REGISTER: u32 = 100;

#[derive(Default)]
pub(super) struct Distances {
    current: u32,
    positions: SecondaryMap<ir::Block, u32>,
    slots: FxHashMap<ir::Value, ir::StackSlot>,
}

impl Distances {
    pub fn enter(&mut self, block: ir::Block) {
        self.current += 1;
        self.positions[block] = self.current;
    }
}

impl Translator<'_> {
    /// `value`, or an equal one that is defined here.
    pub(super) fn fetch(&mut self, value: ir::Value) -> ir::Value {
        let Distances { current, positions, slots } = &mut self.distances;
        if *current <= FARTHEST_IN_REGISTER {
            return value;
        }
        let function = &mut *self.cursor.func;
        let (definition, ty) = (function.dfg.value_def(value), function.dfg.value_type(value));
        let home = match definition {
            ValueDef::Result(instruction, _) => function.layout.inst_block(instruction),
            _ => Some(definition.unwrap_block()),
        };
        let Some(home) = home.filter(|&home| *current - positions[home] > FARTHEST_IN_REGISTER) else {
            return value;
        };
        let slot = *slots.entry(value).or_insert_with(|| {
            let room = StackSlotData::new(StackSlotKind::ExplicitSlot, ty.bytes(), ty.bytes().ilog2() as u8);
            let slot = function.create_sized_stack_slot(room);
            let mut cursor = match definition.inst() {
                Some(instruction) => FuncCursor::new(function).after_inst(instruction),
                None => FuncCursor::new(function).at_first_insertion_point(home),
            };
            cursor.ins().stack_store(value, slot, 0);
            slot
        });
        self.cursor.ins().stack_load(ty, slot, 0)
    }
}
