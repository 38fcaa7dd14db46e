//! Weak and unowned references. They hold the object's address, and keep its memory though not its
//! contents, so reading one only has to look at the strong count.
//!
//! The memory is freed by whichever comes last, the end of the destruction or of the last weak reference. Each
//! changes the whole header in one step, so exactly one of them finds that the other is over.

use alloc::collections::BTreeMap;
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::{AcqRel, Acquire};

use apus_layout::LEAST_ADDRESS;
use apus_layout::object::{DEAD_COUNT, Header, WEAK_COUNT_MASK, WEAK_COUNT_SHIFT};

use super::heap::free_memory;
use crate::threads::{self, lock::Lock};
use crate::trap::fatal;

const ONE_REFERENCE: u32 = 1 << WEAK_COUNT_SHIFT;

/// The references that did not fit in their objects' headers. A header stops being full only under this lock.
static OVERFLOW: Lock<BTreeMap<*mut Header, usize>> = Lock::new(BTreeMap::new());

fn is_object(word: *mut Header) -> bool {
    word.addr() >= LEAST_ADDRESS as usize
}

fn is_full(header: Header) -> bool {
    header.info & WEAK_COUNT_MASK == WEAK_COUNT_MASK
}

/// Changes the header unless `change` gives `None`, and returns the new one.
#[inline(always)]
unsafe fn update(object: *mut Header, change: impl Fn(Header) -> Option<Header>) -> Option<Header> {
    if threads::is_alone() {
        return change(*object).inspect(|&header| *object = header);
    }
    let change_bits = |bits| change(Header::from_bits(bits)).map(|header| header.to_bits());
    change(Header::from_bits(
        AtomicU64::from_ptr(object.cast()).fetch_update(AcqRel, Acquire, change_bits).ok()?,
    ))
}

/// Retains what a weak reference refers to. False if that is an object whose destruction has begun.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn apus_retain_if_alive(word: *mut Header) -> bool {
    let retained = |header: Header| (header.count > 0).then(|| Header { count: header.count + 1, ..header });
    !is_object(word) || update(word, retained).is_some()
}

/// Whether weak references need the header of a destroyed object. If so, the last of them frees it.
pub unsafe fn keep_header(object: *mut Header) -> bool {
    let dead = |header: Header| {
        (header.info & WEAK_COUNT_MASK != 0).then_some(Header { count: DEAD_COUNT, ..header })
    };
    update(object, dead).is_some()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn apus_weak_retain(word: *mut Header) {
    if is_object(word) && !add_to_header(word) {
        add_overflow(word);
    }
}

unsafe fn add_to_header(object: *mut Header) -> bool {
    update(object, |header| {
        (!is_full(header)).then_some(Header { info: header.info + ONE_REFERENCE, ..header })
    })
    .is_some()
}

#[inline(never)]
unsafe fn add_overflow(object: *mut Header) {
    let mut table = OVERFLOW.lock();
    if !add_to_header(object) {
        *table.entry(object).or_default() += 1;
    }
}

fn with_one_less(header: Header) -> Header {
    Header { info: header.info - ONE_REFERENCE, ..header }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn apus_weak_release(word: *mut Header) {
    if !is_object(word) {
        return;
    }
    let left = update(word, |header| (!is_full(header)).then(|| with_one_less(header)));
    if let Some(header) = left.or_else(|| remove_overflow(word))
        && header.count == DEAD_COUNT
        && header.info & WEAK_COUNT_MASK == 0
    {
        free_memory(word);
    }
}

/// The new header, if the table had no reference to remove.
#[inline(never)]
unsafe fn remove_overflow(object: *mut Header) -> Option<Header> {
    let mut table = OVERFLOW.lock();
    let Some(count) = table.get_mut(&object) else {
        return update(object, |header| Some(with_one_less(header)));
    };
    *count -= 1;
    if *count == 0 {
        table.remove(&object);
    }
    None
}

#[unsafe(no_mangle)]
pub extern "C" fn apus_report_dangling_reference(object: *mut Header) -> ! {
    fatal!("Attempted to read an unowned reference but object {object:p} was already deallocated")
}
