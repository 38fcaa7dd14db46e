//! The layout of a value, and those of the primitives.

use alloc::vec;
use alloc::vec::Vec;

use crate::{RecordLayout, WORD};

/// No object, code or metadata lies below this address.
pub const LEAST_ADDRESS: u32 = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Without trailing padding, where an enclosing value may put something else.
    pub size: u64,
    pub alignment: u32,
    pub niche: Niche,
    /// In increasing order of offset.
    pub spare_bytes: Vec<SpareByte>,
}

/// A type's extra inhabitants: in no valid value does the unsigned integer of `size` bytes at
/// `offset` lie in `start..start + count`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Niche {
    pub offset: u32,
    pub size: u32,
    pub start: u32,
    pub count: u32,
}

/// A byte of which values use only the low `used_bits`. The rest are zero, or padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpareByte {
    pub offset: u64,
    pub used_bits: u32,
}

const ADDRESS_NICHE: Niche = Niche { offset: 0, size: WORD as u32, start: 0, count: LEAST_ADDRESS };

impl Layout {
    /// The layout of `()`.
    pub fn empty() -> Self {
        Layout { size: 0, alignment: 1, niche: Niche::default(), spare_bytes: Vec::new() }
    }

    /// A number of `bytes` bytes, for which every bit pattern is valid.
    pub fn scalar(bytes: u32) -> Self {
        Layout { size: bytes.into(), alignment: bytes, ..Layout::empty() }
    }

    pub fn bool() -> Self {
        Layout {
            niche: Niche { offset: 0, size: 1, start: 2, count: 254 },
            spare_bytes: vec![SpareByte { offset: 0, used_bits: 1 }],
            ..Layout::scalar(1)
        }
    }

    /// Any address but zero.
    pub fn unsafe_pointer() -> Self {
        Layout { niche: Niche { count: 1, ..ADDRESS_NICHE }, ..Layout::word() }
    }

    /// The address of an object, of metadata or of a witness table. Its top byte is zero.
    pub fn reference() -> Self {
        Layout { spare_bytes: vec![SpareByte { offset: WORD - 1, used_bits: 0 }], ..Layout::tagged_object() }
    }

    /// A word that is never in `0..LEAST_ADDRESS`.
    pub fn tagged_object() -> Self {
        Layout { niche: ADDRESS_NICHE, ..Layout::word() }
    }

    /// A weak reference followed by the witness tables of its existential type. `nil` is all zeros.
    pub fn weak(witness_tables: u32) -> Self {
        let niche = match witness_tables {
            0 => Niche::default(),
            _ => Niche { offset: WORD as u32, start: 1, count: LEAST_ADDRESS - 1, ..ADDRESS_NICHE },
        };
        Layout { size: WORD * u64::from(1 + witness_tables), niche, ..Layout::word() }
    }

    pub fn function() -> Self {
        RecordLayout::new([&Layout::tagged_object(), &Layout::word()]).layout
    }

    /// That of a SIMD vector with these fields.
    pub fn as_vector(self) -> Self {
        Layout { alignment: self.size.next_power_of_two().min(16) as u32, ..self }
    }

    /// `count` values of this layout, each a stride after the one before.
    pub fn repeated(&self, count: u64) -> Self {
        match count {
            0 => Layout::empty(),
            _ => Layout { size: count * self.stride(), spare_bytes: Vec::new(), ..*self },
        }
    }

    /// The distance between the elements of an array.
    pub fn stride(&self) -> u64 {
        self.size.next_multiple_of(self.alignment.into()).max(1)
    }

    pub(crate) fn word() -> Self {
        Layout::scalar(WORD as u32)
    }

    /// How many low bits of the byte at `offset` a value may use.
    pub(crate) fn used_bits(&self, offset: u64) -> u32 {
        if offset >= self.size {
            return 0;
        }
        self.spare_bytes.iter().find(|byte| byte.offset == offset).map_or(8, |byte| byte.used_bits)
    }
}
