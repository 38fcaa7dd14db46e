//! String literals, in the layout that the library gives `String`, and the tables of long array literals.

use apus_abi::static_object;
use apus_layout::WORD;
use apus_layout::object::{HEADER_SIZE, PLAIN_TYPE};
use apus_lir::{self as lir, Contents, Data, Relocation, Value};
use apus_source::Name;
use rustc_hash::FxHashMap;

use crate::emitter::Emitter;

/// The bytes of a small string lie in the value itself, before one that has these flags and the count.
pub(crate) const SMALL_CAPACITY: usize = 15;
const SMALL: u8 = 0x80;
const SMALL_ASCII: u8 = 0x40;
/// Set in the count of a large string.
pub(crate) const LARGE_ASCII: u64 = 1 << 63;
/// The storage of a large string has its capacity, which is zero for a literal, and then the bytes.
pub(crate) const STORAGE_BYTES_OFFSET: u64 = HEADER_SIZE + WORD;

/// Both words of a string that is small.
fn small_string(text: Name) -> Option<u128> {
    let mut packed = [0; SMALL_CAPACITY + 1];
    packed[..SMALL_CAPACITY].get_mut(..text.len())?.copy_from_slice(text.as_bytes());
    packed[SMALL_CAPACITY] = SMALL | if text.is_ascii() { SMALL_ASCII } else { 0 } | text.len() as u8;
    Some(u128::from_le_bytes(packed))
}

/// The first word of a large string.
fn flagged_count(text: Name) -> u64 {
    text.len() as u64 | if text.is_ascii() { LARGE_ASCII } else { 0 }
}

fn storage_of(text: Name) -> Contents {
    let mut contents = static_object(PLAIN_TYPE, STORAGE_BYTES_OFFSET + text.len() as u64 + 1);
    contents.set_bytes(STORAGE_BYTES_OFFSET, text.as_bytes());
    contents
}

impl Emitter<'_, '_> {
    /// The two words of a `String`.
    pub fn string_literal(&mut self, text: Name) -> [Value; 2] {
        if let Some(bits) = small_string(text) {
            return [self.b.constant(lir::Type::I64, bits), self.b.constant(lir::Type::Ptr, bits >> 64)];
        }
        let storage = *self.cx.string_objects.entry(text).or_insert_with(|| {
            self.cx.lir.declare_data(Data::variable("string literal", WORD as u32, storage_of(text)))
        });
        [self.word(flagged_count(text)), self.b.address_of(storage)]
    }

    /// One object, in which the storage of the large strings follows the strings themselves.
    pub fn string_table(&mut self, texts: &[Name]) -> Value {
        const STRIDE: u64 = 2 * WORD;
        let table = self.cx.lir.declare_data(Data::variable("strings", WORD as u32, Contents::default()));
        let mut contents = Contents::zeroed(STRIDE * texts.len() as u64);
        let mut places = FxHashMap::default();
        for (offset, &text) in (0..).step_by(STRIDE as usize).zip(texts) {
            if let Some(bits) = small_string(text) {
                contents.set_int(offset, STRIDE as u32, bits);
                continue;
            }
            let place = *places.entry(text).or_insert_with(|| {
                let (place, storage) = (contents.size().next_multiple_of(WORD), storage_of(text));
                contents.set_bytes(place + storage.size() - 1, &[0]);
                contents.set_bytes(place, storage.bytes());
                place
            });
            contents.set_int(offset, WORD as u32, flagged_count(text).into());
            contents.set_relocation(offset + WORD, Relocation { symbol: table.into(), addend: place as i64 });
        }
        self.cx.lir[table].contents = contents;
        self.b.address_of(table)
    }

    pub fn byte_table(&mut self, bytes: &[u8]) -> Value {
        let mut contents = Contents::default();
        contents.set_bytes(0, bytes);
        self.b.address_of(self.cx.lir.declare_data(Data::constant("bytes", 1, contents)))
    }
}
