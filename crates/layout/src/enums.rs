//! Enums. Every payload starts at offset zero, and an [`Encoding`] tells the cases apart.
//!
//! Each case has a tag value of its own, so that a switch is one jump. swiftc numbers the cases
//! without a payload inside the payload's bytes instead, which makes its enums smaller than these
//! only when such cases overflow the tag: there are then more than a byte's spare bits can count.

use alloc::vec::Vec;
use core::ops::Range;

use crate::{Layout, Niche, SpareByte};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EnumLayout {
    pub layout: Layout,
    pub encoding: Encoding,
}

/// Whether the declaration of an enum fixes the layouts of its payloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payloads {
    Fixed,
    /// One depends on a generic parameter, as in `Optional<T>` but not in `case some([T])`. Code that
    /// does not know the arguments must find the tag, so spare bits go unused.
    Generic,
}

/// How a value records its case. Cases are numbered in declaration order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Encoding {
    /// There is at most one case, and the value is its payload.
    Single = 0,
    /// The field holds the [value](TagField::value) of the case.
    Tag(TagField) = 1,
    /// Only `payload_case` has bytes of its own. The other cases, in order, are the values of `niche`;
    /// any other value of that integer is part of a payload.
    Niche { payload_case: u32, niche: Niche } = 2,
}

/// The bits from `shift` up of the unsigned integer of `size` bytes at `offset`.
///
/// The field either follows all payloads or is one byte that none of them fills, such as the top byte
/// of a reference. In the second case, write the tag after the payload, keep the low `shift` bits when
/// doing so, and clear the tag to get the payload back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct TagField {
    pub offset: u32,
    pub size: u32,
    pub shift: u32,
    /// The case whose value is zero: as under swiftc, the only one with a payload, if there is such a case.
    pub zero_case: u32,
}

impl TagField {
    /// The value that stands for `case`. This is its own inverse.
    pub fn value(self, case: u32) -> u32 {
        case ^ self.zero_case
    }
}

impl EnumLayout {
    /// `cases` has the layout of each case's payload, if it has one. An indirect payload is a reference.
    pub fn new(cases: &[Option<&Layout>], kind: Payloads) -> Self {
        let payloads: Vec<(u32, &Layout)> = (0..)
            .zip(cases)
            .filter_map(|(case, payload)| Some((case, (*payload)?)))
            .filter(|(_, payload)| payload.size > 0 || kind == Payloads::Generic)
            .collect();
        let count = cases.len() as u32;
        match payloads[..] {
            [] if count <= 1 => EnumLayout { layout: Layout::empty(), encoding: Encoding::Single },
            [] => without_payloads(count),
            [(_, payload)] if count == 1 => {
                EnumLayout { layout: payload.clone(), encoding: Encoding::Single }
            }
            [(case, payload)] => with_one_payload(count, case, payload),
            _ => {
                with_payloads(count, &payloads.iter().map(|&(_, payload)| payload).collect::<Vec<_>>(), kind)
            }
        }
    }

    /// The layout of `Optional`, whose cases are `none` and `some`.
    pub fn optional(wrapped: &Layout) -> Self {
        EnumLayout::new(&[None, Some(wrapped)], Payloads::Generic)
    }
}

fn without_payloads(cases: u32) -> EnumLayout {
    let mut tagged = append_tag(Layout::empty(), cases);
    tagged.layout.alignment = tagged.layout.size as u32;
    tagged
}

fn with_one_payload(cases: u32, payload_case: u32, payload: &Layout) -> EnumLayout {
    let empty_cases = cases - 1;
    let area = Layout { size: payload.size, alignment: payload.alignment, ..Layout::empty() };
    let Some(left) = payload.niche.count.checked_sub(empty_cases) else {
        // As in swiftc, the unused values of this tag are not extra inhabitants: `Int??` has two tags.
        let mut tagged = append_tag(area, cases);
        tagged.layout.niche = Niche::default();
        if let Encoding::Tag(tag) = &mut tagged.encoding {
            tag.zero_case = payload_case;
        }
        return tagged;
    };
    let rest = Niche { start: payload.niche.start + empty_cases, count: left, ..payload.niche };
    EnumLayout {
        layout: Layout { niche: rest, ..area },
        encoding: Encoding::Niche { payload_case, niche: Niche { count: empty_cases, ..payload.niche } },
    }
}

fn with_payloads(cases: u32, payloads: &[&Layout], kind: Payloads) -> EnumLayout {
    let mut area = Layout::empty();
    for payload in payloads {
        area.alignment = area.alignment.max(payload.alignment);
        if payload.size > area.size {
            area.size = payload.size;
            area.spare_bytes.clone_from(&payload.spare_bytes);
        }
    }
    for byte in &mut area.spare_bytes {
        byte.used_bits = payloads.iter().map(|payload| payload.used_bits(byte.offset)).fold(0, u32::max);
    }
    area.spare_bytes.retain(|byte| byte.used_bits < 8 && kind == Payloads::Fixed);
    match area.spare_bytes.iter().rev().min_by_key(|byte| byte.used_bits) {
        Some(&SpareByte { offset, used_bits }) if used_bits + tag_bits(cases) <= 8 => place_tag(
            area,
            TagField { offset: offset as u32, size: 1, shift: used_bits, zero_case: 0 },
            cases,
        ),
        _ => append_tag(area, cases),
    }
}

fn tag_bits(cases: u32) -> u32 {
    cases.next_power_of_two().ilog2()
}

fn append_tag(mut area: Layout, cases: u32) -> EnumLayout {
    let tag = TagField {
        offset: area.size as u32,
        size: tag_bits(cases).div_ceil(8).next_power_of_two(),
        shift: 0,
        zero_case: 0,
    };
    area.size += u64::from(tag.size);
    place_tag(area, tag, cases)
}

/// Gives the values and the bits of `tag` that `cases` cases leave over to enclosing enums.
fn place_tag(mut layout: Layout, tag: TagField, cases: u32) -> EnumLayout {
    let values = 1u64 << (tag.size * 8 - tag.shift);
    let count = (values - u64::from(cases)).min(i32::MAX as u64) as u32;
    layout.niche = Niche { offset: tag.offset, size: tag.size, start: cases << tag.shift, count };

    let last = u64::from(tag.offset + tag.size - 1);
    let used_bits = (tag.shift + tag_bits(cases)).saturating_sub((tag.size - 1) * 8);
    layout.spare_bytes.retain(|byte| byte.offset != last);
    if used_bits < 8 {
        layout.spare_bytes.push(SpareByte { offset: last, used_bits });
        layout.spare_bytes.sort_by_key(|byte| byte.offset);
    }
    EnumLayout { layout, encoding: Encoding::Tag(tag) }
}

impl Encoding {
    /// The value of the niche that stands for `case`, which is not the payload case.
    pub fn niche_value(payload_case: u32, niche: Niche, case: u32) -> u64 {
        u64::from(niche.start) + u64::from(case - u32::from(case > payload_case))
    }

    /// The case of the enum in `value`.
    pub fn read_case(self, value: &[u8]) -> u32 {
        match self {
            Encoding::Single => 0,
            Encoding::Tag(tag) => tag.value((read(value, tag.offset, tag.size) >> tag.shift) as u32),
            Encoding::Niche { payload_case, niche } => {
                let index = read(value, niche.offset, niche.size).wrapping_sub(niche.start.into());
                match u32::try_from(index) {
                    Ok(index) if index < niche.count => index + u32::from(index >= payload_case),
                    _ => payload_case,
                }
            }
        }
    }

    /// Makes an enum of `value`, which already holds the payload if the case has one.
    pub fn write_case(self, value: &mut [u8], case: u32) {
        match self {
            Encoding::Tag(tag) => {
                let payload_bits = read(value, tag.offset, tag.size) & ((1 << tag.shift) - 1);
                write(value, tag.offset, tag.size, payload_bits | u64::from(tag.value(case)) << tag.shift);
            }
            Encoding::Niche { payload_case, niche } if case != payload_case => {
                write(value, niche.offset, niche.size, Encoding::niche_value(payload_case, niche, case));
            }
            Encoding::Single | Encoding::Niche { .. } => {}
        }
    }

    /// Turns the enum in `value` into its payload.
    pub fn clear_tag(self, value: &mut [u8]) {
        if let Encoding::Tag(tag) = self {
            self.write_case(value, tag.zero_case);
        }
    }

    /// The encoding as it lies in memory.
    pub fn to_words(self) -> [u32; 6] {
        match self {
            Encoding::Single => [0; 6],
            Encoding::Tag(tag) => [1, tag.offset, tag.size, tag.shift, tag.zero_case, 0],
            Encoding::Niche { payload_case, niche } => {
                [2, payload_case, niche.offset, niche.size, niche.start, niche.count]
            }
        }
    }
}

fn span(offset: u32, size: u32) -> Range<usize> {
    offset as usize..(offset + size) as usize
}

fn read(value: &[u8], offset: u32, size: u32) -> u64 {
    value[span(offset, size)].iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

fn write(value: &mut [u8], offset: u32, size: u32, bits: u64) {
    value[span(offset, size)].copy_from_slice(&bits.to_le_bytes()[..size as usize]);
}
