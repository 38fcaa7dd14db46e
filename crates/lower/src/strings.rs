//! String literals, in the layout that the library gives `String`.

use apus_abi::static_object;
use apus_layout::WORD;
use apus_layout::object::{HEADER_SIZE, PLAIN_TYPE};
use apus_lir::{self as lir, Data, Value};
use apus_source::Name;

use crate::emitter::Emitter;

/// The bytes of a small string lie in the value itself, before one that has these flags and the count.
pub(crate) const SMALL_CAPACITY: usize = 15;
const SMALL: u8 = 0x80;
const SMALL_ASCII: u8 = 0x40;
/// Set in the count of a large string.
pub(crate) const LARGE_ASCII: u64 = 1 << 63;
/// The storage of a large string has its capacity, which is zero for a literal, and then the bytes.
pub(crate) const STORAGE_BYTES_OFFSET: u64 = HEADER_SIZE + WORD;

impl Emitter<'_, '_> {
    /// The two words of a `String`.
    pub fn string_literal(&mut self, text: Name) -> [Value; 2] {
        let bytes = text.as_bytes();
        if bytes.len() <= SMALL_CAPACITY {
            let mut packed = [0; SMALL_CAPACITY + 1];
            packed[..bytes.len()].copy_from_slice(bytes);
            packed[SMALL_CAPACITY] =
                SMALL | if text.is_ascii() { SMALL_ASCII } else { 0 } | bytes.len() as u8;
            let bits = u128::from_le_bytes(packed);
            return [self.b.constant(lir::Type::I64, bits), self.b.constant(lir::Type::Ptr, bits >> 64)];
        }
        let count = bytes.len() as u64;
        let storage = *self.cx.string_objects.entry(text).or_insert_with(|| {
            let mut contents = static_object(PLAIN_TYPE, STORAGE_BYTES_OFFSET + count + 1);
            contents.set_bytes(STORAGE_BYTES_OFFSET, bytes);
            self.cx.lir.declare_data(Data::variable("string literal", WORD as u32, contents))
        });
        [self.word(count | if text.is_ascii() { LARGE_ASCII } else { 0 }), self.b.address_of(storage)]
    }
}
