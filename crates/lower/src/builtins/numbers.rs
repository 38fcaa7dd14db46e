//! The builtins on integers, floats, pointers and Bool.

use std::cmp::Ordering;
use std::rc::Rc;

use apus_lir::{self as lir, BinaryOp, Conversion, FloatCondition, IntCondition, OverflowOp, UnaryOp, Value};
use apus_sil::Builtin;
use apus_source::Name;
use apus_types::{Primitive, Type};

use crate::emitter::Emitter;
use crate::repr::Repr;
use crate::values::Lowered;

/// Pointers and Bool count as unsigned.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Signed,
    Unsigned,
    Float,
}

impl Kind {
    fn pick<T>(self, signed: T, unsigned: T) -> T {
        if self == Kind::Signed { signed } else { unsigned }
    }
}

impl Emitter<'_, '_> {
    /// `ty` is the type of the first operand.
    pub fn arithmetic(
        &mut self,
        builtin: Builtin,
        operands: &[Value],
        ty: Type,
        result: Rc<Repr>,
    ) -> Lowered {
        let kind = self.kind_of(ty);
        if let Some((op, traps)) = overflow_op(builtin, kind) {
            let (value, overflowed) = self.b.overflowing(op, operands[0], operands[1]);
            if !traps {
                return Lowered::registers(result, &[value, overflowed]);
            }
            self.trap_if(overflowed, Name::from("arithmetic overflow"));
            return Lowered::registers(result, &[value]);
        }
        let value = match (builtin, operands) {
            (Builtin::Convert, &[value]) => self.convert(value, kind, &result),
            (Builtin::Not, &[value]) => self.b.not(value),
            (Builtin::Negate, &[value]) if kind != Kind::Float => {
                let zero = self.b.zero(self.b.type_of(value));
                self.b.binary(BinaryOp::Sub, zero, value)
            }
            (Builtin::ByteSwap, &[value]) if self.b.type_of(value) == lir::Type::I8 => value,
            (Builtin::TopBitsOfBytes, &[group]) => self.b.top_bits_of_bytes(group),
            (Builtin::MatchBytes, &[group, byte]) => self.b.match_bytes(group, byte),
            (Builtin::FusedMultiplyAdd, &[left, right, addend]) => self.b.multiply_add(left, right, addend),
            (Builtin::Equal | Builtin::Less | Builtin::LessOrEqual, &[left, right]) => {
                self.compare(builtin, kind, left, right)
            }
            (_, &[value]) => self.b.unary(unary_op(builtin), value),
            _ => self.b.binary(binary_op(builtin, kind), operands[0], operands[1]),
        };
        Lowered::registers(result, &[value])
    }

    fn kind_of(&self, ty: Type) -> Kind {
        match self.cx.program.primitive(ty) {
            Some(Primitive::Integer { is_signed: true, .. }) => Kind::Signed,
            Some(Primitive::Float { .. }) => Kind::Float,
            _ => Kind::Unsigned,
        }
    }

    fn compare(&mut self, builtin: Builtin, kind: Kind, left: Value, right: Value) -> Value {
        use IntCondition::{Equal, SignedLess, SignedLessOrEqual, UnsignedLess, UnsignedLessOrEqual};
        let (integers, floats) = match builtin {
            Builtin::Equal => (Equal, FloatCondition::Equal),
            Builtin::Less => (kind.pick(SignedLess, UnsignedLess), FloatCondition::Less),
            _ => (kind.pick(SignedLessOrEqual, UnsignedLessOrEqual), FloatCondition::LessOrEqual),
        };
        match kind {
            Kind::Float => self.b.compare_floats(floats, left, right),
            _ => self.b.compare(integers, left, right),
        }
    }

    fn convert(&mut self, value: Value, from: Kind, result: &Repr) -> Value {
        let (to, ty) = (self.kind_of(result.ty), result.scalar_type());
        let conversion = match (from, to) {
            (Kind::Float, Kind::Float) => match ty.bits().cmp(&self.b.type_of(value).bits()) {
                Ordering::Less => Conversion::FloatTruncate,
                _ => Conversion::FloatExtend,
            },
            (Kind::Float, _) => to.pick(Conversion::FloatToSigned, Conversion::FloatToUnsigned),
            (_, Kind::Float) => from.pick(Conversion::SignedToFloat, Conversion::UnsignedToFloat),
            (Kind::Signed, _) => {
                let resized = self.b.resize(value, lir::Type::Int(ty.bits() as u8), true);
                return self.b.reinterpret(resized, ty);
            }
            (Kind::Unsigned, _) => return self.b.reinterpret(value, ty),
        };
        self.b.convert(conversion, value, ty)
    }
}

/// The operation, and whether overflow traps.
fn overflow_op(builtin: Builtin, kind: Kind) -> Option<(OverflowOp, bool)> {
    let add = kind.pick(OverflowOp::SignedAdd, OverflowOp::UnsignedAdd);
    let subtract = kind.pick(OverflowOp::SignedSub, OverflowOp::UnsignedSub);
    let multiply = kind.pick(OverflowOp::SignedMul, OverflowOp::UnsignedMul);
    Some(match builtin {
        Builtin::AddWithOverflow => (add, false),
        Builtin::SubtractWithOverflow => (subtract, false),
        Builtin::MultiplyWithOverflow => (multiply, false),
        Builtin::CheckedAdd => (add, true),
        Builtin::CheckedSubtract => (subtract, true),
        Builtin::CheckedMultiply => (multiply, true),
        _ => return None,
    })
}

fn unary_op(builtin: Builtin) -> UnaryOp {
    match builtin {
        Builtin::Negate => UnaryOp::FloatNegate,
        Builtin::LeadingZeros => UnaryOp::LeadingZeros,
        Builtin::TrailingZeros => UnaryOp::TrailingZeros,
        Builtin::PopulationCount => UnaryOp::PopulationCount,
        Builtin::ByteSwap => UnaryOp::ByteSwap,
        Builtin::SquareRoot => UnaryOp::SquareRoot,
        Builtin::Absolute => UnaryOp::FloatAbs,
        Builtin::RoundDown => UnaryOp::Floor,
        Builtin::RoundUp => UnaryOp::Ceiling,
        Builtin::RoundTowardZero => UnaryOp::RoundTowardZero,
        Builtin::RoundTiesAway => UnaryOp::RoundHalfAway,
        Builtin::RoundTiesEven => UnaryOp::RoundHalfEven,
        _ => unreachable!("specialization replaces `{}`", builtin.name()),
    }
}

fn binary_op(builtin: Builtin, kind: Kind) -> BinaryOp {
    match (builtin, kind) {
        (Builtin::Add, Kind::Float) => BinaryOp::FloatAdd,
        (Builtin::Subtract, Kind::Float) => BinaryOp::FloatSub,
        (Builtin::Multiply, Kind::Float) => BinaryOp::FloatMul,
        (Builtin::Divide, Kind::Float) => BinaryOp::FloatDiv,
        (Builtin::Remainder, Kind::Float) => BinaryOp::FloatRem,
        (Builtin::CopySign, _) => BinaryOp::CopySign,
        (Builtin::Add, _) => BinaryOp::Add,
        (Builtin::Subtract, _) => BinaryOp::Sub,
        (Builtin::Multiply, _) => BinaryOp::Mul,
        (Builtin::Divide, _) => kind.pick(BinaryOp::SignedDiv, BinaryOp::UnsignedDiv),
        (Builtin::Remainder, _) => kind.pick(BinaryOp::SignedRem, BinaryOp::UnsignedRem),
        (Builtin::And, _) => BinaryOp::And,
        (Builtin::Or, _) => BinaryOp::Or,
        (Builtin::Xor, _) => BinaryOp::Xor,
        (Builtin::ShiftLeft, _) => BinaryOp::ShiftLeft,
        (Builtin::ShiftRight, _) => kind.pick(BinaryOp::SignedShiftRight, BinaryOp::UnsignedShiftRight),
        _ => unreachable!("specialization replaces `{}`", builtin.name()),
    }
}
