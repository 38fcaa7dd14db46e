//! Translates operations on floats. What baseline x86-64 lacks is a call, and `F16` is computed as `F32`.

use apus_lir::{BinaryOp, FloatCondition, Type, UnaryOp, Value};
use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::{self, InstBuilder, Opcode, types};

use super::Translator;
use crate::target::container;

const HALF_SIGN: u128 = 0x8000;

/// The type in which operations on a `ty` are carried out.
fn working(ty: Type) -> Type {
    if ty == Type::F16 { Type::F32 } else { ty }
}

/// One of the names of a library function for `F32` and for `F64`.
fn name_for(ty: Type, [single, double]: [&'static str; 2]) -> &'static str {
    if ty == Type::F64 { double } else { single }
}

impl Translator<'_> {
    pub(super) fn resize_float(&mut self, value: ir::Value, from: Type, to: Type) -> ir::Value {
        match (from, to) {
            _ if from == to => value,
            (Type::F16, _) => {
                let single = self.call_library("__extendhfsf2", &[value], types::F32);
                self.resize_float(single, Type::F32, to)
            }
            (_, Type::F16) => {
                self.call_library(name_for(from, ["__truncsfhf2", "__truncdfhf2"]), &[value], types::F16)
            }
            (_, Type::F32) => self.cursor.ins().fdemote(types::F32, value),
            _ => self.cursor.ins().fpromote(types::F64, value),
        }
    }

    fn widened(&mut self, value: Value) -> ir::Value {
        let (ty, value) = (self.type_of(value), self.value(value));
        self.resize_float(value, ty, working(ty))
    }

    fn call_math(&mut self, ty: Type, names: [&'static str; 2], arguments: &[ir::Value]) -> ir::Value {
        self.call_library(name_for(ty, names), arguments, container(working(ty)))
    }

    /// An operation on the bits of an `F16`. Widening would change those of a signaling NaN.
    fn half_bits(&mut self, opcode: Opcode, half: Value, mask: u128) -> ir::Value {
        let half = self.value(half);
        let bits = self.bitcast(half, types::I16);
        self.apply_with(opcode, bits, mask)
    }

    pub(super) fn float_binary(&mut self, op: BinaryOp, left: Value, right: Value) -> ir::Value {
        let ty = self.type_of(left);
        if (ty, op) == (Type::F16, BinaryOp::CopySign) {
            let magnitude = self.half_bits(Opcode::Band, left, !HALF_SIGN);
            let sign = self.half_bits(Opcode::Band, right, HALF_SIGN);
            let bits = self.cursor.ins().bor(magnitude, sign);
            return self.bitcast(bits, types::F16);
        }
        let [left, right] = [left, right].map(|operand| self.widened(operand));
        let result = match op {
            BinaryOp::FloatAdd => self.cursor.ins().fadd(left, right),
            BinaryOp::FloatSub => self.cursor.ins().fsub(left, right),
            BinaryOp::FloatMul => self.cursor.ins().fmul(left, right),
            BinaryOp::FloatDiv => self.cursor.ins().fdiv(left, right),
            BinaryOp::CopySign => self.cursor.ins().fcopysign(left, right),
            BinaryOp::FloatRem => self.call_math(ty, ["fmodf", "fmod"], &[left, right]),
            BinaryOp::FloatMin => self.call_math(ty, ["fminf", "fmin"], &[left, right]),
            BinaryOp::FloatMax => self.call_math(ty, ["fmaxf", "fmax"], &[left, right]),
            _ => unreachable!("{op:?} takes integers"),
        };
        self.resize_float(result, working(ty), ty)
    }

    pub(super) fn float_unary(&mut self, op: UnaryOp, operand: Value) -> ir::Value {
        let ty = self.type_of(operand);
        let half_bits = match (ty, op) {
            (Type::F16, UnaryOp::FloatNegate) => Some(self.half_bits(Opcode::Bxor, operand, HALF_SIGN)),
            (Type::F16, UnaryOp::FloatAbs) => Some(self.half_bits(Opcode::Band, operand, !HALF_SIGN)),
            _ => None,
        };
        if let Some(bits) = half_bits {
            return self.bitcast(bits, types::F16);
        }
        let value = self.widened(operand);
        let result = match op {
            UnaryOp::FloatNegate => self.cursor.ins().fneg(value),
            UnaryOp::FloatAbs => self.cursor.ins().fabs(value),
            UnaryOp::SquareRoot => self.cursor.ins().sqrt(value),
            UnaryOp::Floor => self.call_math(ty, ["floorf", "floor"], &[value]),
            UnaryOp::Ceiling => self.call_math(ty, ["ceilf", "ceil"], &[value]),
            UnaryOp::RoundTowardZero => self.call_math(ty, ["truncf", "trunc"], &[value]),
            UnaryOp::RoundHalfAway => self.call_math(ty, ["roundf", "round"], &[value]),
            UnaryOp::RoundHalfEven => self.call_math(ty, ["rintf", "rint"], &[value]),
            _ => unreachable!("{op:?} takes an integer"),
        };
        self.resize_float(result, working(ty), ty)
    }

    pub(super) fn multiply_add(&mut self, operands: [Value; 3]) -> ir::Value {
        let ty = self.type_of(operands[0]);
        // In `F32`, the result for an `F16` could be rounded twice.
        let wide = if ty == Type::F16 { Type::F64 } else { ty };
        let operands = operands.map(|operand| {
            let value = self.value(operand);
            self.resize_float(value, ty, wide)
        });
        let result = self.call_math(wide, ["fmaf", "fma"], &operands);
        self.resize_float(result, wide, ty)
    }

    pub(super) fn compare_floats(
        &mut self,
        condition: FloatCondition,
        left: Value,
        right: Value,
    ) -> ir::Value {
        let condition = match condition {
            FloatCondition::Equal => FloatCC::Equal,
            FloatCondition::NotEqual => FloatCC::NotEqual,
            FloatCondition::Less => FloatCC::LessThan,
            FloatCondition::LessOrEqual => FloatCC::LessThanOrEqual,
            FloatCondition::Greater => FloatCC::GreaterThan,
            FloatCondition::GreaterOrEqual => FloatCC::GreaterThanOrEqual,
            FloatCondition::Unordered => FloatCC::Unordered,
        };
        let [left, right] = [left, right].map(|operand| self.widened(operand));
        self.cursor.ins().fcmp(condition, left, right)
    }

    /// Saturates, since the plain conversions would trap on a value that does not fit even if it is never used.
    pub(super) fn float_to_integer(&mut self, operand: Value, to: Type, is_signed: bool) -> ir::Value {
        let (from, value) = (self.type_of(operand), self.widened(operand));
        let wide = match (to.bits(), is_signed) {
            (65.., true) => {
                self.call_library(name_for(from, ["__fixsfti", "__fixdfti"]), &[value], types::I128)
            }
            (65.., false) => {
                self.call_library(name_for(from, ["__fixunssfti", "__fixunsdfti"]), &[value], types::I128)
            }
            (64, false) => self.cursor.ins().fcvt_to_uint_sat(types::I64, value),
            _ => self.cursor.ins().fcvt_to_sint_sat(types::I64, value),
        };
        let result = self.fit(wide, container(to), false);
        self.wrap(result, to)
    }

    pub(super) fn integer_to_float(&mut self, operand: Value, to: Type, is_signed: bool) -> ir::Value {
        let (from, value) = (self.type_of(operand), self.filled(operand, is_signed));
        let result = match (from.bits(), is_signed) {
            (65.., true) => self.call_math(to, ["__floattisf", "__floattidf"], &[value]),
            (65.., false) => self.call_math(to, ["__floatuntisf", "__floatuntidf"], &[value]),
            (64, false) => self.cursor.ins().fcvt_from_uint(container(working(to)), value),
            _ => {
                let value = self.fit(value, types::I64, is_signed);
                self.cursor.ins().fcvt_from_sint(container(working(to)), value)
            }
        };
        self.resize_float(result, working(to), to)
    }
}
