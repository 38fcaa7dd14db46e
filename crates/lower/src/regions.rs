//! Keeps apart the kinds of memory that cannot overlap, so that a store to one leaves loads from the others valid.
//!
//! A region belongs to a pointer from where it is made, and follows it through offsets, conversions and
//! aggregates. A pointer that was loaded, passed in or merged has none, and may point anywhere.

use apus_abi::FIRST_PROGRAM_REGION;
use apus_lir::{Region, Value};
use apus_types::{DeclId, Type};
use rustc_hash::FxHashMap;

use crate::emitter::Emitter;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Memory {
    /// A global, or one stored property of all objects.
    Variable(DeclId),
    /// Whether a lazy global has been initialized.
    OnceFlag(DeclId),
    /// What follows the properties in instances of this class.
    Tail(Type),
    /// The content of boxes of this type.
    Box(Type),
    ClosureContext,
    ExistentialBox,
}

#[derive(Default)]
pub(crate) struct Regions {
    numbers: FxHashMap<Memory, u32>,
}

impl Emitter<'_, '_> {
    /// Records that `address` points into `memory`. It must not be the address of an object's header.
    pub fn locate(&mut self, address: Value, memory: Memory) -> Value {
        if !self.has_regions {
            return address;
        }
        let numbers = &mut self.cx.regions.numbers;
        let next = FIRST_PROGRAM_REGION + numbers.len() as u32;
        self.regions[address] = Region::Numbered(*numbers.entry(memory).or_insert(next));
        address
    }

    /// The address at `offset`, which is past the header, in `object`.
    pub fn interior(&mut self, object: Value, offset: u64, memory: Memory) -> Value {
        let address = self.b.offset(object, offset);
        self.locate(address, memory)
    }

    pub fn offset(&mut self, base: Value, bytes: u64) -> Value {
        let bytes = self.word(bytes);
        self.index(base, bytes, 1)
    }

    pub fn index(&mut self, base: Value, index: Value, stride: u64) -> Value {
        let address = self.b.index(base, index, stride);
        self.regions[address] = self.regions[base];
        address
    }
}
