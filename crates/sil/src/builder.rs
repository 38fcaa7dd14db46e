//! Appends instructions to a block. To change a block in the middle, take its instructions and append them again.

use apus_types::Type;

use crate::{
    Block, Function, Inst, LoadKind, Location, Op, Ownership, Terminator, TerminatorKind, Value, Values,
};

pub struct Builder<'f> {
    pub function: &'f mut Function,
    pub block: Block,
    /// Given to everything that is built.
    pub location: Location,
}

impl Function {
    pub fn at_end(&mut self, block: Block, location: Location) -> Builder<'_> {
        Builder { function: self, block, location }
    }
}

impl Builder<'_> {
    /// An instruction whose results exist already.
    pub fn push(&mut self, op: Op, operands: &[Value], results: &[Value]) {
        let inst = Inst::new(op, operands, results, self.location.clone());
        self.function.blocks[self.block].insts.push(inst);
    }

    /// An instruction without results.
    pub fn effect(&mut self, op: Op, operands: &[Value]) {
        self.push(op, operands, &[]);
    }

    pub fn value(&mut self, op: Op, operands: &[Value], ty: Type, ownership: Ownership) -> Value {
        let result = self.function.add_value(ty, ownership);
        self.push(op, operands, &[result]);
        result
    }

    pub fn owned(&mut self, op: Op, operands: &[Value], ty: Type) -> Value {
        self.value(op, operands, ty, Ownership::Owned)
    }

    pub fn borrowed(&mut self, op: Op, operands: &[Value], ty: Type) -> Value {
        self.value(op, operands, ty, Ownership::Borrowed)
    }

    pub fn address(&mut self, op: Op, operands: &[Value], ty: Type) -> Value {
        self.value(op, operands, ty, Ownership::Address)
    }

    pub fn void(&mut self) -> Value {
        self.owned(Op::Aggregate, &[], Type::void())
    }

    pub fn copy(&mut self, value: Value) -> Value {
        self.owned(Op::Copy, &[value], self.function.type_of(value))
    }

    pub fn destroy(&mut self, value: Value) {
        self.effect(Op::Destroy, &[value]);
    }

    pub fn load(&mut self, kind: LoadKind, address: Value) -> Value {
        let ownership = if kind == LoadKind::Borrow { Ownership::Borrowed } else { Ownership::Owned };
        self.value(Op::Load(kind), &[address], self.function.type_of(address), ownership)
    }

    pub fn store(&mut self, value: Value, address: Value) {
        self.effect(Op::Store, &[value, address]);
    }

    pub fn destructure(&mut self, aggregate: Value, field_types: &[Type]) -> Values {
        let fields: Values =
            field_types.iter().map(|&ty| self.function.add_value(ty, Ownership::Owned)).collect();
        self.push(Op::Destructure, &[aggregate], &fields);
        fields
    }

    pub fn terminate(&mut self, kind: TerminatorKind, operands: &[Value], targets: &[Block]) {
        self.function.blocks[self.block].terminator =
            Terminator::new(kind, operands, targets, self.location.clone());
    }

    pub fn jump(&mut self, target: Block, args: &[Value]) {
        self.function.blocks[self.block].terminator = Terminator::jump(target, args, self.location.clone());
    }
}
