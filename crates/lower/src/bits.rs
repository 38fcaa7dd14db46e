//! Regroups the bytes that scalars hold. Constants are folded, so a constant value stays one.

use apus_lir::{BinaryOp, Builder, Type, Value};

use crate::repr::Scalar;

/// A scalar and its offset in the value that it belongs to.
pub(crate) type Piece = (u64, Value);

/// The bytes at `wanted`, with zeros where no piece lies, or `None` if no piece has any of them. Where
/// pieces overlap, their bits are combined.
pub(crate) fn gather(b: &mut Builder, pieces: &[Piece], wanted: Scalar) -> Option<Value> {
    let extent = |b: &Builder, &(offset, value): &Piece| Scalar::new(offset, b.type_of(value));
    let overlapping: Vec<Piece> =
        pieces.iter().filter(|piece| extent(b, piece).overlaps(wanted)).copied().collect();
    if let [(offset, value)] = overlapping[..]
        && offset == wanted.offset
    {
        return Some(b.reinterpret(value, wanted.ty));
    }
    let mut combined = None;
    for (offset, value) in overlapping {
        let bits = as_integer(b, value);
        let bits = shift(b, BinaryOp::UnsignedShiftRight, bits, wanted.offset.saturating_sub(offset) * 8);
        let bits = b.reinterpret(bits, Scalar::bytes(0, wanted.size()).ty);
        let bits = shift(b, BinaryOp::ShiftLeft, bits, offset.saturating_sub(wanted.offset) * 8);
        combined = Some(combined.map_or(bits, |earlier| or(b, earlier, bits)));
    }
    combined.map(|bits| b.reinterpret(bits, wanted.ty))
}

fn as_integer(b: &mut Builder, value: Value) -> Value {
    let bits = b.type_of(value).bytes() * 8;
    b.reinterpret(value, Type::Int(bits as u8))
}

/// `op` is `ShiftLeft` or `UnsignedShiftRight`.
pub(crate) fn shift(b: &mut Builder, op: BinaryOp, value: Value, amount: u64) -> Value {
    match b.as_constant(value) {
        _ if amount == 0 => value,
        Some(bits) if op == BinaryOp::ShiftLeft => b.constant(b.type_of(value), bits << amount),
        Some(bits) => b.constant(b.type_of(value), bits >> amount),
        None => b.binary_with(op, value, amount),
    }
}

pub(crate) fn or(b: &mut Builder, left: Value, right: Value) -> Value {
    match (b.as_constant(left), b.as_constant(right)) {
        (Some(0), _) => right,
        (_, Some(0)) => left,
        (Some(x), Some(y)) => b.constant(b.type_of(left), x | y),
        _ => b.binary(BinaryOp::Or, left, right),
    }
}

pub(crate) fn mask(b: &mut Builder, value: Value, kept: u128) -> Value {
    match b.as_constant(value) {
        Some(bits) => b.constant(b.type_of(value), bits & kept),
        None => b.binary_with(BinaryOp::And, value, kept as i128),
    }
}

#[cfg(test)]
mod tests {
    use apus_lir::Signature;

    use super::*;

    fn gathered(pieces: &[(u64, Type, u128)], wanted: Scalar) -> Option<u128> {
        let mut b = Builder::new(&Signature::internal([], []));
        let pieces: Vec<Piece> =
            pieces.iter().map(|&(offset, ty, bits)| (offset, b.constant(ty, bits))).collect();
        let value = gather(&mut b, &pieces, wanted)?;
        assert_eq!(b.type_of(value), wanted.ty);
        b.as_constant(value)
    }

    #[test]
    fn packs_small_pieces_and_zeroes_the_gaps() {
        let pieces = [(8, Type::I1, 1), (10, Type::I16, 0xBEEF), (16, Type::I8, 0xFF)];
        assert_eq!(gathered(&pieces, Scalar::bytes(8, 8)), Some(0xBEEF_0001));
    }

    #[test]
    fn takes_bytes_from_the_middle_of_a_pointer() {
        assert_eq!(gathered(&[(8, Type::Ptr, 0x1122_3344_5566_7788)], Scalar::bytes(10, 2)), Some(0x5566));
    }

    #[test]
    fn puts_a_tag_over_spare_bits() {
        let pieces = [(0, Type::Ptr, 0x1000), (7, Type::I8, 3)];
        assert_eq!(gathered(&pieces, Scalar::bytes(0, 8)), Some(0x0300_0000_0000_1000));
    }

    #[test]
    fn finds_nothing_outside_the_pieces() {
        assert_eq!(gathered(&[(0, Type::I64, 1)], Scalar::bytes(8, 1)), None);
    }

    #[test]
    fn leaves_a_matching_pointer_alone() {
        let mut b = Builder::new(&Signature::internal([Type::Ptr], []));
        let pointer = b.param(0);
        assert_eq!(gather(&mut b, &[(16, pointer)], Scalar::pointer(16)), Some(pointer));
    }
}
