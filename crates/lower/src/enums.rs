//! Makes enum values, tells their cases apart and finds their payloads.

use std::rc::Rc;

use apus_layout::{Encoding, TagField};
use apus_lir::{self as lir, BinaryOp, Block, IntCondition, Value};

use crate::bits;
use crate::emitter::Emitter;
use crate::repr::{Repr, Scalar};
use crate::values::{Form, Lowered};

/// The cases of `Optional`.
pub(crate) const NONE: u32 = 0;
pub(crate) const SOME: u32 = 1;

impl Emitter<'_, '_> {
    pub fn make_enum(&mut self, repr: Rc<Repr>, case: u32, payload: Option<Lowered>) -> Lowered {
        let cases = repr.cases();
        let bits = match cases.encoding {
            Encoding::Tag(tag) => Some(u64::from(tag.value(case)) << tag.shift),
            Encoding::Niche { payload_case, niche } if case != payload_case => {
                Some(Encoding::niche_value(payload_case, niche, case))
            }
            Encoding::Single | Encoding::Niche { .. } => None,
        };
        let mark = cases.discriminator().zip(bits).map(|(at, bits)| (at, self.b.int(at.ty, bits)));
        let payload_size = payload.as_ref().map_or(0, |payload| payload.repr.layout.size);

        if repr.scalars.is_some() {
            let mut pieces = self.pieces_of(payload.map(|payload| (0, payload)).as_slice());
            pieces.extend(mark.map(|(at, bits)| (at.offset, bits)));
            // Only an enum with several payloads promises zeros in spare bytes to the enums around it.
            let zero_rest = cases.has_several_payloads();
            return self.combine(repr, &pieces, zero_rest);
        }
        if let (None, Some(payload)) = (mark, &payload)
            && payload.repr.scalars.is_none()
        {
            return self.view(payload, 0, repr);
        }
        let encoding = cases.encoding;
        let value = self.assemble(repr, payload.map(|payload| (0, payload)).as_slice());
        if let Some((at, mut bits)) = mark {
            if let Encoding::Tag(tag) = encoding
                && at.offset < payload_size
            {
                let kept = self.bits_under_tag(&value, tag);
                bits = bits::or(&mut self.b, kept, bits);
            }
            let address = self.address(&value);
            self.store_scalar(bits, address, at.offset, value.repr.layout.alignment);
        }
        value
    }

    /// The tag's byte without the tag.
    fn bits_under_tag(&mut self, value: &Lowered, tag: TagField) -> Value {
        if tag.shift == 0 {
            return self.b.zero(lir::Type::I8);
        }
        let byte = self.read(value, Scalar::bytes(tag.offset.into(), 1));
        bits::mask(&mut self.b, byte, (1 << tag.shift) - 1)
    }

    /// A view of the payload of `value`, which is in that case.
    pub fn payload(&mut self, value: &Lowered, case: u32) -> Lowered {
        let cases = value.repr.cases();
        let repr = cases.payloads[case as usize].clone().expect("the case has a payload");
        let tag = match cases.encoding {
            Encoding::Tag(tag) if u64::from(tag.offset) < repr.layout.size => tag,
            _ => return self.view(value, 0, repr),
        };
        let tag_byte = Scalar::bytes(tag.offset.into(), 1);
        let Some(scalars) = &repr.scalars else {
            let view = self.view(value, 0, repr);
            let copy = self.spill(&view);
            let (address, byte) = (self.address(&copy), self.bits_under_tag(value, tag));
            self.store_scalar(byte, address, tag_byte.offset, 1);
            return copy;
        };
        let values = scalars.iter().map(|&scalar| {
            if !scalar.overlaps(tag_byte) {
                return self.read(value, scalar);
            }
            let tag_bits = u128::from(u8::MAX << tag.shift) << ((tag_byte.offset - scalar.offset) * 8);
            let tagged = self.read(value, Scalar::bytes(scalar.offset, scalar.size()));
            let cleared = bits::mask(&mut self.b, tagged, !tag_bits);
            self.b.reinterpret(cleared, scalar.ty)
        });
        Lowered { form: Form::Registers(values.collect()), repr }
    }

    /// The position of the case of `value`, as an `Int`.
    pub fn case_index(&mut self, value: &Lowered) -> Value {
        let Some(selector) = self.selector(value) else { return self.word(0) };
        let selector = self.b.reinterpret(selector, lir::Type::I64);
        let (payload_case, niche) = match value.repr.cases().encoding {
            Encoding::Niche { payload_case, niche } => (payload_case, niche),
            Encoding::Tag(tag) if tag.zero_case != 0 => {
                return self.b.binary_with(BinaryOp::Xor, selector, tag.zero_case);
            }
            _ => return selector,
        };
        let empty = self.b.binary_with(BinaryOp::Sub, selector, niche.start);
        let is_empty = self.b.compare_with(IntCondition::UnsignedLess, empty, niche.count);
        let is_later = self.b.compare_with(IntCondition::UnsignedGreaterOrEqual, empty, payload_case);
        let skip = self.b.reinterpret(is_later, lir::Type::I64);
        let empty_case = self.b.binary(BinaryOp::Add, empty, skip);
        let payload_case = self.word(payload_case.into());
        self.b.select(is_empty, empty_case, payload_case)
    }

    /// The tag, or the integer or pointer that has the niche.
    fn selector(&mut self, value: &Lowered) -> Option<Value> {
        let cases = value.repr.cases();
        let bytes = cases.discriminator()?;
        Some(match cases.encoding {
            Encoding::Tag(tag) => {
                let field = self.read(value, bytes);
                bits::shift(&mut self.b, BinaryOp::UnsignedShiftRight, field, tag.shift.into())
            }
            _ => {
                let pointer = Scalar::pointer(bytes.offset);
                let is_pointer = match &value.repr.scalars {
                    Some(scalars) => scalars.contains(&pointer),
                    None => bytes.size() == pointer.size(),
                };
                self.read(value, if is_pointer { pointer } else { bytes })
            }
        })
    }

    /// Ends the block with a jump to the target of the case of `value`. `default` is for cases without one.
    pub fn switch_on_case(&mut self, value: &Lowered, targets: &[(u32, Block)], default: Option<Block>) {
        let cases = value.repr.cases();
        let target_of =
            |case: u32| targets.iter().find(|target| target.0 == case).map(|target| target.1).or(default);
        let default = default.filter(|_| targets.len() < cases.payloads.len());
        let (mut arms, mut otherwise): (Vec<(u64, Block)>, Option<Block>) = match cases.encoding {
            Encoding::Single => (Vec::new(), target_of(0)),
            Encoding::Tag(tag) => {
                (targets.iter().map(|&(case, block)| (tag.value(case).into(), block)).collect(), default)
            }
            Encoding::Niche { payload_case, niche } => {
                let empty_cases = (0..cases.payloads.len() as u32).filter(|&case| case != payload_case);
                let arm = |case| Some((Encoding::niche_value(payload_case, niche, case), target_of(case)?));
                (empty_cases.filter_map(arm).collect(), target_of(payload_case))
            }
        };
        arms.retain(|arm| Some(arm.1) != otherwise);
        if otherwise.is_none() && arms.len() <= 2 {
            otherwise = arms.pop().map(|arm| arm.1);
        }
        let selector = if arms.is_empty() { None } else { self.selector(value) };
        match (selector, &arms[..], otherwise) {
            (None, _, None) => self.b.unreachable(),
            (None, _, Some(only)) => self.b.jump(only),
            (Some(selector), &[(bits, target)], Some(otherwise)) => {
                let matches = self.b.compare_with(IntCondition::Equal, selector, bits);
                self.b.branch(matches, target, otherwise);
            }
            (Some(selector), ..) => {
                let selector =
                    self.b.reinterpret(selector, lir::Type::Int(self.b.type_of(selector).bits() as u8));
                let fallback = otherwise.unwrap_or_else(|| self.b.new_block());
                self.b.switch(selector, arms.into_iter().map(|(bits, block)| (bits.into(), block)), fallback);
                if otherwise.is_none() {
                    self.b.switch_to(fallback);
                    self.b.unreachable();
                }
            }
        }
    }
}
