//! The atomic operations of `Builtin`. LIR has them for integers, so pointers are converted.

use std::rc::Rc;

use apus_lir::{AtomicOp, Conversion, Type, Value};
use apus_sil::{Builtin, Inst};

use crate::function::Lowering;
use crate::repr::Repr;
use crate::values::Lowered;

impl Lowering<'_, '_> {
    pub(super) fn atomic(&mut self, builtin: Builtin, inst: &Inst, repr: Rc<Repr>) -> Lowered {
        let operands: Vec<Value> = inst.operands.iter().map(|&operand| self.scalar(operand)).collect();
        let b = &mut self.e.b;
        let Some((&address, values)) = operands.split_first() else {
            b.fence();
            return self.e.undefined(repr);
        };
        let as_integer = |&value: &Value| match b.type_of(value) {
            Type::Ptr => b.convert(Conversion::PointerToInt, value, Type::I64),
            _ => value,
        };
        let values: Vec<Value> = values.iter().map(as_integer).collect();
        let found = match builtin {
            Builtin::AtomicStore => {
                b.atomic_store(values[0], address);
                return self.e.undefined(repr);
            }
            Builtin::AtomicLoad => b.atomic_load(Type::Int(repr.scalar_type().bits() as u8), address),
            Builtin::AtomicCompareExchange => b.compare_exchange(address, values[0], values[1]),
            Builtin::AtomicAdd => b.atomic_update(AtomicOp::Add, address, values[0]),
            Builtin::AtomicAnd => b.atomic_update(AtomicOp::And, address, values[0]),
            Builtin::AtomicOr => b.atomic_update(AtomicOp::Or, address, values[0]),
            Builtin::AtomicXor => b.atomic_update(AtomicOp::Xor, address, values[0]),
            _ => b.atomic_update(AtomicOp::Exchange, address, values[0]),
        };
        let result = match repr.scalar_type() {
            Type::Ptr => b.convert(Conversion::IntToPointer, found, Type::Ptr),
            _ => found,
        };
        Lowered::registers(repr, &[result])
    }
}
