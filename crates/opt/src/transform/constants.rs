//! Integer builtins on constants.

use apus_sil::{Builtin, Function, Inst, Op, Value};
use apus_types::{Primitive, Program};

/// The result of an instruction of `function`, if it is an integer builtin whose operands `constant` knows.
pub fn fold_builtin(
    inst: &Inst,
    function: &Function,
    program: &dyn Program,
    mut constant: impl FnMut(Value) -> Option<i128>,
) -> Option<i128> {
    let Op::Builtin(builtin, _) = inst.op else { return None };
    let mut args = [0; 2];
    let args = args.get_mut(..inst.operands.len())?;
    for (arg, &operand) in args.iter_mut().zip(&inst.operands) {
        *arg = constant(operand)?;
    }
    let operand = program.primitive(function.type_of(*inst.operands.first()?))?;
    fold_integers(builtin, args, operand, program.primitive(function.type_of(inst.results[0]))?)
}

/// The result of a builtin whose first operand is of kind `operand`; `None` if it would trap, or is not folded.
pub fn fold_integers(builtin: Builtin, args: &[i128], operand: Primitive, result: Primitive) -> Option<i128> {
    let (bits, is_signed) = integer_form(operand)?;
    let order = |a: i128, b: i128| if is_signed { a.cmp(&b) } else { (a as u128).cmp(&(b as u128)) };
    // An unsigned value of 128 bits may look negative, so exact arithmetic leaves those alone.
    let is_exact = is_signed || args.iter().all(|&arg| arg >= 0);
    let fitting = |value: Option<i128>| {
        value.filter(|&value| is_exact && (is_signed || value >= 0) && wrap(value, bits, is_signed) == value)
    };
    let amount = |amount: i128| u32::try_from(amount).ok().filter(|&amount| amount < bits);
    let unsigned = |value: i128| wrap(value, bits, false) as u128;
    let value = match (builtin, args) {
        (Builtin::Add, &[a, b]) => a.wrapping_add(b),
        (Builtin::Subtract, &[a, b]) => a.wrapping_sub(b),
        (Builtin::Multiply, &[a, b]) => a.wrapping_mul(b),
        (Builtin::CheckedAdd, &[a, b]) => fitting(a.checked_add(b))?,
        (Builtin::CheckedSubtract, &[a, b]) => fitting(a.checked_sub(b))?,
        (Builtin::CheckedMultiply, &[a, b]) => fitting(a.checked_mul(b))?,
        (Builtin::Divide, &[a, b]) => fitting(a.checked_div(b))?,
        (Builtin::Remainder, &[a, b]) => fitting(a.checked_rem(b))?,
        (Builtin::Negate, &[a]) => a.wrapping_neg(),
        (Builtin::Equal, &[a, b]) => i128::from(a == b),
        (Builtin::Less, &[a, b]) => i128::from(order(a, b).is_lt()),
        (Builtin::LessOrEqual, &[a, b]) => i128::from(order(a, b).is_le()),
        (Builtin::And, &[a, b]) => a & b,
        (Builtin::Or, &[a, b]) => a | b,
        (Builtin::Xor, &[a, b]) => a ^ b,
        (Builtin::Not, &[a]) => !a,
        (Builtin::ShiftLeft, &[a, b]) => a << amount(b)?,
        (Builtin::ShiftRight, &[a, b]) if is_signed => a >> amount(b)?,
        (Builtin::ShiftRight, &[a, b]) => (unsigned(a) >> amount(b)?) as i128,
        (Builtin::LeadingZeros, &[a]) => (unsigned(a).leading_zeros() - (u128::BITS - bits)).into(),
        (Builtin::TrailingZeros, &[a]) => a.trailing_zeros().min(bits).into(),
        (Builtin::PopulationCount, &[a]) => unsigned(a).count_ones().into(),
        (Builtin::Convert | Builtin::BitCast | Builtin::AssumeNonNegative, &[a])
        | (Builtin::Expect, &[a, _]) => a,
        _ => return None,
    };
    let (bits, is_signed) = integer_form(result)?;
    Some(wrap(value, bits, is_signed))
}

/// The width, and whether it is signed.
fn integer_form(primitive: Primitive) -> Option<(u32, bool)> {
    match primitive {
        Primitive::Integer { bits, is_signed } => Some((bits.into(), is_signed)),
        Primitive::Bool => Some((1, false)),
        Primitive::Float { .. } | Primitive::Pointer | Primitive::TaggedObject => None,
    }
}

fn wrap(value: i128, bits: u32, is_signed: bool) -> i128 {
    let unused = i128::BITS - bits;
    if is_signed { value << unused >> unused } else { ((value as u128) << unused >> unused) as i128 }
}

#[cfg(test)]
mod tests {
    use super::*;

    const INT8: Primitive = Primitive::Integer { bits: 8, is_signed: true };
    const UINT8: Primitive = Primitive::Integer { bits: 8, is_signed: false };
    const UINT128: Primitive = Primitive::Integer { bits: 128, is_signed: false };

    #[test]
    fn wraps_to_the_width_and_sign_of_the_result() {
        assert_eq!(fold_integers(Builtin::Add, &[127, 1], INT8, INT8), Some(-128));
        assert_eq!(fold_integers(Builtin::Convert, &[-1], INT8, UINT8), Some(255));
        assert_eq!(fold_integers(Builtin::Not, &[1], Primitive::Bool, Primitive::Bool), Some(0));
        assert_eq!(fold_integers(Builtin::LeadingZeros, &[-1], INT8, INT8), Some(0));
    }

    #[test]
    fn leaves_what_would_trap() {
        assert_eq!(fold_integers(Builtin::CheckedAdd, &[127, 1], INT8, INT8), None);
        assert_eq!(fold_integers(Builtin::CheckedSubtract, &[0, 1], UINT128, UINT128), None);
        assert_eq!(fold_integers(Builtin::Divide, &[1, 0], INT8, INT8), None);
    }

    #[test]
    fn reads_the_top_bit_of_an_unsigned_value_as_large() {
        assert_eq!(fold_integers(Builtin::Less, &[1, -1], UINT128, Primitive::Bool), Some(1));
        assert_eq!(fold_integers(Builtin::CheckedAdd, &[-1, 1], UINT128, UINT128), None);
    }
}
