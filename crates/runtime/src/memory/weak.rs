//! Weak and unowned references. They hold the object's address, and keep its memory though not its
//! contents, so reading one only has to look at the strong count.

use alloc::collections::BTreeMap;

use apus_layout::LEAST_ADDRESS;
use apus_layout::object::{DEAD_COUNT, Header, WEAK_COUNT_MASK, WEAK_COUNT_SHIFT};

use super::heap::apus_free_object;
use crate::global::Global;
use crate::trap::fatal;

const ONE_REFERENCE: u32 = 1 << WEAK_COUNT_SHIFT;

/// The references that did not fit in their objects' headers.
static OVERFLOW: Global<BTreeMap<*mut Header, usize>> = Global::new(BTreeMap::new());

fn is_object(word: *mut Header) -> bool {
    word.addr() >= LEAST_ADDRESS as usize
}

/// Whether `word` refers to an object whose destruction has begun.
pub unsafe fn is_dangling(word: *mut Header) -> bool {
    is_object(word) && (*word).count < 0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn apus_weak_retain(word: *mut Header) {
    if !is_object(word) {
        return;
    }
    if (*word).info & WEAK_COUNT_MASK == WEAK_COUNT_MASK {
        return add_overflow(word);
    }
    (*word).info += ONE_REFERENCE;
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn apus_weak_release(word: *mut Header) {
    if !is_object(word) || (*word).info & WEAK_COUNT_MASK == WEAK_COUNT_MASK && remove_overflow(word) {
        return;
    }
    (*word).info -= ONE_REFERENCE;
    if (*word).count == DEAD_COUNT {
        apus_free_object(word);
    }
}

#[inline(never)]
unsafe fn add_overflow(object: *mut Header) {
    *OVERFLOW.borrow().entry(object).or_default() += 1;
}

/// Whether the table had a reference to remove.
#[inline(never)]
unsafe fn remove_overflow(object: *mut Header) -> bool {
    let table = OVERFLOW.borrow();
    let Some(count) = table.get_mut(&object) else { return false };
    *count -= 1;
    if *count == 0 {
        table.remove(&object);
    }
    true
}

#[unsafe(no_mangle)]
pub extern "C" fn apus_report_dangling_reference(object: *mut Header) -> ! {
    fatal!("Attempted to read an unowned reference but object {object:p} was already deallocated")
}
