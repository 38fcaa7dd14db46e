//! Structs, tuples and the stored properties of objects.

use alloc::vec::Vec;

use crate::{Layout, Niche, SpareByte};

/// An enum needs one spare byte, and the lists of nested tuples would otherwise double at each level.
const MOST_SPARE_BYTES: usize = 64;

/// Fields in declaration order, each at the first aligned offset after the one before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordLayout {
    pub layout: Layout,
    pub offsets: Vec<u64>,
}

impl RecordLayout {
    pub fn new<'a>(fields: impl IntoIterator<Item = &'a Layout>) -> Self {
        RecordLayout::after(Layout::empty(), fields)
    }

    /// Fields that follow `prefix`: an object's header, or the whole instance of a superclass.
    pub fn after<'a>(prefix: Layout, fields: impl IntoIterator<Item = &'a Layout>) -> Self {
        let mut layout = prefix;
        let offsets = fields.into_iter().map(|field| append(&mut layout, field)).collect();
        RecordLayout { layout, offsets }
    }
}

fn append(record: &mut Layout, field: &Layout) -> u64 {
    let offset = record.size.next_multiple_of(field.alignment.into());
    let padding = (record.size..offset).map(|offset| SpareByte { offset, used_bits: 0 });
    let inside = field.spare_bytes.iter().map(|byte| SpareByte { offset: offset + byte.offset, ..*byte });
    let room = MOST_SPARE_BYTES.saturating_sub(record.spare_bytes.len());
    record.spare_bytes.extend(padding.chain(inside).take(room));
    if field.niche.count > record.niche.count {
        record.niche = Niche { offset: offset as u32 + field.niche.offset, ..field.niche };
    }
    record.size = offset + field.size;
    record.alignment = record.alignment.max(field.alignment);
    offset
}
