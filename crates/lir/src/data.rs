//! Data objects: bytes, some of which hold the addresses of symbols.

use std::collections::BTreeMap;

use crate::{Linkage, Symbol};

#[derive(Clone, Debug)]
pub struct Data {
    pub name: String,
    pub linkage: Linkage,
    pub alignment: u32,
    pub mutable: bool,
    /// Each thread has its own copy.
    pub thread_local: bool,
    /// Nothing compares its address, so it may share one with an equal constant.
    pub mergeable: bool,
    pub contents: Contents,
}

impl Data {
    /// A read-only internal object with an address of its own.
    pub fn constant(name: impl Into<String>, alignment: u32, contents: Contents) -> Self {
        Data {
            name: name.into(),
            linkage: Linkage::Internal,
            alignment,
            mutable: false,
            thread_local: false,
            mergeable: false,
            contents,
        }
    }

    /// A writable internal object.
    pub fn variable(name: impl Into<String>, alignment: u32, contents: Contents) -> Self {
        Data { mutable: true, ..Data::constant(name, alignment, contents) }
    }

    /// A writable object of `size` bytes that another object file defines.
    pub fn import(name: impl Into<String>, alignment: u32, size: u64) -> Self {
        Data { linkage: Linkage::Import, ..Data::variable(name, alignment, Contents::zeroed(size)) }
    }
}

/// Eight bytes that hold the address of `symbol` plus `addend`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub symbol: Symbol,
    pub addend: i64,
}

/// The initial value of a data object. Bytes that were never set are zero, and setting bytes past
/// the end makes it longer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    size: u64,
    bytes: Vec<u8>,
    relocations: BTreeMap<u64, Relocation>,
}

impl Contents {
    pub fn zeroed(size: u64) -> Self {
        Contents { size, ..Contents::default() }
    }

    pub fn set_bytes(&mut self, offset: u64, bytes: &[u8]) {
        let range = offset as usize..offset as usize + bytes.len();
        self.size = self.size.max(range.end as u64);
        if self.bytes.len() < range.end {
            self.bytes.resize(range.end, 0);
        }
        self.bytes[range].copy_from_slice(bytes);
    }

    /// Stores the low `size` bytes of `value`, least significant first.
    pub fn set_int(&mut self, offset: u64, size: u32, value: u128) {
        self.set_bytes(offset, &value.to_le_bytes()[..size as usize]);
    }

    pub fn set_address(&mut self, offset: u64, symbol: impl Into<Symbol>) {
        self.set_relocation(offset, Relocation { symbol: symbol.into(), addend: 0 });
    }

    pub fn set_relocation(&mut self, offset: u64, relocation: Relocation) {
        self.set_bytes(offset, &[0; 8]);
        self.relocations.insert(offset, relocation);
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// The leading bytes, up to the last that was set. They cover every relocation.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The relocations with their offsets, in increasing order.
    pub fn relocations(&self) -> impl Iterator<Item = (u64, Relocation)> {
        self.relocations.iter().map(|(&offset, &relocation)| (offset, relocation))
    }
}
