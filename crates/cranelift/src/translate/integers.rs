//! Translates operations on integers. One of an odd width has zeros above its bits, between any two operations.

use std::cmp::Ordering;

use apus_lir::{BinaryOp, IntCondition, OverflowOp, Type, UnaryOp, Value};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, Opcode, types};

use super::Translator;
use super::operands::{Operand, low_bits};
use crate::target::container;

/// How many bits of its container a `ty` leaves unused.
fn slack(ty: Type) -> u32 {
    container(ty).bits() - ty.bits()
}

fn signed(bits: u128, ty: Type) -> i128 {
    (bits << (128 - ty.bits())) as i128 >> (128 - ty.bits())
}

/// `None` for the operations that are left to run time. The result may have bits beyond the type's.
fn fold(op: BinaryOp, left: u128, right: u128) -> Option<u128> {
    match op {
        BinaryOp::Add | BinaryOp::AddInRange => Some(left.wrapping_add(right)),
        BinaryOp::Sub | BinaryOp::SubInRange => Some(left.wrapping_sub(right)),
        BinaryOp::Mul | BinaryOp::MulInRange => Some(left.wrapping_mul(right)),
        BinaryOp::And => Some(left & right),
        BinaryOp::Or => Some(left | right),
        BinaryOp::Xor => Some(left ^ right),
        BinaryOp::ShiftLeft => left.checked_shl(right as u32),
        BinaryOp::UnsignedShiftRight => left.checked_shr(right as u32),
        _ => None,
    }
}

/// Cranelift's name for the condition, and the orderings in which it holds.
fn comparison(condition: IntCondition) -> (IntCC, fn(Ordering) -> bool) {
    match condition {
        IntCondition::Equal => (IntCC::Equal, Ordering::is_eq),
        IntCondition::NotEqual => (IntCC::NotEqual, Ordering::is_ne),
        IntCondition::SignedLess => (IntCC::SignedLessThan, Ordering::is_lt),
        IntCondition::SignedLessOrEqual => (IntCC::SignedLessThanOrEqual, Ordering::is_le),
        IntCondition::SignedGreater => (IntCC::SignedGreaterThan, Ordering::is_gt),
        IntCondition::SignedGreaterOrEqual => (IntCC::SignedGreaterThanOrEqual, Ordering::is_ge),
        IntCondition::UnsignedLess => (IntCC::UnsignedLessThan, Ordering::is_lt),
        IntCondition::UnsignedLessOrEqual => (IntCC::UnsignedLessThanOrEqual, Ordering::is_le),
        IntCondition::UnsignedGreater => (IntCC::UnsignedGreaterThan, Ordering::is_gt),
        IntCondition::UnsignedGreaterOrEqual => (IntCC::UnsignedGreaterThanOrEqual, Ordering::is_ge),
    }
}

impl Translator<'_> {
    pub(super) fn apply(&mut self, opcode: Opcode, left: ir::Value, right: ir::Value) -> ir::Value {
        let ty = self.cursor.func.dfg.value_type(left);
        let (instruction, graph) = self.cursor.ins().Binary(opcode, ty, left, right);
        graph.first_result(instruction)
    }

    pub(super) fn apply_with(&mut self, opcode: Opcode, left: ir::Value, right: u128) -> ir::Value {
        let right = self.constant(self.cursor.func.dfg.value_type(left), right);
        self.apply(opcode, left, right)
    }

    pub(super) fn shift(&mut self, opcode: Opcode, value: ir::Value, amount: u32) -> ir::Value {
        if amount == 0 {
            return value;
        }
        let amount = self.constant(types::I8, amount.into());
        self.apply(opcode, value, amount)
    }

    pub(super) fn compare_with(&mut self, condition: IntCC, left: ir::Value, right: u128) -> ir::Value {
        let right = self.constant(self.cursor.func.dfg.value_type(left), right);
        self.cursor.ins().icmp(condition, left, right)
    }

    /// Clears the bits above those of a `ty`.
    pub(super) fn wrap(&mut self, value: ir::Value, ty: Type) -> ir::Value {
        if slack(ty) == 0 { value } else { self.apply_with(Opcode::Band, value, low_bits(ty.bits())) }
    }

    /// `value`, extended to the whole of its container.
    pub(super) fn filled(&mut self, value: Value, is_signed: bool) -> ir::Value {
        let unused = if is_signed { slack(self.type_of(value)) } else { 0 };
        let value = self.value(value);
        let raised = self.shift(Opcode::Ishl, value, unused);
        self.shift(Opcode::Sshr, raised, unused)
    }

    /// Moves `value` to another container.
    pub(super) fn fit(&mut self, value: ir::Value, ty: ir::Type, is_signed: bool) -> ir::Value {
        match ty.bits().cmp(&self.cursor.func.dfg.value_type(value).bits()) {
            Ordering::Equal => value,
            Ordering::Less => self.cursor.ins().ireduce(ty, value),
            Ordering::Greater if is_signed => self.cursor.ins().sextend(ty, value),
            Ordering::Greater => self.cursor.ins().uextend(ty, value),
        }
    }

    pub(super) fn resize(&mut self, value: Value, to: Type, is_signed: bool) -> Operand {
        let from = self.type_of(value);
        match self.operand(value) {
            operand if from.bits() == to.bits() => operand,
            Operand::Constant(bits) => Operand::Constant(
                if is_signed { signed(bits, from) as u128 } else { bits } & low_bits(to.bits()),
            ),
            _ => {
                let value = self.filled(value, is_signed);
                let value = self.fit(value, container(to), is_signed);
                if is_signed || to.bits() < from.bits() { self.wrap(value, to) } else { value }.into()
            }
        }
    }

    pub(super) fn compare(&mut self, condition: IntCondition, left: Value, right: Value) -> Operand {
        let (code, holds) = comparison(condition);
        let (ty, is_signed) = (self.type_of(left), code != code.unsigned());
        if let (Operand::Constant(a), Operand::Constant(b)) = (self.operand(left), self.operand(right)) {
            let ordering = if is_signed { signed(a, ty).cmp(&signed(b, ty)) } else { a.cmp(&b) };
            return Operand::Constant(holds(ordering).into());
        }
        let [left, right] = [left, right].map(|operand| self.filled(operand, is_signed));
        self.cursor.ins().icmp(code, left, right).into()
    }

    pub(super) fn integer_binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Operand {
        let ty = self.type_of(left);
        if let (Operand::Constant(a), Operand::Constant(b)) = (self.operand(left), self.operand(right))
            && let Some(bits) = fold(op, a, b)
        {
            return Operand::Constant(bits & low_bits(ty.bits()));
        }
        let (opcode, for_128_bits) = match op {
            BinaryOp::Add | BinaryOp::AddInRange => (Opcode::Iadd, None),
            BinaryOp::Sub | BinaryOp::SubInRange => (Opcode::Isub, None),
            BinaryOp::Mul | BinaryOp::MulInRange => (Opcode::Imul, None),
            BinaryOp::SignedDiv => (Opcode::Sdiv, Some("__divti3")),
            BinaryOp::UnsignedDiv => (Opcode::Udiv, Some("__udivti3")),
            BinaryOp::SignedRem => (Opcode::Srem, Some("__modti3")),
            BinaryOp::UnsignedRem => (Opcode::Urem, Some("__umodti3")),
            BinaryOp::And => (Opcode::Band, None),
            BinaryOp::Or => (Opcode::Bor, None),
            BinaryOp::Xor => (Opcode::Bxor, None),
            BinaryOp::ShiftLeft => (Opcode::Ishl, None),
            BinaryOp::SignedShiftRight => (Opcode::Sshr, None),
            BinaryOp::UnsignedShiftRight => (Opcode::Ushr, None),
            _ => unreachable!("{op:?} takes floats"),
        };
        let is_signed = matches!(opcode, Opcode::Sdiv | Opcode::Srem | Opcode::Sshr);
        let [left, right] = [left, right].map(|operand| self.filled(operand, is_signed));
        let result = match for_128_bits.filter(|_| ty.bits() > 64) {
            Some(name) => self.call_library(name, &[left, right], types::I128),
            None => self.apply(opcode, left, right),
        };
        let may_spill =
            is_signed || matches!(opcode, Opcode::Iadd | Opcode::Isub | Opcode::Imul | Opcode::Ishl);
        if may_spill { self.wrap(result, ty) } else { result }.into()
    }

    pub(super) fn integer_unary(&mut self, op: UnaryOp, operand: Value) -> ir::Value {
        let (ty, value) = (self.type_of(operand), self.value(operand));
        match op {
            UnaryOp::LeadingZeros => {
                let count = self.cursor.ins().clz(value);
                if slack(ty) == 0 { count } else { self.apply_with(Opcode::Isub, count, slack(ty).into()) }
            }
            UnaryOp::TrailingZeros => {
                let bounded =
                    if slack(ty) == 0 { value } else { self.apply_with(Opcode::Bor, value, 1 << ty.bits()) };
                self.cursor.ins().ctz(bounded)
            }
            UnaryOp::PopulationCount => self.cursor.ins().popcnt(value),
            UnaryOp::ByteSwap => {
                let swapped = self.cursor.ins().bswap(value);
                self.shift(Opcode::Ushr, swapped, slack(ty))
            }
            _ => unreachable!("{op:?} takes a float"),
        }
    }

    /// An odd width is moved to the top of its container, where the two overflow together.
    pub(super) fn overflowing(
        &mut self,
        op: OverflowOp,
        left: Value,
        right: Value,
    ) -> (ir::Value, ir::Value) {
        let ty = self.type_of(left);
        let is_product = matches!(op, OverflowOp::SignedMul | OverflowOp::UnsignedMul);
        let (left, right) = (self.value(left), self.filled(right, op == OverflowOp::SignedMul));
        let left = self.shift(Opcode::Ishl, left, slack(ty));
        let right = self.shift(Opcode::Ishl, right, if is_product { 0 } else { slack(ty) });
        let (wrapped, overflowed) = match op {
            OverflowOp::SignedAdd => self.cursor.ins().sadd_overflow(left, right),
            OverflowOp::UnsignedAdd => self.cursor.ins().uadd_overflow(left, right),
            OverflowOp::SignedSub => self.cursor.ins().ssub_overflow(left, right),
            OverflowOp::UnsignedSub => self.cursor.ins().usub_overflow(left, right),
            OverflowOp::SignedMul if ty.bits() > 64 => self.wide_signed_product(left, right),
            OverflowOp::UnsignedMul if ty.bits() > 64 => self.wide_unsigned_product(left, right),
            OverflowOp::SignedMul => self.cursor.ins().smul_overflow(left, right),
            OverflowOp::UnsignedMul => self.cursor.ins().umul_overflow(left, right),
        };
        (self.shift(Opcode::Ushr, wrapped, slack(ty)), overflowed)
    }

    fn wide_unsigned_product(&mut self, left: ir::Value, right: ir::Value) -> (ir::Value, ir::Value) {
        let [(left_low, left_high), (right_low, right_high)] =
            [left, right].map(|it| self.cursor.ins().isplit(it));
        let [left_is_wide, right_is_wide] =
            [left_high, right_high].map(|it| self.compare_with(IntCC::NotEqual, it, 0));
        let both_are_wide = self.cursor.ins().band(left_is_wide, right_is_wide);
        // Unless both are wide, one of these two is zero.
        let (first, first_overflowed) = self.cursor.ins().umul_overflow(left_high, right_low);
        let (second, second_overflowed) = self.cursor.ins().umul_overflow(left_low, right_high);
        let (cross, carry) =
            (self.cursor.ins().iadd(first, second), self.cursor.ins().umulhi(left_low, right_low));
        let (high, sum_overflowed) = self.cursor.ins().uadd_overflow(cross, carry);
        let low = self.cursor.ins().imul(left_low, right_low);
        let others = [first_overflowed, second_overflowed, sum_overflowed];
        let overflowed =
            others.into_iter().fold(both_are_wide, |any, other| self.cursor.ins().bor(any, other));
        (self.cursor.ins().iconcat(low, high), overflowed)
    }

    fn wide_signed_product(&mut self, left: ir::Value, right: ir::Value) -> (ir::Value, ir::Value) {
        let [left_magnitude, right_magnitude] = [left, right].map(|it| self.cursor.ins().iabs(it));
        let (magnitude, overflowed) = self.wide_unsigned_product(left_magnitude, right_magnitude);
        let signs = self.cursor.ins().bxor(left, right);
        let is_negative = self.shift(Opcode::Ushr, signs, 127);
        let limit = self.apply_with(Opcode::Iadd, is_negative, i128::MAX as u128);
        let is_beyond = self.cursor.ins().icmp(IntCC::UnsignedGreaterThan, magnitude, limit);
        (self.cursor.ins().imul(left, right), self.cursor.ins().bor(overflowed, is_beyond))
    }
}
