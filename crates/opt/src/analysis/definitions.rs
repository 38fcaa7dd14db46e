//! What made each value of a function. It keeps its own record, so the function can be changed meanwhile.

use apus_sil::{Function, Inst, Op, Value, Values};
use cranelift_entity::SecondaryMap;

use super::flow::ControlFlow;

#[derive(Default)]
pub struct Definitions(SecondaryMap<Value, Option<(Op, Values)>>);

impl Definitions {
    pub fn new(function: &Function, flow: &ControlFlow) -> Definitions {
        let mut definitions = Definitions(SecondaryMap::with_capacity(function.values.len()));
        flow.order
            .iter()
            .flat_map(|&block| &function.blocks[block].insts)
            .for_each(|inst| definitions.record(inst));
        definitions
    }

    pub fn record(&mut self, inst: &Inst) {
        if let [result] = inst.results[..] {
            self.0[result] = Some((inst.op.clone(), inst.operands.clone()));
        }
    }

    /// The operation and its operands; `None` for a parameter, or one of several results.
    pub fn get(&self, value: Value) -> Option<(&Op, &[Value])> {
        self.0[value].as_ref().map(|(op, operands)| (op, &operands[..]))
    }

    /// The value of an integer or a condition, or the case of an enum.
    pub fn constant(&self, value: Value) -> Option<i128> {
        match *self.get(value)?.0 {
            Op::Integer(constant) => Some(constant),
            Op::Enum(case) => Some(case.into()),
            _ => None,
        }
    }
}
