//! What LIR's values stand for. Constants and addresses become instructions only where they are used, so they
//! occupy no register in between, and most end up inside another instruction.

use apus_lir::{Symbol, Type, Value, ValueKind};
use cranelift_codegen::ir::immediates::{Ieee16, Ieee32, Ieee64};
use cranelift_codegen::ir::{
    self, ExternalName, GlobalValueData, InstBuilder, MemFlags, StackSlotData, StackSlotKind,
    UserExternalNameRef, types,
};
use cranelift_entity::EntityRef;

use super::Translator;
use crate::code::Reference;
use crate::target::container;

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Computed(ir::Value),
    Constant(u128),
    Address(Base, i32),
}

#[derive(Clone, Copy)]
pub(super) enum Base {
    Computed(ir::Value),
    Slot(ir::StackSlot),
    Symbol(Symbol),
}

impl From<ir::Value> for Operand {
    fn from(value: ir::Value) -> Self {
        Operand::Computed(value)
    }
}

impl Translator<'_> {
    pub(super) fn type_of(&self, value: Value) -> Type {
        self.frame.body.type_of(value)
    }

    pub(super) fn define(&mut self, values: &[Value], operands: &[Operand]) {
        for (&value, &operand) in values.iter().zip(operands) {
            self.frame.values[value] = Some(operand);
        }
    }

    pub(super) fn operand(&mut self, value: Value) -> Operand {
        if let Some(known) = self.frame.values[value] {
            return known;
        }
        match self.frame.body.kind_of(value) {
            ValueKind::Constant(bits) => Operand::Constant(bits),
            ValueKind::Undefined => Operand::Constant(0),
            ValueKind::Address(symbol) => Operand::Address(Base::Symbol(symbol), 0),
            ValueKind::StackSlot(slot) => {
                let size = u32::try_from(slot.size.max(1)).unwrap_or(u32::MAX);
                let data =
                    StackSlotData::new(StackSlotKind::ExplicitSlot, size, slot.alignment.ilog2() as u8);
                let address = Operand::Address(Base::Slot(self.cursor.func.create_sized_stack_slot(data)), 0);
                *self.frame.values[value].insert(address)
            }
            ValueKind::Computed => unreachable!("{value} is used where it is not defined"),
        }
    }

    pub(super) fn value(&mut self, value: Value) -> ir::Value {
        let operand = self.operand(value);
        self.materialize(operand, container(self.type_of(value)))
    }

    pub(super) fn materialize(&mut self, operand: Operand, ty: ir::Type) -> ir::Value {
        match operand {
            Operand::Computed(value) => self.fetch(value),
            Operand::Constant(bits) => self.constant(ty, bits),
            Operand::Address(base, offset) => match (self.base(base), offset) {
                (base, 0) => base,
                (base, offset) => {
                    let offset = self.cursor.ins().iconst(types::I64, i64::from(offset));
                    self.cursor.ins().iadd(base, offset)
                }
            },
        }
    }

    /// The constant with the low bits of `bits`.
    pub(super) fn constant(&mut self, ty: ir::Type, bits: u128) -> ir::Value {
        match ty {
            types::F16 => self.cursor.ins().f16const(Ieee16::with_bits(bits as u16)),
            types::F32 => self.cursor.ins().f32const(Ieee32::with_bits(bits as u32)),
            types::F64 => self.cursor.ins().f64const(Ieee64::with_bits(bits as u64)),
            types::I128 => {
                let [low, high] = [bits, bits >> 64].map(|half| self.constant(types::I64, half));
                self.cursor.ins().iconcat(low, high)
            }
            _ => self.cursor.ins().iconst(ty, (bits & low_bits(ty.bits())) as i64),
        }
    }

    pub(super) fn bitcast(&mut self, value: ir::Value, ty: ir::Type) -> ir::Value {
        if self.cursor.func.dfg.value_type(value) == ty {
            return value;
        }
        self.cursor.ins().bitcast(ty, MemFlags::new(), value)
    }

    pub(super) fn base(&mut self, base: Base) -> ir::Value {
        match base {
            Base::Computed(value) => self.fetch(value),
            Base::Slot(slot) => self.cursor.ins().stack_addr(types::I64, slot, 0),
            Base::Symbol(symbol @ Symbol::Data(data)) if self.job.module[data].thread_local => {
                let [thread, offset] =
                    [Reference::ThreadPointer, Reference::ThreadOffset(symbol)].map(|it| self.global(it));
                self.cursor.ins().iadd(thread, offset)
            }
            Base::Symbol(symbol) => self.global(Reference::Symbol(symbol)),
        }
    }

    fn global(&mut self, reference: Reference) -> ir::Value {
        let global = self.globals.get(&reference).copied().unwrap_or_else(|| {
            let (name, colocated) = (self.name(reference), matches!(reference, Reference::Symbol(_)));
            let data = GlobalValueData::Symbol { name, offset: 0.into(), colocated, tls: false };
            let global = self.cursor.func.create_global_value(data);
            self.globals.insert(reference, global);
            global
        });
        self.cursor.ins().symbol_value(types::I64, global)
    }

    pub(super) fn name(&mut self, reference: Reference) -> ExternalName {
        self.notes.references.push(reference);
        ExternalName::User(UserExternalNameRef::new(self.notes.references.len() - 1))
    }
}

/// A mask of `count` bits, which is 1 to 128.
pub(super) fn low_bits(count: u32) -> u128 {
    u128::MAX >> (128 - count)
}
