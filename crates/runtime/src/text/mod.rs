//! Text: Unicode algorithms and data, and the spelling of floating-point numbers.

mod floats;
mod graphemes;
mod named_properties;
mod numerals;
mod properties;
mod transform;

use alloc::collections::BTreeSet;
use core::{slice, str};

use crate::memory::system;
use crate::threads::lock::Lock;

/// # Safety
/// `bytes` points at `count` bytes of valid UTF-8 that outlive the result.
unsafe fn as_str<'a>(bytes: *const u8, count: usize) -> &'a str {
    str::from_utf8_unchecked(slice::from_raw_parts(bytes, count))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_intern(bytes: *const u8, count: usize) -> *const usize {
    /// Each is preceded in memory by its length.
    static INTERNED: Lock<BTreeSet<&'static [u8]>> = Lock::new(BTreeSet::new());
    let mut interned = INTERNED.lock();
    if let Some(known) = interned.get(slice::from_raw_parts(bytes, count)) {
        return known.as_ptr().cast::<usize>().sub(1);
    }
    let length = system::allocate(size_of::<usize>() + count, align_of::<usize>()).cast::<usize>();
    let copy = length.add(1).cast::<u8>();
    length.write(count);
    copy.copy_from_nonoverlapping(bytes, count);
    interned.insert(slice::from_raw_parts(copy, count));
    length
}
