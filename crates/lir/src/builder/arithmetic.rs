//! Builds arithmetic, comparisons and conversions.

use std::cmp::Ordering;

use crate::{
    BinaryOp, Builder, Conversion, FloatCondition, Instruction, IntCondition, OverflowOp, Type, UnaryOp,
    Value, ValueKind,
};

impl Builder {
    #[track_caller]
    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let ty = self.common_type(left, right);
        assert_ne!(ty, Type::Ptr, "{op:?} does not take pointers");
        self.emit_value(Instruction::Binary(op, left, right), ty)
    }

    /// [`Builder::binary`] with a constant on the right.
    #[track_caller]
    pub fn binary_with(&mut self, op: BinaryOp, left: Value, right: impl Into<i128>) -> Value {
        let right = self.int(self.type_of(left), right);
        self.binary(op, left, right)
    }

    /// Flips every bit of an integer.
    #[track_caller]
    pub fn not(&mut self, value: Value) -> Value {
        self.binary_with(BinaryOp::Xor, value, -1)
    }

    pub fn unary(&mut self, op: UnaryOp, operand: Value) -> Value {
        self.emit_value(Instruction::Unary(op, operand), self.type_of(operand))
    }

    /// The wrapped result, and whether it overflowed.
    #[track_caller]
    pub fn overflowing(&mut self, op: OverflowOp, left: Value, right: Value) -> (Value, Value) {
        let ty = self.common_type(left, right);
        let results = self.emit(Instruction::Overflowing(op, left, right), [ty, Type::I1]);
        (results[0], results[1])
    }

    /// `left * right + addend` on floats, rounded once.
    #[track_caller]
    pub fn multiply_add(&mut self, left: Value, right: Value, addend: Value) -> Value {
        let ty = self.common_type(left, right);
        self.expect_type(addend, ty);
        self.emit_value(Instruction::MultiplyAdd(left, right, addend), ty)
    }

    #[track_caller]
    pub fn compare(&mut self, condition: IntCondition, left: Value, right: Value) -> Value {
        assert!(!self.common_type(left, right).is_float(), "floats need `compare_floats`");
        self.emit_value(Instruction::Compare(condition, left, right), Type::I1)
    }

    /// [`Builder::compare`] with a constant on the right.
    #[track_caller]
    pub fn compare_with(&mut self, condition: IntCondition, left: Value, right: impl Into<i128>) -> Value {
        let right = self.int(self.type_of(left), right);
        self.compare(condition, left, right)
    }

    #[track_caller]
    pub fn compare_floats(&mut self, condition: FloatCondition, left: Value, right: Value) -> Value {
        assert!(self.common_type(left, right).is_float(), "integers need `compare`");
        self.emit_value(Instruction::CompareFloats(condition, left, right), Type::I1)
    }

    #[track_caller]
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.expect_type(condition, Type::I1);
        let ty = self.common_type(if_true, if_false);
        self.emit_value(Instruction::Select { condition, if_true, if_false }, ty)
    }

    /// Converts `value` to `ty`. A value that has that type already is given back.
    pub fn convert(&mut self, conversion: Conversion, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ty {
            return value;
        }
        self.emit_value(Instruction::Convert(conversion, value), ty)
    }

    /// The bits of `value` as any other type: high bits are dropped, or filled with zeros.
    pub fn reinterpret(&mut self, value: Value, ty: Type) -> Value {
        let from = self.type_of(value);
        match self.kind_of(value) {
            _ if from == ty => return value,
            ValueKind::Constant(bits) => return self.constant(ty, bits),
            ValueKind::Undefined if ty.bits() <= from.bits() => return self.undefined(ty),
            _ => {}
        }
        let as_int = |ty: Type| Type::Int(ty.bits() as u8);
        let to_int = if from == Type::Ptr { Conversion::PointerToInt } else { Conversion::Bitcast };
        let bits = self.convert(to_int, value, as_int(from));
        let bits = self.resize(bits, as_int(ty), false);
        let from_int = if ty == Type::Ptr { Conversion::IntToPointer } else { Conversion::Bitcast };
        self.convert(from_int, bits, ty)
    }

    /// Truncates or extends an integer to `ty`.
    pub fn resize(&mut self, value: Value, ty: Type, signed: bool) -> Value {
        match ty.bits().cmp(&self.type_of(value).bits()) {
            Ordering::Equal => value,
            Ordering::Less => self.convert(Conversion::Truncate, value, ty),
            Ordering::Greater if signed => self.convert(Conversion::SignExtend, value, ty),
            Ordering::Greater => self.convert(Conversion::ZeroExtend, value, ty),
        }
    }

    #[track_caller]
    fn common_type(&self, left: Value, right: Value) -> Type {
        self.expect_type(right, self.type_of(left));
        self.type_of(left)
    }
}
